"""How good a recording is, and whether it is good enough to judge. Poor data must never pass."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.gaze import Gaze
from scoring.measurements import Quality
from scoring.signals import mean, median
from store.types.arrays import Floats
from store.types.messages import Message, say
from store.types.recording import OFFSET, ONSET, UNABLE, Eye, Recording, Trial

MIN_RATE_HZ = 24.0
# At 0.2 degrees, noise alone breaks most fixations under the 1 degree dispersion rule.
MAX_NOISE_DEG = 0.15

INCOMPLETE = say("The test was not finished.")
TOO_MUCH_LOST = say("The eyes were lost too often.")
TOO_NOISY = say("The eye tracking was too shaky.")
TOO_SLOW = say("The eye cameras ran too slowly.")
NOT_CALIBRATED = say("The calibration did not succeed.")
COULD_NOT_DO = say("The person could not do the task.")

# The median length of a second difference of white noise whose SD is one on each axis.
_SECOND_DIFFERENCE = math.sqrt(6 * 2 * math.log(2))


@dataclass(frozen=True)
class TrialQuality:
    rate_hz: float
    valid_share: float
    precision_deg: float


def scored_span_s(trial: Trial) -> tuple[float, float]:
    """Empty if the trial ended before its stimulus."""
    onset, offset = trial.event(ONSET), trial.event(OFFSET)
    return onset.time_s if onset else trial.duration_s, offset.time_s if offset else trial.duration_s


def precision_deg(gaze: Gaze) -> float:
    """The SD of noise on one axis. Second differences ignore pursuit, and their median ignores saccades."""
    at_deg = gaze.at_deg[gaze.measured]
    return median(np.abs(at_deg[2:] + at_deg[:-2] - 2 * at_deg[1:-1])) / _SECOND_DIFFERENCE


def trial_quality(gaze: Gaze, duration_s: float) -> TrialQuality:
    """Of unsmoothed gaze. Bridged samples count as lost."""
    rate_hz = gaze.rate_hz if len(gaze.time_s) else math.nan
    return TrialQuality(rate_hz, gaze.measured_share(duration_s), precision_deg(gaze))


def overall(recording: Recording, trials: Sequence[TrialQuality], kept_trials: int) -> Quality:
    return Quality(
        rate_hz=median(np.array([trial.rate_hz for trial in trials])),
        valid_share=mean(np.array([trial.valid_share for trial in trials])),
        precision_deg=_upper_quartile(np.array([trial.precision_deg for trial in trials])),
        calibration_error_deg=_calibration_error_deg(recording),
        kept_trial_share=kept_trials / len(trials) if trials else math.nan,
    )


def _upper_quartile(values: Floats) -> float:
    """A median would hide noise in one eye's turn, or in nearly half of the trials."""
    known = np.sort(values[~np.isnan(values)])
    return float(known[3 * len(known) // 4]) if len(known) else math.nan


def _calibration_error_deg(recording: Recording) -> float:
    """At the last validations: the mean of eyes tested together, or the worse of eyes tested in turn."""
    latest = {each.eye: each for attempt in recording.calibrations for each in attempt.eyes}
    errors_deg = np.array([each.error_deg for each in latest.values() if each.accepted], dtype=float)
    in_turn = all(trial.viewing is not Eye.BOTH for trial in recording.trials)
    return float(errors_deg.max()) if in_turn and len(errors_deg) else mean(errors_deg)


def tracking_problem(
    recording: Recording, quality: Quality, min_valid_share: float, max_noise_deg: float = MAX_NOISE_DEG
) -> Message | None:
    """What was wrong with the tracking as a whole, if anything."""
    if recording.calibrations and not recording.calibrations[-1].good_eyes:
        return NOT_CALIBRATED
    if quality.valid_share < min_valid_share:
        return TOO_MUCH_LOST
    if quality.rate_hz < MIN_RATE_HZ:
        return TOO_SLOW
    if quality.precision_deg > max_noise_deg:
        return TOO_NOISY
    return None


def failed_practice(recording: Recording) -> bool:
    return any(trial.event(UNABLE) for trial in recording.trials if trial.practice)
