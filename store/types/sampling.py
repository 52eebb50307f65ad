"""Reading a track at other times than its own."""

import numpy as np
from numpy.typing import NDArray

from store.types.arrays import Floats
from store.types.recording import Track

# Positions as x + iy, so that a difference is a movement, `abs` its length and `angle` its direction.
Points = NDArray[np.complex128]
NOWHERE = complex(np.nan, np.nan)

LONGEST_STEP = 1.75  # in sample periods; a longer step has lost a frame


def points(track: Track) -> Points:
    return track.x_deg + 1j * track.y_deg


def sample_period_s(time_s: Floats) -> float:
    """The usual step between samples, unmoved by lost frames and rounded times. Needs two samples."""
    steps = np.sort(time_s[1:] - time_s[:-1])
    usual = steps[: steps.searchsorted(LONGEST_STEP * steps[len(steps) // 2], side="right")]
    return float(usual.sum()) / len(usual)


def better_eye(left: Track, right: Track) -> Track:
    """The one with more samples that are not missing."""
    return max(left, right, key=lambda eye: np.count_nonzero(np.isfinite(eye.x_deg)))


def position_at(track: Track, time_s: Floats) -> Points:
    """Linear between samples; NaN outside the track, beside a missing sample and across a lost frame."""
    own_s = track.time_s
    if len(own_s) == len(time_s) and (own_s == time_s).all():
        return points(track)
    if len(own_s) < 2:
        return np.full(len(time_s), NOWHERE)
    positions, period_s = points(track), sample_period_s(own_s)
    lost = (own_s[1:] - own_s[:-1] > LONGEST_STEP * period_s).nonzero()[0] + 1
    if len(lost):
        own_s = np.insert(own_s, lost, own_s[lost - 1] + period_s)
        positions = np.insert(positions, lost, NOWHERE)
    return np.interp(time_s, own_s, positions, left=NOWHERE, right=NOWHERE)


def shown_at(target: Track, time_s: Floats) -> Points:
    """Where the last flip left the target. NaN before the first."""
    return np.append(NOWHERE, points(target))[target.time_s.searchsorted(time_s, side="right")]
