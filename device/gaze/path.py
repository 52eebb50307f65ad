"""Splits a calibration target's path into the holds and the glides between them."""

from typing import NamedTuple

import numpy as np

from store.types.arrays import Floats, Mask
from store.types.recording import Track

MIN_HOLD_S = 0.5
SETTLING_S = 0.3  # for the eye to catch up with a target that has stopped
LONGEST_LOOK_S = 0.8  # a hold is judged on its end


class Hold(NamedTuple):
    start_s: float  # once the eye has had time to settle
    end_s: float
    point_deg: Floats

    def covers(self, time_s: Floats) -> Mask:
        return (time_s >= self.start_s) & (time_s <= self.end_s)


def holds(target: Track) -> list[Hold]:
    points = np.column_stack([target.x_deg, target.y_deg])
    firsts = np.flatnonzero(np.r_[True, np.any(np.diff(points, axis=0) != 0, axis=1)])
    lasts = np.r_[firsts[1:], len(points)] - 1
    return [
        Hold(max(start_s + SETTLING_S, end_s - LONGEST_LOOK_S), end_s, point)
        for start_s, end_s, point in zip(
            target.time_s[firsts], target.time_s[lasts], points[firsts], strict=True
        )
        if end_s - start_s >= MIN_HOLD_S
    ]
