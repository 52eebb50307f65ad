"""Gaze as pictures need it, mirrored so that the stimulus is always on the right."""

import math
from collections.abc import Sequence

import numpy as np

from scoring.attention.viewing import view
from store.types.arrays import Floats
from store.types.recording import Trial

MAP_HALF_SPAN_DEG = (24.5, 12.5)  # in cells of one degree, with the cross in the middle of one


def toward_stimulus(trials: Sequence[Trial], duration_s: float) -> tuple[Floats, Floats]:
    """The time since the stimulus appeared, and how far gaze was towards it, for all the trials."""
    times_s, reaches_deg = [], []
    for viewing in map(view, trials):
        gaze = viewing.gaze.between(viewing.onset_s, min(viewing.onset_s + duration_s, viewing.offset_s))
        times_s.append(gaze.time_s - viewing.onset_s)
        reaches_deg.append(gaze.x_deg * math.copysign(1, viewing.layout.stimulus_deg))
    return np.concatenate(times_s), np.concatenate(reaches_deg)


def fixation_counts(trials: Sequence[Trial]) -> Floats:
    """The fixations begun after the stimulus appeared, on a grid whose first row is the top."""
    places = np.array(
        [
            (-fixation.at_deg.imag, fixation.at_deg.real * math.copysign(1, viewing.layout.stimulus_deg))
            for viewing in map(view, trials)
            for fixation in viewing.fixations
            if fixation.start_s >= viewing.onset_s
        ]
    ).reshape(-1, 2)
    edges = [np.arange(-half, half + 1) for half in reversed(MAP_HALF_SPAN_DEG)]
    return np.histogramdd(places, edges)[0]
