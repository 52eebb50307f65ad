"""How far from this screen a person must sit for a battery's stimuli to have their true size."""

import math
from dataclasses import dataclass, replace

from store.types.messages import UserError
from store.types.screen import Screen

NEAREST_CM = 30
PIXELS_PER_CYCLE = 4


@dataclass(frozen=True)
class Needs:
    """The rectangle that holds a battery's stimuli, and the finest detail in them."""

    half_width_deg: float
    half_height_deg: float
    distance_cm: float  # the paper's, kept where the screen allows
    cycles_per_deg: float = 0.0


def seat(screen: Screen, needs: Needs) -> Screen:
    """The screen at the whole centimetre nearest the paper's distance that shows everything truly."""
    farthest_cm = math.floor(_farthest_cm(screen, needs))
    if farthest_cm < NEAREST_CM:
        raise UserError("This screen is too small for this test, so use a larger one.")
    sharp_from_cm = math.ceil(
        screen.distance_cm * PIXELS_PER_CYCLE * needs.cycles_per_deg / screen.px_per_deg
    )
    if sharp_from_cm > farthest_cm:
        raise UserError("This screen has too few pixels for this test, so use a sharper one.")
    return replace(screen, distance_cm=float(min(max(needs.distance_cm, sharp_from_cm), farthest_cm)))


def _farthest_cm(screen: Screen, needs: Needs) -> float:
    """The markers fill the corners, so the rectangle passes either between them or below them."""

    def fitting(side_margin_cm: float, top_margin_cm: float) -> float:
        return min(
            (screen.width_cm / 2 - side_margin_cm) / math.tan(math.radians(needs.half_width_deg)),
            (screen.height_cm / 2 - top_margin_cm) / math.tan(math.radians(needs.half_height_deg)),
        )

    return max(fitting(screen.marker_corner_cm, 0), fitting(0, screen.marker_corner_cm))
