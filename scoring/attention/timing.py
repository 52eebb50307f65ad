"""Timing a saccade more finely than the camera's frames."""

import math

import numpy as np

from scoring.gaze import Gaze
from scoring.saccades import Saccade
from store.types.arrays import Floats

MIN_RATE_HZ = 100.0  # below it a saccade spans too few frames to show its duration or speed
UNDER_WAY_DEG = 0.3
PEAK_STEP_S = 0.008

# The usual duration of a saccade, whose speed is taken to rise and fall as half a sine.
_USUAL_S, _USUAL_S_PER_DEG = 0.021, 0.0022


def _time_share(progress: float) -> float:
    """How much of its duration a saccade takes to get this far."""
    return math.acos(1 - 2 * progress) / math.pi


def _progress(saccade: Saccade, gaze: Gaze) -> tuple[Floats, Floats]:
    """The saccade's times, and the share of its way that it had gone by each."""
    part = slice(saccade.first, saccade.last + 1)
    shares = ((gaze.at_deg[part] - saccade.from_deg) / (saccade.to_deg - saccade.from_deg)).real
    return gaze.time_s[part], np.maximum.accumulate(shares.clip(0, 1))


def onset_s(saccade: Saccade, gaze: Gaze) -> float:
    """The first sample that is under way, less the time a saccade of this size takes to get there."""
    time_s, progress = _progress(saccade, gaze)
    under_way = int(np.argmax(progress * saccade.amplitude_deg >= UNDER_WAY_DEG))
    usual_s = _USUAL_S + _USUAL_S_PER_DEG * saccade.amplitude_deg
    return max(time_s.item(under_way) - usual_s * _time_share(progress.item(under_way)), saccade.start_s)


def duration_s(saccade: Saccade, gaze: Gaze) -> float:
    """Scaled up from the time between 10% and 90% of the way, since the ends are lost in noise."""
    if gaze.rate_hz < MIN_RATE_HZ:
        return math.nan
    time_s, progress = _progress(saccade, gaze)
    early_s, late_s = np.interp((0.1, 0.9), progress, time_s).tolist()
    return float(late_s - early_s) / (_time_share(0.9) - _time_share(0.1)) or math.nan


def peak_speed_deg_s(saccade: Saccade, gaze: Gaze) -> float:
    if gaze.rate_hz < MIN_RATE_HZ:
        return math.nan
    at_deg = gaze.at_deg[saccade.first : saccade.last + 1]
    step = min(round(PEAK_STEP_S * gaze.rate_hz), len(at_deg) - 1)
    return float(np.abs(at_deg[step:] - at_deg[:-step]).max()) * gaze.rate_hz / step
