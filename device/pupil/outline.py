"""Pulls a rough ellipse onto the pupil's edge: cast rays, pick edges, fit, and repeat until it rests."""

from dataclasses import dataclass
from typing import NamedTuple

from device.pupil.confidence import judge, seen_on_outline
from device.pupil.edges import Edges, find_edges, window_of
from device.pupil.ellipse import Ellipse
from device.pupil.exposure import Exposure
from device.pupil.fit import fit_ellipse
from device.pupil.rays import Rays, Singles, unwrap
from store.types.arrays import Image

_HOPELESS = 0.3  # a confidence that more passes will not save


@dataclass(frozen=True, slots=True)
class Outline:
    ellipse: Ellipse
    confidence: float
    dark: float  # the grey level inside
    contrast: float
    seen: Singles  # for each ray, how well the edge was seen


class _Stage(NamedTuple):
    window: Singles
    tolerance: float  # radii between an edge and the outline
    passes: int
    resting: float  # the change, in radii, below which another pass is not worth making


_ROUGH = _Stage(window_of(0.6), tolerance=0.15, passes=2, resting=0.15)
_FINE = _Stage(window_of(0.25), tolerance=0.1, passes=4, resting=0.05)


def capture(grey: Image, guess: Ellipse, exposure: Exposure) -> Outline | None:
    """From a guess whose centre is in the pupil, and whose size is right within a factor of two."""
    for _ in range(_ROUGH.passes):
        found = _pass(grey, guess, exposure, _ROUGH)
        if found is None:
            return None
        change, guess = guess.change(found[0]), found[0]
        if change < _ROUGH.resting:
            break
    return refine(grey, guess, exposure)


def refine(grey: Image, guess: Ellipse, exposure: Exposure) -> Outline | None:
    """From a guess within a third of a radius of the edge, such as the last frame's answer."""
    for earlier_passes in range(_FINE.passes):
        found = _pass(grey, guess, exposure, _FINE)
        if found is None:
            return None
        ellipse, misfit, rays, edges = found
        seen = seen_on_outline(edges, misfit)
        confidence = judge(ellipse, rays, edges, seen, exposure)
        if guess.change(ellipse) < _FINE.resting or (earlier_passes and confidence < _HOPELESS):
            break
        guess = ellipse
    return Outline(ellipse, confidence, rays.dark, rays.contrast, seen)


def _pass(
    grey: Image, around: Ellipse, exposure: Exposure, stage: _Stage
) -> tuple[Ellipse, Singles, Rays, Edges] | None:
    rays = unwrap(grey, around, exposure)
    if rays is None:
        return None
    edges = find_edges(rays, stage.window)
    fit = fit_ellipse(edges, around, stage.tolerance)
    return (*fit, rays, edges) if fit else None
