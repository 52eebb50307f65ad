"""The blob's random walk, and the jumps that sample the visual field."""

import math
from collections.abc import Sequence

import numpy as np

from store.types.arrays import Floats
from store.types.scene import CENTRE
from store.types.screen import Length, Point

RANGE_DEG = (18.0, 11.0)  # either side of the centre
SPEED_SD_DEG_PER_S = (11.7, 5.7)
SMOOTHING_S = 0.038
RATE_HZ = 240  # the path is interpolated, so it is the same at every refresh rate
FIELD_DEG = (21.0, 15.0)  # the semi-axes of the ellipse that jumps land in, around the gaze
NEAREST_JUMP_SHARE = 0.16  # of the ellipse
GOLDEN_ANGLE_RAD = math.pi * (3 - math.sqrt(5))


def field_points(count: int) -> list[Point]:
    """A sunflower pattern: each point stands for an equal area, and so does every nth point."""
    points = []
    for index in range(count):
        share = math.sqrt(NEAREST_JUMP_SHARE**2 + (1 - NEAREST_JUMP_SHARE**2) * index / (count - 1))
        angle_rad = math.pi / 4 + index * GOLDEN_ANGLE_RAD
        points.append(
            (share * FIELD_DEG[0] * math.cos(angle_rad), share * FIELD_DEG[1] * math.sin(angle_rad))
        )
    return points


def walk(rng: np.random.Generator, stretch_s: float, jumps: Sequence[Point] = ()) -> Floats:
    """A path from the centre, shaped (stretches, samples, 2). Each jump comes once, between two stretches."""
    stretches = np.array([_wander(rng, stretch_s) for _ in range(len(jumps) + 1)])
    # No jump is shortened to fit. They are reordered, and the stretches mirrored, until all land in range.
    while True:
        mirrors = rng.choice((-1, 1), (len(stretches), 1, 2))
        moves = (stretches[:, -1] * mirrors[:, 0]).tolist()
        if starts := _starts(moves, rng.permutation(np.array(jumps)).tolist()):
            return _reflect(stretches * mirrors + np.array(starts)[:, None], np.array(RANGE_DEG))


def position(stretch: Sequence[Sequence[float]], time_s: float) -> Point:
    index, share = divmod(time_s * RATE_HZ, 1)
    (x0, y0), (x1, y1) = stretch[int(index)], stretch[int(index) + 1]
    return x0 + share * (x1 - x0), y0 + share * (y1 - y0)


def _wander(rng: np.random.Generator, duration_s: float) -> Floats:
    """Positions from the origin, with a velocity of Gaussian-smoothed white noise."""
    reach = math.ceil(4 * SMOOTHING_S * RATE_HZ)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / (SMOOTHING_S * RATE_HZ)) ** 2)
    noise = rng.standard_normal((2, round(duration_s * RATE_HZ) + 2 * reach))
    smoothed = np.column_stack([np.convolve(axis, kernel, "valid") for axis in noise])
    steps_deg = smoothed / np.linalg.norm(kernel) * SPEED_SD_DEG_PER_S / RATE_HZ
    return np.vstack([CENTRE, np.cumsum(steps_deg, axis=0)])


def _starts(moves: Sequence[Point], waiting: list[Point]) -> list[Point] | None:
    """Where each stretch begins, after the first waiting jump that lands in range; None if none does."""
    starts = [CENTRE]
    for move in moves[:-1]:
        x_deg, y_deg = (_reflect(starts[-1][axis] + move[axis], RANGE_DEG[axis]) for axis in (0, 1))
        for index, (across_deg, up_deg) in enumerate(waiting):
            if abs(x_deg + across_deg) <= RANGE_DEG[0] and abs(y_deg + up_deg) <= RANGE_DEG[1]:
                starts.append((x_deg + across_deg, y_deg + up_deg))
                del waiting[index]
                break
        else:
            return None
    return starts


def _reflect(free_deg: Length, limit_deg: Length) -> Length:
    """Bounce off the edges of the range, which keeps the speed."""
    return abs((free_deg - limit_deg) % (4 * limit_deg) - 2 * limit_deg) - limit_deg
