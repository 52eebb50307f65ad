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


def walk(rng: np.random.Generator, stretch_s: float, jumps: Sequence[Point] = ()) -> list[Floats]:
    """Stretches of path, each (samples, 2), from the centre. Each jump is taken once, between two of them."""
    stretches = [_wander(rng, stretch_s) for _ in range(len(jumps) + 1)]
    moves: list[Point] = [tuple(stretch[-1].tolist()) for stretch in stretches]
    # Jumps are never shortened to fit. They are reordered, with the stretches, until all land in range.
    while True:
        order = rng.permutation(len(stretches)).tolist()
        shuffled = [jumps[index] for index in rng.permutation(len(jumps))]
        if starts := _starts([moves[index] for index in order], shuffled):
            placed = (stretches[index] + start for index, start in zip(order, starts, strict=True))
            return [_reflect(stretch, np.array(RANGE_DEG)) for stretch in placed]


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


def _starts(moves: Sequence[Point], jumps: Sequence[Point]) -> list[Point] | None:
    """Where each stretch begins; None if a jump would leave the range."""
    starts = [CENTRE]
    for move, jump in zip(moves, jumps, strict=False):
        x_deg, y_deg = (
            _reflect(starts[-1][axis] + move[axis], RANGE_DEG[axis]) + jump[axis] for axis in (0, 1)
        )
        if abs(x_deg) > RANGE_DEG[0] or abs(y_deg) > RANGE_DEG[1]:
            return None
        starts.append((x_deg, y_deg))
    return starts


def _reflect(free_deg: Length, limit_deg: Length) -> Length:
    """Bounce off the edges of the range, which keeps the speed."""
    return abs((free_deg - limit_deg) % (4 * limit_deg) - 2 * limit_deg) - limit_deg
