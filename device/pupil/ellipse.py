"""What the detector answers."""

from dataclasses import dataclass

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
