"""A recording as slower cameras would have made it."""

from dataclasses import replace

import numpy as np

from store.types.recording import Recording, Track
from store.types.sampling import sample_period_s


def at_rate(recording: Recording, rate_hz: float) -> Recording:
    """Every nth frame, for the n that comes nearest. Nothing is interpolated, so noise stays as it was."""
    trials = (
        replace(trial, left=_thinned(trial.left, rate_hz), right=_thinned(trial.right, rate_hz))
        for trial in recording.trials
    )
    return replace(recording, trials=tuple(trials))


def _thinned(eye: Track, rate_hz: float) -> Track:
    if len(eye.time_s) < 2:
        return eye
    period_s = sample_period_s(eye.time_s)
    frames = np.rint(np.diff(eye.time_s, prepend=eye.time_s[0]) / period_s).cumsum()
    kept = frames % max(round(1 / (rate_hz * period_s)), 1) == 0
    pupil_mm = None if eye.pupil_mm is None else eye.pupil_mm[kept]
    return Track(eye.time_s[kept], eye.x_deg[kept], eye.y_deg[kept], pupil_mm)
