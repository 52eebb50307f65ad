"""Fixations: by dispersion, as the amblyopia paper defines them, or as the rests between saccades."""

from typing import NamedTuple

import numpy as np

from scoring.gaze import Gaze
from scoring.saccades import Movements
from scoring.signals import runs
from store.types.arrays import Floats, Ints

MIN_REST_S = 0.05
PURSUIT_DEG = 2.0
PURSUIT_DEG_S = 3.0


class Fixation(NamedTuple):
    first: int
    stop: int  # the sample after its last
    start_s: float
    end_s: float  # of its last sample
    duration_s: float  # a period for each sample, so that it does not depend on the rate
    at_deg: complex


def by_dispersion(gaze: Gaze, dispersion_deg: float = 1.0, min_duration_s: float = 0.1) -> list[Fixation]:
    """I-DT (Salvucci and Goldberg 2000): the longest spans whose width plus height is within the limit."""
    # Rounded up, with slack for a rate that was measured a little high.
    length = max(int(np.ceil(min_duration_s * gaze.rate_hz - 0.1)), 2)
    if len(gaze.time_s) < length:
        return []
    seeds = (_ranges(gaze.x_deg, length) + _ranges(gaze.y_deg, length) <= dispersion_deg).tobytes()
    xs, ys = gaze.x_deg.tolist(), gaze.y_deg.tolist()
    starts, stops = [], [0]
    while (start := seeds.find(1, stops[-1])) >= 0:
        starts.append(start)
        stops.append(_grow(xs, ys, start, dispersion_deg))
    return _fixations(gaze, np.array(starts, dtype=np.int64), np.array(stops[1:], dtype=np.int64))


def _ranges(values: Floats, length: int) -> Floats:
    """Maximum less minimum of every window, by doubling. NaN where a window has a gap."""
    high, low, reached = values, values, 1
    while reached < length:
        step = min(reached, length - reached)
        high, low = np.maximum(high[:-step], high[step:]), np.minimum(low[:-step], low[step:])
        reached += step
    return high - low


def _grow(xs: list[float], ys: list[float], start: int, dispersion_deg: float) -> int:
    """The first sample that does not fit. Most fall inside the box so far, and cost four comparisons."""
    left = right = xs[start]
    bottom = top = ys[start]
    for index in range(start, len(xs)):
        x, y = xs[index], ys[index]
        if left <= x <= right and bottom <= y <= top:
            continue
        # Written so that NaN spreads to the box, and ends the fixation.
        left, right = left if left < x else x, right if right > x else x
        bottom, top = bottom if bottom < y else y, top if top > y else y
        if not (right - left) + (top - bottom) <= dispersion_deg:
            return index
    return len(xs)


def between_saccades(gaze: Gaze, movements: Movements, min_duration_s: float = MIN_REST_S) -> list[Fixation]:
    """Steady spans, but for those in which the eye glides. Unlike I-DT, noise does not split them."""
    starts, stops = runs(movements.steady)
    stops = stops + 1
    duration_s = (stops - starts) / gaze.rate_hz
    glide_deg = np.abs(gaze.at_deg[stops - 1] - gaze.at_deg[starts])
    resting = (duration_s >= min_duration_s) & (
        glide_deg < np.maximum(PURSUIT_DEG, PURSUIT_DEG_S * duration_s)
    )
    return _fixations(gaze, starts[resting], stops[resting])


def _fixations(gaze: Gaze, starts: Ints, stops: Ints) -> list[Fixation]:
    if not len(starts):
        return []
    sums = np.add.reduceat(np.append(gaze.at_deg, 0), np.array([starts, stops]).T.ravel())[::2]
    counts = stops - starts
    columns = (
        starts,
        stops,
        gaze.time_s[starts],
        gaze.time_s[stops - 1],
        counts / gaze.rate_hz,
        sums / counts,
    )
    return list(map(Fixation, *(column.tolist() for column in columns)))
