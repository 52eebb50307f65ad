"""Where the eyes point: a chain of glides and saccades that can be read at any time, at any rate."""

import math
from bisect import bisect_right

import numpy as np

from store.types.arrays import Floats
from store.types.screen import Length, Point

LONGEST_GLIDE_S = 1.0  # so that gaze rests, and does not sail away, when no more scenes come


def saccade_duration_s(amplitude_deg: float) -> float:
    """The main sequence."""
    return 0.021 + 0.0022 * amplitude_deg


class Path:
    """Movements are only ever added at the end, so the past never changes."""

    def __init__(self) -> None:
        self._starts_s = [-math.inf]
        # Plain tuples, for speed: start x, y; glide velocity x, y; saccade step x, y; saccade duration.
        self._moves = [(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)]
        self._free_s = -math.inf

    def glide(self, time_s: float, x_deg_s: float, y_deg_s: float) -> None:
        """Move smoothly from then on, or from the end of a saccade still in flight."""
        start_s = self._free_s = max(time_s, self._free_s)
        x, y = self.at(start_s)
        self._starts_s.append(start_s)
        self._moves.append((x, y, x_deg_s, y_deg_s, 0.0, 0.0, 1.0))

    def saccade(self, time_s: float, x_deg: float, y_deg: float) -> float:
        """Jump to that place, gliding on as before, and give the time of landing."""
        start_s = max(time_s, self._free_s)
        x, y = self.at(start_s)
        duration_s = saccade_duration_s(math.hypot(x_deg - x, y_deg - y))
        last = self._moves[-1]
        self._starts_s.append(start_s)
        self._moves.append((x, y, last[2], last[3], x_deg - x, y_deg - y, duration_s))
        self._free_s = start_s + duration_s
        return self._free_s

    def at(self, time_s: float) -> Point:
        starts_s = self._starts_s
        index = -1 if time_s >= starts_s[-1] else bisect_right(starts_s, time_s) - 1
        x, y, x_deg_s, y_deg_s, step_x, step_y, duration_s = self._moves[index]
        elapsed_s = time_s - starts_s[index]
        if elapsed_s > LONGEST_GLIDE_S:
            elapsed_s = LONGEST_GLIDE_S
        done = _eased(elapsed_s / duration_s) if elapsed_s < duration_s else 1.0
        return x + x_deg_s * elapsed_s + step_x * done, y + y_deg_s * elapsed_s + step_y * done

    def trace(self, times_s: Floats) -> Floats:
        """`at` for one or more rising times, as an array of shape (2, times)."""
        span = slice(bisect_right(self._starts_s, times_s[0]) - 1, bisect_right(self._starts_s, times_s[-1]))
        starts_s = np.array(self._starts_s[span])
        index = starts_s.searchsorted(times_s, side="right") - 1
        moves = np.array(self._moves[span])[index].T
        elapsed_s = np.minimum(times_s - starts_s[index], LONGEST_GLIDE_S)
        done = _eased(np.minimum(elapsed_s / moves[6], 1.0))
        positions: Floats = moves[0:2] + moves[2:4] * elapsed_s + moves[4:6] * done
        return positions


def _eased(share: Length) -> Length:
    return share * share * (3 - 2 * share)
