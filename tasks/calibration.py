"""The targets for calibration: five points to fit on, and four others to judge the fit."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from store.types.messages import say
from store.types.scene import CENTRE, WHITE, Ask, Dot, Item, Scene
from store.types.screen import Point
from tasks.common import follow, glide
from tasks.script import Briefing, Now, Script, hold
from tasks.seating import Needs

# As shares of the battery's rectangle. Glides along its edges settle the polynomial's sixth term.
FIT_POINTS = ((0.0, 0.0), (-0.9, 0.9), (0.9, 0.9), (0.9, -0.9), (-0.9, -0.9))
CHECK_POINTS = ((-0.65, -0.1), (-0.05, 0.6), (0.65, 0.1), (0.05, -0.6))
FIT_HOLD_S = 0.8
CHECK_HOLD_S = 1.0
FINDING_S = 0.7  # added at the first point, which the eyes have yet to find
GLIDE_DEG_PER_S = 15.0


def _bullseye(at: Point) -> tuple[Item, ...]:
    """Bold enough to find with poor sight, with a centre small enough to aim at."""
    return Dot(at, 1.2, (0.85, 0.1, 0.03)), Dot(at, 0.7, WHITE), Dot(at, 0.3)


BRIEFING = Briefing(
    say("Follow the red ring"),
    say("Say: Keep your head still, and watch the black spot in the red ring wherever it goes."),
    Scene(_bullseye(CENTRE), Ask.LOOK, CENTRE),
)


def fit(now: Now, needs: Needs) -> Script:
    return _visit(now, FIT_POINTS, needs, FIT_HOLD_S)


def check(now: Now, needs: Needs) -> Script:
    return _visit(now, CHECK_POINTS, needs, CHECK_HOLD_S)


def _visit(now: Now, shares: Sequence[Point], needs: Needs, hold_s: float) -> Script:
    """The target never jumps, so a person with field loss does not lose it."""
    points = [(x * needs.half_width_deg, y * needs.half_height_deg) for x, y in shares]
    yield from hold(now, Scene(_bullseye(points[0]), Ask.LOOK, points[0]), FINDING_S + hold_s)
    for start, end in pairwise(points):
        duration_s = math.dist(start, end) / GLIDE_DEG_PER_S
        yield from follow(now, _bullseye, partial(glide, start, end, duration_s), duration_s)
        yield from hold(now, Scene(_bullseye(end), Ask.LOOK, end), hold_s)
