"""Follow a dot along a two-dimensional sinusoid."""

import math
from functools import partial
from random import Random

from store.types.messages import say
from store.types.recording import ONSET
from store.types.scene import Ask, Dot, Item, Picture, Scene
from store.types.screen import Point
from tasks.common import fixate, follow
from tasks.script import Briefing, Now, PlannedTrial, Script, hold

AMPLITUDE_DEG = (15.0, 7.5)
FREQUENCY_HZ = (0.085, 0.125)  # peaks of 8.0 and 5.9 deg/s, or 9.9 together
DIAMETER_DEG = 0.5
CROSS_S = 3.0
STANDING_S = 0.7  # the eyes reach the dot first, so that onset latency is of pursuit and not of a saccade
MOVING_S = 20.0

BRIEFING = Briefing(
    say("Follow the dot"),
    say("Say: Look at the cross. When the dot comes, follow it with your eyes and keep your head still."),
    Scene(
        (
            *(Dot((x - 8.0, 3 + 2 * math.sin(x / 2)), 0.15, (0.2, 0.2, 0.2)) for x in range(16)),
            Dot((8.0, 3 + 2 * math.sin(8)), DIAMETER_DEG),
            Picture((0.0, -3.5), 6.0, "child-right"),
        )
    ),
)


def position(phases_rad: Point, time_s: float) -> Point:
    return (
        AMPLITUDE_DEG[0] * math.sin(math.tau * FREQUENCY_HZ[0] * time_s + phases_rad[0]),
        AMPLITUDE_DEG[1] * math.sin(math.tau * FREQUENCY_HZ[1] * time_s + phases_rad[1]),
    )


def practice(rng: Random) -> PlannedTrial:
    return trial(rng, cross_s=1.0, moving_s=4.0)


def trial(rng: Random, cross_s: float = CROSS_S, moving_s: float = MOVING_S) -> PlannedTrial:
    x_rad, y_rad = _phase_rad(rng), _phase_rad(rng)
    script = partial(_script, (x_rad, y_rad), cross_s, moving_s)
    return PlannedTrial("pursuit", script, {"phase_x_rad": x_rad, "phase_y_rad": y_rad})


def _phase_rad(rng: Random) -> float:
    """Away from the turning points, where the dot would start too slowly for an onset to be timed."""
    return rng.choice((0.0, math.pi)) + rng.uniform(-math.pi / 6, math.pi / 6)


def _dot(at: Point) -> tuple[Item, ...]:
    return (Dot(at, DIAMETER_DEG),)


def _script(phases_rad: Point, cross_s: float, moving_s: float, now: Now) -> Script:
    yield from fixate(now, cross_s)
    start = position(phases_rad, 0.0)
    yield from hold(now, Scene(_dot(start), Ask.LOOK, start), STANDING_S)
    yield from follow(now, _dot, partial(position, phases_rad), moving_s, (ONSET, None))
