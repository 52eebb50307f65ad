"""Lists the dark round spots of a frame, as first guesses at the pupil."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from device.pupil.ellipse import Ellipse
from store.types.arrays import Image

_SIDE_PX = 90  # the frame is shrunk to the area of this square
_LEVELS = 7  # each smaller by √2, which covers pupils from 4% to 60% of that side
_BLUR_PX = 1.3
_RADIUS_PX = 2.35  # of the disc that answers most strongly at that blur
_SMALL_FIRST = 0.55  # favours a pupil over the iris around it, whose contrast is often greater
_LOOKED_AT = 30
_SAME_SIZE = 1.3
_SQUARE = np.ones((3, 3), np.uint8)
_SURROUNDINGS = np.ones((9, 9), np.uint8)


@dataclass(frozen=True, slots=True)
class Blob:
    circle: Ellipse
    strength: float


def dark_blobs(grey: Image) -> list[Blob]:
    """Of every size, strongest first."""
    picture = _shrunk(grey, _SIDE_PX / math.sqrt(grey.size))
    depth = _depth(picture)
    peaks = []
    for level in range(_LEVELS):
        if min(picture.shape) < 5:
            break
        # A shrunk level keeps half of the variance that it needs from the level before.
        picture = cv2.GaussianBlur(picture, (0, 0), _BLUR_PX / math.sqrt(2) if level else _BLUR_PX)
        peaks += _peaks(picture, depth, grey.shape)
        picture = cv2.resize(picture, None, fx=math.sqrt(0.5), fy=math.sqrt(0.5))
    return _distinct(peaks)


def dark_blobs_of_size(grey: Image, radius_px: float) -> list[Blob]:
    """A fraction of the work, for when the pupil's size is known."""
    picture = _shrunk(grey, min(_RADIUS_PX / radius_px, _SIDE_PX / math.sqrt(grey.size)))
    return _distinct(_peaks(cv2.GaussianBlur(picture, (0, 0), _BLUR_PX), _depth(picture), grey.shape))


def _shrunk(grey: Image, scale: float) -> MatLike:
    """Without glints, which would split a pupil in two."""
    height, width = (max(round(side * scale), 1) for side in grey.shape)
    picture: MatLike = grey
    # OpenCV halves several times as fast as it shrinks by any other factor.
    while picture.shape[0] >= 2 * height and picture.shape[1] >= 2 * width:
        even = picture[: picture.shape[0] & ~1, : picture.shape[1] & ~1]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    picture = cv2.resize(picture, (width, height))
    return cv2.morphologyEx(picture, cv2.MORPH_OPEN, _SQUARE).astype(np.float32)


def _depth(picture: MatLike) -> float:
    return float(cv2.mean(picture)[0] - cv2.minMaxLoc(picture)[0]) + 1


def _peaks(
    picture: MatLike, depth: float, frame_shape: tuple[int, ...]
) -> list[tuple[float, float, float, float]]:
    """Strength, x, y and radius in the frame."""
    x, y, xx, xy, yy = (cv2.Sobel(picture, -1, *order) for order in ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2)))
    # A pit curves up in every direction and has no slope; a lash line or the side of a shadow does not.
    pit = xx + yy - 0.6 * cv2.magnitude(xx - yy, xy + xy) - 0.2 * cv2.magnitude(x, y)
    # Nothing near a pupil is darker than it is.
    pit /= picture - cv2.erode(picture, _SURROUNDINGS) + 0.2 * depth
    # The border is left out: its mirror image makes a pit of every dark corner.
    inner = pit[1:-1, 1:-1]
    rows, columns = np.nonzero(inner >= np.maximum(cv2.dilate(pit, _SQUARE)[1:-1, 1:-1], 1e-3))
    tall, wide = frame_shape[0] / picture.shape[0], frame_shape[1] / picture.shape[1]
    favour = wide**-_SMALL_FIRST
    return [
        (strength * favour, (column + 1.5) * wide - 0.5, (row + 1.5) * tall - 0.5, _RADIUS_PX * wide)
        for strength, row, column in zip(
            inner[rows, columns].tolist(), rows.tolist(), columns.tolist(), strict=True
        )
    ]


def _distinct(peaks: list[tuple[float, float, float, float]]) -> list[Blob]:
    return [
        Blob(Ellipse.circle(x, y, radius), strength)
        for strength, x, y, radius in sorted(peaks, reverse=True)[:_LOOKED_AT]
    ]
