"""Whether flips wait for the screen, and how often it refreshes."""

import statistics
import time
from collections.abc import Callable
from itertools import pairwise

FLIPS = 24
NUDGE_S = 0.002  # short enough to fit in a frame at 240 Hz


def measure_refresh_hz(flip: Callable[[], None]) -> float | None:
    """None where flips do not wait for the screen.

    Every other flip is asked for late. A screen that sets the pace hides that; without one, it shows.
    """
    times_s = []
    for index in range(FLIPS + 1):
        time.sleep(NUDGE_S * (index % 2))
        flip()
        times_s.append(time.perf_counter())
    lower_s, median_s, upper_s = statistics.quantiles(later - earlier for earlier, later in pairwise(times_s))
    return 1 / median_s if upper_s - lower_s < NUDGE_S / 2 else None
