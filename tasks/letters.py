"""The geometry of an acuity letter, and which sizes a screen can draw truly."""

import math

from store.types.screen import Screen

CROWDED_STROKES = 12  # the letter's 5, and on each side a gap of 2.5 and a bar of 1
FEWEST_PX_PER_STROKE = 2.0


def stroke_deg(logmar: float) -> float:
    return math.pow(10, logmar) / 60


def drawable(logmar: float, screen: Screen) -> bool:
    """Whether the strokes are sharp, and the crowding bars on the screen."""
    sharp = stroke_deg(logmar) * screen.px_per_deg >= FEWEST_PX_PER_STROKE
    return sharp and CROWDED_STROKES * stroke_deg(logmar) / 2 <= min(screen.half_span_deg)
