"""The last few minutes of readings, in a fixed amount of memory."""

from collections import deque
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from store.types.arrays import Floats, Mask

KEPT_ROWS = 120 * 180  # three minutes at the highest rate; the longest trial takes about one
MAX_POSE_AGE_S = 0.1


class Series:
    """Rows of numbers whose first is a rising time."""

    def __init__(self, columns: int) -> None:
        self._columns = columns
        self.rows: deque[tuple[float, ...]] = deque(maxlen=KEPT_ROWS)

    def add(self, time_s: float, *values: float) -> None:
        # Two cameras that have just exchanged roles may overlap by a frame.
        if not self.rows or time_s > self.rows[-1][0]:
            self.rows.append((time_s, *values))

    def between(self, start_s: float, end_s: float) -> tuple[Floats, Floats]:
        """Times (n,) and values (n, columns)."""
        recent = takewhile(lambda row: row[0] >= start_s, reversed(self.rows))
        table = np.array([row for row in recent if row[0] < end_s][::-1]).reshape(-1, 1 + self._columns)
        return table[:, 0], table[:, 1:]


class Sightings(NamedTuple):
    """One eye's frames, each with where the screen was from that eye at that moment."""

    time_s: Floats
    centres: Floats  # (n, 2)
    axes: Floats  # (n, 2): major and minor
    homographies: Floats  # (n, 3, 3)

    @property
    def usable(self) -> Mask:
        return np.isfinite(self.centres[:, 0]) & np.isfinite(self.homographies[:, 0, 0])


def homographies_at(poses: Series, time_s: Floats) -> Floats:
    """Interpolated between scene frames. NaN where the screen was not seen at about that time."""
    if len(time_s):
        known_s, known = poses.between(time_s[0] - MAX_POSE_AGE_S, time_s[-1] + MAX_POSE_AGE_S)
        if len(known_s):
            nearest = np.rint(np.interp(time_s, known_s, np.arange(len(known_s)))).astype(int)
            entries = np.column_stack([np.interp(time_s, known_s, column) for column in known.T])
            entries[np.abs(known_s[nearest] - time_s) > MAX_POSE_AGE_S] = np.nan
            return entries.reshape(-1, 3, 3)
    return np.full((len(time_s), 3, 3), np.nan)
