"""Lists the dark round spots of a frame, as first guesses at the pupil."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from store.types.arrays import Image

_SIDE_PX = 80  # the frame is shrunk to the area of this square
_LEVELS = 7  # each smaller by √2, which covers pupils from 4% to 60% of that side
_BLUR_PX = 1.3
_RADIUS_PX = 2.35  # of the disc that answers most strongly at that blur
_SMALL_FIRST = 0.4  # favours a pupil over the iris around it, whose contrast is often greater
_SQUARE = np.ones((3, 3), np.uint8)
_SURROUNDINGS = np.ones((9, 9), np.uint8)
_REFLECTION = np.ones((11, 11), np.uint8)


class Blob(NamedTuple):
    strength: float
    x_px: float
    y_px: float
    radius_px: float


def dark_blobs(grey: Image) -> list[Blob]:
    """Of every size, strongest first."""
    picture = _without_reflections(resized(grey, _SIDE_PX / math.sqrt(grey.size)))
    depth = _depth(picture)
    blobs = []
    for level in range(_LEVELS):
        # A shrunk level keeps half of the variance that it needs from the level before.
        picture = cv2.GaussianBlur(picture, (0, 0), _BLUR_PX / math.sqrt(2) if level else _BLUR_PX)
        blobs += _pits(picture, depth, grey.shape)
        picture = cv2.resize(picture, None, fx=math.sqrt(0.5), fy=math.sqrt(0.5))
    return sorted(blobs, reverse=True)


def dark_blobs_of_size(grey: Image, radius_px: float) -> list[Blob]:
    """A fraction of the work, for when the pupil's size is known."""
    scale = min(_RADIUS_PX / radius_px, _SIDE_PX / math.sqrt(grey.size))
    picture = _without_reflections(resized(grey, scale))
    return sorted(
        _pits(cv2.GaussianBlur(picture, (0, 0), _BLUR_PX), _depth(picture), grey.shape), reverse=True
    )


def resized(grey: MatLike, scale: float) -> MatLike:
    height, width = (max(round(side * scale), 1) for side in grey.shape)
    picture = grey
    # OpenCV halves several times as fast as it averages by any other factor.
    while picture.shape[0] >= 2 * height and picture.shape[1] >= 2 * width:
        even = picture[: picture.shape[0] & ~1, : picture.shape[1] & ~1]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, (width, height))


def _without_reflections(picture: MatLike) -> MatLike:
    """A glint would split a pupil in two, and a lamp in spectacles would push its spot aside."""
    ceiling = cv2.morphologyEx(picture, cv2.MORPH_OPEN, _REFLECTION) + cv2.meanStdDev(picture)[1].item() / 2
    return cv2.morphologyEx(np.minimum(picture, ceiling, dtype=np.float32), cv2.MORPH_OPEN, _SQUARE)


def _depth(picture: MatLike) -> float:
    """How far the darkest place lies below the mean."""
    return float(cv2.mean(picture)[0] - cv2.minMaxLoc(picture)[0]) + 1


def _pits(picture: MatLike, depth: float, frame_shape: tuple[int, ...]) -> list[Blob]:
    x, y, xx, xy, yy = (cv2.Sobel(picture, -1, *order) for order in ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2)))
    # A pit curves up in every direction and has no slope; a lash line or the rim of spectacles does not.
    pit = xx + yy - cv2.magnitude(xx - yy, xy + xy) - 0.2 * cv2.magnitude(x, y)
    # Nothing near a pupil is darker than it is.
    pit /= picture - cv2.erode(picture, _SURROUNDINGS) + 0.2 * depth
    # The border is left out: its mirror image makes a pit of every dark corner.
    inner = pit[1:-1, 1:-1]
    rows, columns = np.nonzero(inner >= np.maximum(cv2.dilate(pit, _SQUARE)[1:-1, 1:-1], 1e-3))
    tall, wide = frame_shape[0] / picture.shape[0], frame_shape[1] / picture.shape[1]
    strengths = inner[rows, columns] * wide**-_SMALL_FIRST
    return [
        Blob(strength, (column + 1.5) * wide - 0.5, (row + 1.5) * tall - 0.5, _RADIUS_PX * wide)
        for strength, row, column in zip(strengths.tolist(), rows.tolist(), columns.tolist(), strict=True)
    ]
