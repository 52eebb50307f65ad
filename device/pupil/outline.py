"""Pulls a rough ellipse onto the pupil's edge: cast rays, pick edges, fit, and repeat until it rests."""

from dataclasses import dataclass

from device.pupil.confidence import judge
from device.pupil.edges import FAR, NEAR, Edges, find_edges
from device.pupil.ellipse import Ellipse, Pupil
from device.pupil.exposure import Exposure
from device.pupil.fit import fit_ellipse
from device.pupil.rays import Rays, Singles, unwrap
from store.types.arrays import Image

_ROUGH_TOLERANCE = 0.15  # radii
_FINE_TOLERANCE = 0.07
_ROUGH_PASSES = 2
_FINE_PASSES = 4
_ROUGHLY_RESTING = 0.15
_RESTING = 0.05


@dataclass(frozen=True, slots=True)
class Outline:
    ellipse: Ellipse
    confidence: float
    dark: float  # the grey level inside
    contrast: float

    @property
    def pupil(self) -> Pupil:
        return self.ellipse.as_pupil(self.confidence)


def capture(grey: Image, guess: Ellipse, exposure: Exposure) -> Outline | None:
    """From a guess whose centre is in the pupil, and whose size is right within a factor of two."""
    for _ in range(_ROUGH_PASSES):
        found = _pass(grey, guess, exposure, FAR, _ROUGH_TOLERANCE)
        if found is None:
            return None
        change, guess = guess.change(found[0]), found[0]
        if change < _ROUGHLY_RESTING:
            break
    return refine(grey, guess, exposure)


def refine(grey: Image, guess: Ellipse, exposure: Exposure) -> Outline | None:
    """From a guess within a third of a radius of the edge, such as the last frame's answer."""
    for _ in range(_FINE_PASSES):
        found = _pass(grey, guess, exposure, NEAR, _FINE_TOLERANCE)
        if found is None:
            return None
        ellipse, rays, edges, misfit = found
        if guess.change(ellipse) < _RESTING:
            break
        guess = ellipse
    return Outline(ellipse, judge(ellipse, rays, edges, misfit, exposure), rays.dark, rays.contrast)


def _pass(
    grey: Image, around: Ellipse, exposure: Exposure, window: Singles, tolerance: float
) -> tuple[Ellipse, Rays, Edges, Singles] | None:
    rays = unwrap(grey, around, exposure.noise)
    if rays is None:
        return None
    edges = find_edges(rays, window)
    fit = fit_ellipse(edges, around, tolerance)
    return fit and (fit[0], rays, edges, fit[1])
