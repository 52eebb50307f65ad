"""The choices that the paper varies to show that its results do not hang on them."""

from dataclasses import dataclass

from scoring.cleaning import Smoothing
from store.types.recording import Eye


@dataclass(frozen=True)
class Options:
    stream: Eye = Eye.BOTH  # cyclopean; one eye alone needs the diagnosis, so it is for evaluation only
    dispersion_deg: float = 1.0
    min_fixation_s: float = 0.1
    smoothing: Smoothing = Smoothing.SAVITZKY_GOLAY
