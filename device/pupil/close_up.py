"""The neighbourhood of a guess at a fixed size, with the lamps' reflections painted out.

Shrinking a large pupil averages its noise away, and a fixed size lets one kernel suit every glint.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from device.pupil.blobs import resized
from device.pupil.ellipse import Ellipse
from device.pupil.exposure import Exposure
from store.types.arrays import Image

_SIDE_PX = 96
_SIDE_RADII = 6
_MIDDLE = (slice(20, 76, 3),) * 2  # the pupil and the iris next to it
_WIDEST_GLINT = np.ones((25, 25), np.uint8)
_HALO = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_BRUSH = np.bartlett(15)[1:-1] / 7


@dataclass(frozen=True, slots=True)
class CloseUp:
    grey: MatLike
    glints: MatLike  # not zero where `grey` is painted over
    left_px: int
    top_px: int
    zoom: float

    def placed(self, ellipse: Ellipse) -> Ellipse:
        """An ellipse of the frame, in the pixels of the close-up."""
        x, y = ellipse.x - self.left_px + 0.5, ellipse.y - self.top_px + 0.5
        zoom = self.zoom
        return Ellipse(
            x * zoom - 0.5, y * zoom - 0.5, ellipse.xx * zoom, ellipse.xy * zoom, ellipse.yy * zoom
        )


def close_up(grey: Image, around: Ellipse, exposure: Exposure) -> CloseUp:
    # A multiple of eight, so that halving leaves no pixel over.
    side_px = 8 * max(round(_SIDE_RADII * min(around.radius, exposure.side_px / 2) / 8), 1)
    left_px, top_px = round(around.x - side_px / 2), round(around.y - side_px / 2)
    middle = (left_px + (side_px - 1) / 2, top_px + (side_px - 1) / 2)
    picture = resized(cv2.getRectSubPix(grey, (side_px, side_px), middle), _SIDE_PX / side_px)
    glints = _paint_out_glints(picture, exposure.noise)
    return CloseUp(picture, glints, left_px, top_px, _SIDE_PX / side_px)


def _paint_out_glints(picture: MatLike, noise: float) -> MatLike:
    """A glint is narrow, and stands further above its surroundings than the iris does above the pupil."""
    levels = np.sort(picture[_MIDDLE], axis=None, kind="stable")
    contrast = levels.item(7 * levels.size // 10) - levels.item(levels.size // 20)
    behind = cv2.morphologyEx(picture, cv2.MORPH_OPEN, _WIDEST_GLINT)
    _, glints = cv2.threshold(picture - behind, 0.7 * contrast + 2 * noise, 1, cv2.THRESH_BINARY)
    if not cv2.hasNonZero(glints):
        return glints
    glints = cv2.dilate(glints, _HALO)
    clear = 1 - glints
    nearby, weight = (cv2.sepFilter2D(each, cv2.CV_32F, _BRUSH, _BRUSH) for each in (picture * clear, clear))
    paint = (nearby + np.float32(1e-3) * behind) / (weight + 1e-3)
    cv2.copyTo(cv2.convertScaleAbs(paint), glints, picture)
    return glints
