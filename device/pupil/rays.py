"""Unwraps the picture around an ellipse into rays, on which a matching pupil's edge is a straight line.

Distances along a ray are in radii of that ellipse, so the work does not depend on the size of the frame
or of the pupil.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from device.pupil.close_up import CloseUp
from device.pupil.ellipse import Ellipse
from device.pupil.exposure import Exposure
from store.types.arrays import Floats, Mask

Singles = NDArray[np.float32]

COUNT = 48
STEP = 0.05
RADII = np.arange(2, 39) * STEP
ANGLES = np.arange(COUNT) * 2 * np.pi / COUNT
# Levels times this are their slopes along the rays.
ALONG = np.asarray(np.gradient(np.eye(len(RADII)), STEP, axis=1), np.float32)

_SAMPLED_ANGLES = np.arange(2 * COUNT) * np.pi / COUNT  # smoothing merges them into half as many rays
GRID = np.dstack([np.outer(wave(_SAMPLED_ANGLES), RADII) for wave in (np.cos, np.sin)]).astype(np.float32)

_MIN_CONTRAST = 1.0
# In contrasts from the inside. Skin and lashes are clipped, so that they cannot outshout the pupil.
_FLOOR, _CEILING = -0.5, 1.6
_STREAK = np.ones((1, 9), np.uint8)  # a lit lash: anything bright and shorter along a ray is wiped out
_NOISY = (90.0, 36.0)  # each time the clarity falls below one of these, the rays are smoothed more


@dataclass(frozen=True, slots=True)
class Rays:
    levels: Singles  # (COUNT, len(RADII)): grey levels above the inside of the ellipse
    unclipped: Singles  # the same, with skin and lashes as bright and dark as they are
    dark: float  # the grey level inside
    contrast: float  # how much brighter it is just outside
    glinted: Mask  # for each ray, whether a reflection hides the outline


def column(radius: float) -> int:
    return round((radius - float(RADII[0])) / STEP)


def _averaging(distances: Floats, sigma: float) -> Singles:
    weights = np.exp(-0.5 * (distances / sigma) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _smoother(across_rad: float, along: float) -> tuple[Singles, Singles]:
    turns = (_SAMPLED_ANGLES - ANGLES[:, None] + np.pi) % (2 * np.pi) - np.pi
    return _averaging(turns, across_rad), _averaging(RADII - RADII[:, None], along).T.copy()


_SMOOTHERS = [_smoother(0.12, 0.075), _smoother(0.15, 0.085), _smoother(0.2, 0.1)]
_INTO_RAYS = _SMOOTHERS[0][0]
_INSIDE_AND_OUTSIDE = _averaging(RADII - np.array([[0.5], [1.35]]), 0.08)
_OUTLINE = GRID[::2, column(1)][:, None].copy()


def sample(grey: MatLike, around: Ellipse, grid: Singles) -> Singles:
    """The picture at the points of `GRID`, or of some of its columns, laid around the ellipse."""
    places = cv2.transform(grid, around.affine)
    samples = cv2.remap(grey, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return np.asarray(samples, np.float32)


def smoother_for(contrast: float, radius_px: float, noise: float) -> tuple[Singles, Singles]:
    """Matrices to multiply samples by: on the left to smooth across the rays, on the right along them."""
    clarity = contrast * radius_px / noise
    return _SMOOTHERS[(clarity < _NOISY[0]) + (clarity < _NOISY[1])]


def dark_and_contrast(samples: Singles) -> tuple[float, float]:
    """The grey level inside the ellipse, and how much brighter it is just outside."""
    rings = _INSIDE_AND_OUTSIDE @ samples.T @ _INTO_RAYS.T
    rings.sort()
    # A low quantile, because lids, glints and the white of the eye are all brighter than what they hide.
    dark, iris = rings[:, COUNT // 4].tolist()
    return dark, iris - dark


def unwrap(near: CloseUp, around: Ellipse, exposure: Exposure) -> Rays | None:
    """None where the ellipse is no darker than its surroundings."""
    placed = near.placed(around)
    samples = sample(near.grey, placed, GRID)
    dark, contrast = dark_and_contrast(samples)
    if contrast < _MIN_CONTRAST:
        return None
    glinted = sample(near.glints, placed, _OUTLINE)[:, 0] > 0
    across, along = smoother_for(contrast, around.radius, exposure.noise)
    samples -= dark
    unclipped = across @ samples @ along
    samples.clip(_FLOOR * contrast - exposure.noise, _CEILING * contrast + exposure.noise, out=samples)
    levels = cv2.morphologyEx(across @ samples @ along, cv2.MORPH_OPEN, _STREAK)
    return Rays(np.asarray(levels, np.float32), unclipped, dark, contrast, glinted)
