"""Picks, on every ray, the likeliest place of the pupil's edge."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from device.pupil.rays import ALONG, ANGLES, COUNT, RADII, STEP, Rays, Singles

_SIDE = 4  # samples from an edge to where the level on either side of it is read
_HALF_MERIT = 1.5  # contrasts above the inside, at which a rise counts for half
_LID = 2.3  # times the usual level outside: an edge that rises this far is not the pupil's
_UNLIKE_INSIDE = 1.6  # contrasts from the usual level inside: nor is an edge that starts there
_LID_TRUST, _GLINTED_TRUST = 0.2, 0.1
_TINY = 1e-6

_RADII = RADII.astype(np.float32)
_NEXT_RAY = np.roll(np.eye(COUNT, dtype=np.float32), 1, axis=1)
_ACROSS = (_NEXT_RAY - _NEXT_RAY.T) / np.float32(2 * ANGLES[1])
_RAY_STARTS = np.arange(COUNT) * len(RADII)
_NEIGHBOURS = np.ones((1, 3), np.uint8)
_BESIDE = np.array([[-1], [0], [1]])
_SIDES = np.array([[-_SIDE], [_SIDE]])


@dataclass(frozen=True, slots=True)
class Edges:
    """One value a ray."""

    radius: Singles
    strength: Singles  # 0 to 1, where 1 is as strong as the usual edge
    trust: Singles  # strength, less where the levels on either side are unlike the other edges'
    rise: Singles  # grey levels a radius, outwards
    sideways: Singles  # the same across the ray; small on an edge that runs with the ellipse
    inside: Singles
    outside: Singles


def window_of(width: float) -> Singles:
    """How welcome an edge is at each sample, for a guess whose log radius may be out by `width`."""
    welcome = np.exp(-0.5 * (np.log(_RADII) / width) ** 2)
    welcome[:_SIDE] = welcome[-_SIDE:] = 0
    return np.tile(welcome, (COUNT, 1))


def share(values: NDArray[Any]) -> Singles:
    """Held between 0 and 1."""
    held: Singles = np.minimum(np.maximum(values, 0), 1)
    return held


def find_edges(rays: Rays, window: Singles) -> Edges:
    levels = rays.levels
    rise = levels @ ALONG
    # An edge counts for more if it rises straight out of the dark.
    merit = rise * window
    merit /= np.maximum(levels, 0) + _HALF_MERIT * rays.contrast
    merit *= rise >= cv2.dilate(rise, _NEIGHBOURS)
    columns = merit.argmax(axis=1)
    places = columns + _RAY_STARTS

    before, peak, after = rise.take(places + _BESIDE, mode="clip")
    radius = _RADII[columns] + STEP * _top_of_parabola(before, peak, after)
    inside, outside = levels.take(places + _SIDES, mode="clip")
    beyond = rays.unclipped.take(places + _SIDE, mode="clip")
    strength, trust = _weigh(rays, merit.take(places), inside, beyond)
    sideways = np.abs((_ACROSS @ levels).take(places)) / radius
    return Edges(radius, strength, trust, peak, sideways, inside, outside)


def _top_of_parabola(before: Singles, peak: Singles, after: Singles) -> Singles:
    """In samples from the middle one, and never more than half."""
    slope = after - before
    offset: Singles = 0.5 * slope / np.maximum(peak + peak - before - after, np.abs(slope) + _TINY)
    return offset


def _weigh(rays: Rays, merit: Singles, inside: Singles, outside: Singles) -> tuple[Singles, Singles]:
    ranked = np.sort((merit, inside, outside))
    usual_merit, usual_inside, usual_outside = ranked[:, COUNT // 2].tolist()
    # Where half of the rays have no edge, the median is only noise.
    usual_merit = max(usual_merit, 0.6 * ranked[0, 3 * COUNT // 4].item(), _TINY)
    strength = share(merit / usual_merit)
    not_lid = np.maximum(share(1.5 * (_LID - outside / max(usual_outside, _TINY))), _LID_TRUST)
    from_pupil = share(_UNLIKE_INSIDE - np.abs(inside - usual_inside) / rays.contrast)
    trust = strength * not_lid * from_pupil
    trust[rays.glinted] *= _GLINTED_TRUST
    return strength, trust
