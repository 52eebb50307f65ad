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


def _with_ends(saccade: Saccade, gaze: Gaze) -> Saccade:
    """One more sample on each side, if it is nearby: a saccade's slow ends are not detected."""
    at_deg = gaze.at_deg.item
    first, last = max(saccade.first - 1, 0), min(saccade.last + 1, len(gaze.at_deg) - 1)
    first = first if abs(at_deg(first) - saccade.from_deg) < UNDER_WAY_DEG else saccade.first
    last = last if abs(at_deg(last) - saccade.to_deg) < UNDER_WAY_DEG else saccade.last
    return Saccade(first, last, gaze.time_s.item(first), gaze.time_s.item(last), at_deg(first), at_deg(last))


def onset_s(saccade: Saccade, gaze: Gaze) -> float:
    """The first sample that is under way, less the time a saccade of this size takes to get there."""
    if gaze.rate_hz < MIN_RATE_HZ:
        saccade = _with_ends(saccade, gaze)
    time_s, progress = _progress(saccade, gaze)
    under_way = int(np.argmax(progress * saccade.amplitude_deg >= UNDER_WAY_DEG))
    usual_s = _USUAL_S + _USUAL_S_PER_DEG * saccade.amplitude_deg
    # If it has already landed by then, the sample before says as much about its start.
    landed = (1 - progress.item(under_way)) * saccade.amplitude_deg < UNDER_WAY_DEG
    samples = (under_way - 1, under_way) if landed else (under_way,)
    starts_s = [time_s.item(each) - usual_s * _time_share(progress.item(each)) for each in samples]
    return max(sum(starts_s) / len(starts_s), saccade.start_s)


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
