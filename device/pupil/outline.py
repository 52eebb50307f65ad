"""Pulls a rough ellipse onto the pupil's edge: cast rays, pick edges, fit, and repeat until it rests."""

from dataclasses import dataclass
from typing import NamedTuple

from device.pupil.close_up import CloseUp, close_up
from device.pupil.confidence import judge, seen_on_outline
from device.pupil.edges import Edges, find_edges, window_of
from device.pupil.ellipse import Ellipse
from device.pupil.exposure import Exposure
from device.pupil.fit import fit_ellipse
from device.pupil.rays import Rays, Singles, unwrap
from store.types.arrays import Image


@dataclass(frozen=True, slots=True)
class Outline:
    ellipse: Ellipse
    confidence: float
    confidence_under_lid: float  # for when its size is known, which shows whether a lid has bent the fit
    dark: float  # the grey level inside
    contrast: float
    weights: Singles  # for each ray, how surely its edge is the pupil's


class _Stage(NamedTuple):
    window: Singles
    tolerance: float  # radii between an edge and the outline
    passes: int
    resting: float  # the change, in radii, below which another pass is not worth making


class _Fit(NamedTuple):
    ellipse: Ellipse
    misfit: Singles
    rays: Rays
    edges: Edges


_ROUGH = _Stage(window_of(1.2), tolerance=0.2, passes=2, resting=0.15)
_FINE = _Stage(window_of(0.3), tolerance=0.12, passes=3, resting=0.05)


def capture(grey: Image, guess: Ellipse, exposure: Exposure) -> Outline | None:
    """From a guess whose centre is in the pupil, and whose size is right within a factor of two."""
    rough = _settle(grey, guess, exposure, _ROUGH)
    return refine(grey, rough.ellipse, exposure) if rough else None


def refine(grey: Image, guess: Ellipse, exposure: Exposure) -> Outline | None:
    """From a guess within a third of a radius of the edge, such as the last frame's answer."""
    fit = _settle(grey, guess, exposure, _FINE)
    if fit is None:
        return None
    seen = seen_on_outline(fit.edges, fit.misfit)
    confidences = judge(fit.ellipse, fit.rays, fit.edges, seen, exposure)
    return Outline(fit.ellipse, *confidences, fit.rays.dark, fit.rays.contrast, seen * fit.edges.trust)


def _settle(grey: Image, around: Ellipse, exposure: Exposure, stage: _Stage) -> _Fit | None:
    near, fit = close_up(grey, around, exposure), None
    for _ in range(stage.passes):
        fit = _pass(near, around, exposure, stage)
        if fit is None or around.change(fit.ellipse) < stage.resting:
            break
        around = fit.ellipse
    return fit


def _pass(near: CloseUp, around: Ellipse, exposure: Exposure, stage: _Stage) -> _Fit | None:
    rays = unwrap(near, around, exposure)
    if rays is None:
        return None
    edges = find_edges(rays, stage.window)
    fitted = fit_ellipse(edges, around, stage.tolerance)
    return _Fit(*fitted, rays, edges) if fitted else None
