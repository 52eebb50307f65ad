"""Picks, on every ray, the likeliest place of the pupil's edge."""

from dataclasses import dataclass

import cv2
import numpy as np

from device.pupil.rays import ANGLES, COUNT, RADII, STEP, Rays, Singles

_SIDE = 4  # samples from an edge to where the level on either side of it is read
_ALONG = np.gradient(np.eye(len(RADII), dtype=np.float32), STEP, axis=1)
_NEXT_RAY = np.roll(np.eye(COUNT, dtype=np.float32), 1, axis=1)
_ACROSS = (_NEXT_RAY - _NEXT_RAY.T) / np.float32(2 * ANGLES[1])
_RADII = RADII.astype(np.float32)
_PER_RADIUS = np.tile(1 / _RADII, (COUNT, 1))
_RAY_STARTS = np.arange(COUNT) * len(RADII)
_NEIGHBOURS = np.ones((1, 3), np.uint8)
_BESIDE = np.array([[-1], [0], [1]])
_SIDES = np.array([[-_SIDE], [_SIDE]])
_TINY = 1e-6
_DARK_PREFERENCE = 1.5
_LID_FROM = 2.2
_INNER = 1.5


def _window(width: float) -> Singles:
    """How welcome an edge is at each radius."""
    welcome = np.exp(-0.5 * (np.log(_RADII) / width) ** 2)
    welcome[:_SIDE] = welcome[-_SIDE:] = 0
    return np.tile(welcome, (COUNT, 1))


FAR = _window(0.6)
NEAR = _window(0.25)


@dataclass(frozen=True, slots=True)
class Edges:
    """One value a ray."""

    radius: Singles
    strength: Singles  # 0 to 1, where 1 is as strong as the median edge
    trust: Singles  # strength, less where the levels on either side are unlike the other edges'
    rise: Singles  # grey levels a radius, outwards
    sideways: Singles  # the same across the ray; small on an edge that runs with the ellipse
    inside: Singles
    outside: Singles


def find_edges(rays: Rays, window: Singles) -> Edges:
    levels = rays.levels
    rise = levels @ _ALONG
    sideways = np.abs(_ACROSS @ levels) * _PER_RADIUS
    # An edge counts for more if it runs around the centre, and if it rises straight out of the dark.
    merit = cv2.scaleAdd(sideways, -0.4, rise) * window
    merit /= np.maximum(levels, 0) + _DARK_PREFERENCE * rays.contrast
    merit *= rise >= cv2.dilate(rise, _NEIGHBOURS)
    columns = merit.argmax(axis=1)
    places = columns + _RAY_STARTS

    before, peak, after = rise.take(places + _BESIDE, mode="clip")
    between_samples = (after - before) / np.maximum(
        peak + peak - before - after, np.abs(after - before) + _TINY
    )
    radius = _RADII[columns] + between_samples * (STEP / 2)

    best = merit.take(places)
    inside, outside = levels.take(places + _SIDES, mode="clip")
    usual_best, usual_inside, usual_outside = np.sort((best, inside, outside))[:, COUNT // 2].tolist()
    strength = share(best / max(usual_best, _TINY))
    not_lid = share(_LID_FROM - outside / max(usual_outside, _TINY))
    from_pupil = share(1 + _INNER / 4 - np.abs(inside - usual_inside) * (_INNER / rays.contrast))
    trust = strength * not_lid * from_pupil
    return Edges(radius, strength, trust, peak, sideways.take(places), inside, outside)


def share(values: Singles) -> Singles:
    return np.minimum(np.maximum(values, 0), 1)
