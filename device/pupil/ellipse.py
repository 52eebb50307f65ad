"""What the detector answers, and the geometry that it works with."""

import math
from dataclasses import dataclass

import numpy as np

from store.types.arrays import Floats

USABLE_CONFIDENCE = 0.5


@dataclass(frozen=True, slots=True)
class Pupil:
    """An ellipse in the frame, where (0, 0) is the middle of the top left pixel.

    The axes are full lengths. `angle_deg` turns from +x towards +y, to the major axis.
    """

    x_px: float
    y_px: float
    major_px: float
    minor_px: float
    angle_deg: float
    confidence: float

    @property
    def diameter_px(self) -> float:
        """The major axis, which a slanted view does not shorten."""
        return self.major_px

    @property
    def usable(self) -> bool:
        return self.confidence >= USABLE_CONFIDENCE


@dataclass(frozen=True, slots=True)
class Ellipse:
    """The unit circle, stretched by the matrix [[xx, xy], [xy, yy]] and moved to (x, y). All in pixels."""

    x: float
    y: float
    xx: float
    xy: float
    yy: float

    @classmethod
    def circle(cls, x: float, y: float, radius: float) -> "Ellipse":
        return cls(x, y, radius, 0.0, radius)

    @property
    def radius(self) -> float:
        """Of the circle with the same area."""
        return math.sqrt(self.xx * self.yy - self.xy**2)

    @property
    def axes(self) -> tuple[float, float]:
        """The full lengths, major first."""
        excess = math.hypot(self.xx - self.yy, 2 * self.xy)
        return self.xx + self.yy + excess, self.xx + self.yy - excess

    @property
    def affine(self) -> Floats:
        return np.array(((self.xx, self.xy, self.x), (self.xy, self.yy, self.y)))

    def reach(self, other: "Ellipse") -> float:
        """How far out the other's centre lies: 0 at this centre and 1 on this outline."""
        dx, dy = other.x - self.x, other.y - self.y
        return math.hypot(self.yy * dx - self.xy * dy, self.xx * dy - self.xy * dx) / self.radius**2

    def change(self, other: "Ellipse") -> float:
        """The largest difference in place or shape, in radii."""
        moved = math.hypot(other.x - self.x, other.y - self.y)
        stretched = max(abs(other.xx - self.xx), abs(other.xy - self.xy), abs(other.yy - self.yy))
        return max(moved, stretched) / self.radius

    def as_pupil(self, confidence: float) -> Pupil:
        angle_deg = math.degrees(math.atan2(2 * self.xy, self.xx - self.yy) / 2) % 180
        return Pupil(self.x, self.y, *self.axes, angle_deg, confidence)
