"""Unwraps the picture around an ellipse into rays, on which a matching pupil's edge is a straight line.

Distances along a ray are in radii of that ellipse, so neither the work nor any constant depends on the
size of the frame or of the pupil.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from device.pupil.ellipse import Ellipse
from store.types.arrays import Floats, Image

Singles = NDArray[np.float32]

COUNT = 48
STEP = 0.05
RADII = np.arange(2, 39) * STEP
ANGLES = np.arange(COUNT) * 2 * np.pi / COUNT
DIRECTIONS = np.array([np.cos(ANGLES), np.sin(ANGLES)])

_MIN_CONTRAST = 1.0
_CEILING = (
    0.7  # contrasts above the iris; glints and skin are clipped there, and so cannot outshout the pupil
)
_GLINT = np.ones((1, 9), np.uint8)  # anything bright and shorter along a ray than this is wiped out
_NOISY = (90.0, 36.0)  # each time the clarity falls below one of these, the rays are smoothed more
_FULLY_SAMPLED_PX = 20.0  # around a larger radius the samples skip pixels, so they average no more noise


def column(radius: float) -> int:
    return round((radius - float(RADII[0])) / STEP)


def _averaging(distances: Floats, sigma: float) -> Singles:
    weights = np.exp(-0.5 * (distances / sigma) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _smoother(across_rad: float, along: float) -> tuple[Singles, Singles]:
    """Matrices to multiply the samples by, on the left and the right. At this size they beat any filter."""
    turns = (_SAMPLED_ANGLES - ANGLES[:, None] + np.pi) % (2 * np.pi) - np.pi
    return _averaging(turns, across_rad), _averaging(RADII - RADII[:, None], along).T.copy()


_SAMPLED_ANGLES = np.arange(2 * COUNT) * np.pi / COUNT
_GRID = np.dstack([np.outer(wave(_SAMPLED_ANGLES), RADII) for wave in (np.cos, np.sin)]).astype(np.float32)
_SMOOTHERS = [_smoother(0.085, 0.06), _smoother(0.145, 0.08), _smoother(0.2, 0.1)]
_INSIDE_AND_OUTSIDE = _averaging(RADII - np.array([[0.5], [1.35]]), 0.08)


@dataclass(frozen=True, slots=True)
class Rays:
    levels: Singles  # (COUNT, len(RADII)): grey levels above the inside of the ellipse
    dark: float  # the grey level inside
    contrast: float  # how much brighter it is just outside


def unwrap(grey: Image, around: Ellipse, noise: float) -> Rays | None:
    """None where the ellipse is no darker than its surroundings."""
    places = cv2.transform(_GRID, around.affine)
    samples = cv2.remap(grey, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(
        np.float32
    )  # type: ignore[call-overload]
    rings = _INSIDE_AND_OUTSIDE @ (_SMOOTHERS[0][0] @ samples).T
    rings.sort()
    # A low quantile, because lids, glints and the white of the eye are all brighter than what they hide.
    dark, iris = rings[:, COUNT // 3].tolist()
    contrast = iris - dark
    if contrast < _MIN_CONTRAST:
        return None
    clarity = contrast * min(around.radius, _FULLY_SAMPLED_PX) / noise
    across, along = _SMOOTHERS[(clarity < _NOISY[0]) + (clarity < _NOISY[1])]
    np.minimum(samples, iris + _CEILING * contrast + noise, out=samples)
    levels = cv2.morphologyEx(across @ samples @ along, cv2.MORPH_OPEN, _GLINT)
    return Rays(np.subtract(levels, dark, dtype=np.float32), dark, contrast)
