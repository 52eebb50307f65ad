"""Screen geometry. Degrees and centimetres run from the screen's centre, right and up."""

import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from store.types.arrays import Floats

Point = tuple[float, float]
Length = TypeVar("Length", float, Floats)


@dataclass(frozen=True)
class Screen:
    """A flat screen in framebuffer pixels, seen square on. The defaults are a 15.6-inch laptop."""

    width_px: int = 1920
    height_px: int = 1080
    width_cm: float = 34.5
    distance_cm: float = 55.0
    refresh_hz: float = 60.0

    @property
    def px_per_cm(self) -> float:
        return self.width_px / self.width_cm

    @property
    def height_cm(self) -> float:
        return self.height_px / self.px_per_cm

    @property
    def marker_corner_cm(self) -> float:
        """The side of the square in each corner that markers keep within and stimuli keep out of."""
        return 0.2 * self.height_cm

    @property
    def px_per_deg(self) -> float:
        """At the centre, where a degree covers the fewest pixels."""
        return self.distance_cm * math.tan(math.radians(1)) * self.px_per_cm

    @property
    def half_span_deg(self) -> Point:
        return self.cm_to_deg(self.width_cm / 2), self.cm_to_deg(self.height_cm / 2)

    def deg_to_cm(self, angle_deg: Length) -> Length:
        """Each axis is converted on its own, by the tangent."""
        offset_cm: Length = self.distance_cm * np.tan(np.radians(angle_deg))
        return offset_cm

    def cm_to_deg(self, offset_cm: Length) -> Length:
        angle_deg: Length = np.degrees(np.arctan(offset_cm / self.distance_cm))
        return angle_deg
