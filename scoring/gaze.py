"""One stream of gaze, with a slot for every camera frame."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from store.types.arrays import Floats, Mask
from store.types.recording import Track
from store.types.sampling import (
    LONGEST_STEP,
    NOWHERE,
    Points,
    better_eye,
    points,
    position_at,
    sample_period_s,
)

# A track that is mostly pauses would fill memory with empty slots, so each pause gets only a few:
# still too many to bridge.
_MOSTLY_PAUSES = 4  # frames for each sample
_SHORTENED_PAUSE_S = 0.3


@dataclass(frozen=True, eq=False)
class Gaze:
    time_s: Floats
    at_deg: Points  # NaN where missing
    rate_hz: float
    measured: Mask  # false where a sample is missing or has been filled in

    @property
    def x_deg(self) -> Floats:
        return self.at_deg.real

    @property
    def y_deg(self) -> Floats:
        return self.at_deg.imag

    @cached_property
    def velocity_deg_s(self) -> Points:
        """By central difference; NaN at the ends and beside gaps."""
        velocity = np.full(len(self.time_s), NOWHERE)
        velocity[1:-1] = (self.at_deg[2:] - self.at_deg[:-2]) * (1 / (self.time_s[2:] - self.time_s[:-2]))
        return velocity

    def moved_to(self, at_deg: Points) -> "Gaze":
        return Gaze(self.time_s, at_deg, self.rate_hz, self.measured)

    def between(self, start_s: float, end_s: float) -> "Gaze":
        part = slice(*self.time_s.searchsorted((start_s, end_s)).tolist())
        return Gaze(self.time_s[part], self.at_deg[part], self.rate_hz, self.measured[part])

    def measured_share(self, duration_s: float) -> float:
        """Of a span of this length, so that frames which never arrived count as lost."""
        return (
            min(np.count_nonzero(self.measured) / (self.rate_hz * duration_s), 1.0) if duration_s > 0 else 0.0
        )


def pair(left: Track, right: Track) -> tuple[Gaze, Gaze]:
    """Both eyes at the better eye's times. With fewer than two samples, both are empty."""
    leader = better_eye(left, right)
    if len(leader.time_s) < 2:
        nothing = Gaze(np.empty(0), np.empty(0, dtype=complex), 1.0, np.empty(0, dtype=bool))
        return nothing, nothing
    period_s = sample_period_s(leader.time_s)
    time_s, at_deg = _with_lost_frames(leader.time_s, points(leader), period_s)
    first = Gaze(time_s, at_deg, 1 / period_s, ~np.isnan(at_deg))
    if left is right:
        return first, first
    at_deg = position_at(right if leader is left else left, time_s)
    second = Gaze(time_s, at_deg, 1 / period_s, ~np.isnan(at_deg))
    return (first, second) if leader is left else (second, first)


def _with_lost_frames(time_s: Floats, at_deg: Points, period_s: float) -> tuple[Floats, Points]:
    frames = (time_s[1:] - time_s[:-1]) / period_s
    if frames.max() < LONGEST_STEP:
        return time_s, at_deg
    longest = _SHORTENED_PAUSE_S / period_s + 2 if frames.mean() > _MOSTLY_PAUSES else None
    steps = np.clip(frames + 2 - LONGEST_STEP, 1, longest).astype(np.int64)
    slots = np.append(0, steps.cumsum())
    filled = np.full(slots[-1] + 1, NOWHERE)
    filled[slots] = at_deg
    return np.interp(np.arange(len(filled)), slots, time_s), filled


def cyclopean(left: Gaze, right: Gaze) -> Gaze:
    """The mean of paired eyes, or the one eye that is there.

    A lone eye is moved by half the gap last seen between the eyes. Otherwise every
    loss of one eye would be a jump, and would count as a saccade.
    """
    if left is right or not right.measured.any():
        return left
    if not left.measured.any():
        return right
    both = left.measured & right.measured
    half_gap = (right.at_deg - left.at_deg) * 0.5
    if not both.any():
        half_gap[:] = 0
    elif not both.all():
        half_gap = np.interp(left.time_s, left.time_s[both], half_gap[both])
    at_deg = np.where(left.measured, left.at_deg + half_gap, right.at_deg - half_gap)
    return Gaze(left.time_s, at_deg, left.rate_hz, left.measured | right.measured)
