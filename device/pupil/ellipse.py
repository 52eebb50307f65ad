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

    @classmethod
    def from_squares(cls, x: float, y: float, xx: float, xy: float, yy: float) -> "Ellipse":
        """From the square of the stretch, [[xx, xy], [xy, yy]], whose root has a closed form."""
        area = math.sqrt(xx * yy - xy * xy)
        trace = math.sqrt(xx + yy + 2 * area)
        return cls(x, y, (xx + area) / trace, xy / trace, (yy + area) / trace)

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

    def holds(self, other: "Ellipse") -> bool:
        """Whether the other could be a pupil in this iris."""
        return other.radius < 0.7 * self.radius and self.reach(other) < 0.85

    def reshaping(self, other: "Ellipse") -> float:
        """The largest difference in size or shape, in radii."""
        return max(abs(other.xx - self.xx), abs(other.xy - self.xy), abs(other.yy - self.yy)) / self.radius

    def change(self, other: "Ellipse") -> float:
        """The largest difference in place, size or shape, in radii."""
        return max(self.reach(other), self.reshaping(other))

    def nudged(self, grow: float, right: float, down: float, widen: float, skew: float) -> "Ellipse":
        """With the outline pushed out, in radii, by these multiples of 1, cos t, sin t, cos 2t and sin 2t."""
        across, along = 1 + grow + widen, 1 + grow - widen
        a, b = self.xx * across + self.xy * skew, self.xx * skew + self.xy * along
        c, d = self.xy * across + self.yy * skew, self.xy * skew + self.yy * along
        x, y = self.x + self.xx * right + self.xy * down, self.y + self.xy * right + self.yy * down
        return Ellipse.from_squares(x, y, a * a + b * b, a * c + b * d, c * c + d * d)

    def as_pupil(self, confidence: float) -> Pupil:
        angle_deg = math.degrees(math.atan2(2 * self.xy, self.xx - self.yy) / 2) % 180
        return Pupil(self.x, self.y, *self.axes, angle_deg, confidence)
