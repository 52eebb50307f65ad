"""How far a fitted ellipse can be trusted to be the pupil.

The confidence is the share of the outline that was seen, lowered by each way in which the ellipse is
unlike a pupil. The limits on brightness are all ratios, so none depends on the exposure.
"""

from typing import NamedTuple

import numpy as np

from device.pupil.edges import Edges, share
from device.pupil.ellipse import Ellipse
from device.pupil.exposure import Exposure
from device.pupil.fit import closeness
from device.pupil.rays import COUNT, Rays, Singles, column

_ON_OUTLINE = 0.09  # radii
_ASKEW, _FACING = 0.8, 0.97  # cosines between an edge's gradient and its ray: no credit, and full credit
_MOST_GLINTED = 20  # rays
_GLINT_EXCUSE = 0.7  # a ray under a glint speaks neither for nor against, so it is mostly left out
_POWER = 0.385  # puts the line between pupils and their look-alikes at one half
_TINY = 1e-3

_NEIGHBOUR = np.roll(np.arange(COUNT), 3)  # the nearest ray that smoothing leaves independent
_CORE = slice(column(0.1), column(0.9), 2)
_RINGS = [column(0.9), column(1.3), column(1.8)]


def ramp(value: float, none_at: float, full_at: float) -> float:
    return min(max((value - none_at) / (full_at - none_at), 0.0), 1.0)


def seen_on_outline(edges: Edges, misfit: Singles) -> Singles:
    """For each ray, from 0 to 1: whether its edge is strong, lies on the outline and runs with it."""
    facing = edges.rise / (np.hypot(edges.rise, edges.sideways) + _TINY)
    return share((facing - _ASKEW) / (_FACING - _ASKEW)) * closeness(misfit, _ON_OUTLINE) * edges.strength


class _Look(NamedTuple):
    """The shades around an outline, in grey levels above the inside of its edge."""

    step: float  # across the edge
    sharpness: float  # the edge's slope, in steps a radius
    askew: float  # its slope across the rays, over its slope along them
    darkest_core: float
    brightest_rim: float  # just inside the outline
    ring: Singles  # just outside it, in ascending order
    unevenness: float  # between that ring and one further out


def judge(
    ellipse: Ellipse, rays: Rays, edges: Edges, seen: Singles, exposure: Exposure
) -> tuple[float, float]:
    """From 0 to 1: the confidence, and what it would be if a lid across the pupil did not matter."""
    look = _look(rays, edges, seen)
    if look is None:
        return 0.0, 0.0
    clarity = look.step * ellipse.radius / exposure.noise
    unbroken = _unbroken(seen, rays)
    lenient = (unbroken * _likeness(ellipse, look, clarity, exposure)) ** _POWER
    return lenient * unbroken ** (_POWER * _lid_signs(look, clarity, exposure)), lenient


def _look(rays: Rays, edges: Edges, seen: Singles) -> _Look | None:
    at_edges = np.array((edges.inside, edges.outside, edges.rise, edges.sideways))
    inside, outside, rise, sideways = (at_edges @ seen / (seen.sum() + _TINY)).tolist()
    step = outside - inside
    if min(step, rise) < _TINY or rays.glinted.all():
        return None
    rim, near, far = rays.unclipped[~rays.glinted][:, _RINGS].T - inside
    rim, near, change = np.sort((rim, near, np.abs(far - near)))
    core = _ranked(np.sort(rays.unclipped[:, _CORE], axis=None), 0.03) - inside
    return _Look(step, rise / step, sideways / rise, core, _ranked(rim, 0.9), near, _ranked(change, 0.3))


def _likeness(ellipse: Ellipse, look: _Look, clarity: float, exposure: Exposure) -> float:
    """Each factor lowers what is named beside it."""
    major, minor = ellipse.axes
    size = 2 * ellipse.radius / exposure.side_px
    return (
        ramp(look.sharpness, 0, 4.3)  # a shadow, which has no sharp edge
        * ramp(look.unevenness / look.step, 1, 0.05)  # a hollow, which has no even iris around it
        * ramp(look.askew, 0.35, 0.12)  # a ragged patch
        * ramp(look.darkest_core / look.step, -2, -0.45)  # an iris, which holds something darker
        * ramp(clarity, -10, 20)  # a spot made by noise
        * ramp(look.step / exposure.spread, -0.7, 0.5)  # the grain of skin
        * ramp(minor / major, 0, 0.8)  # the slit between closing lids
        * ramp(ellipse.radius, -4, 11)  # too few pixels to tell from a clump of lashes
        * ramp(size, -0.02, 0.06)  # a mole
        * ramp(size, 1.15, 0.12)  # the whole eye
    )


def _lid_signs(look: _Look, clarity: float, exposure: Exposure) -> float:
    """How many more times a gap in the outline counts because a closing lid made it."""
    skin_over = ramp((look.brightest_rim - 0.35 * look.step) / exposure.spread, 0.3, 0.9)
    skin_beside = ramp((_ranked(look.ring, 0.9) - _ranked(look.ring, 0.5)) / exposure.spread, 0.5, 1.2)
    no_lashes_or_noise = ramp(_ranked(look.ring, 0.1) / exposure.spread, 0.35, 0.7) * ramp(clarity, 60, 180)
    return 1.2 * (max(skin_over, skin_beside) + no_lashes_or_noise)


def _ranked(ascending: Singles, quantile: float) -> float:
    return float(ascending[int(quantile * (len(ascending) - 1))])


def _unbroken(seen: Singles, rays: Rays) -> float:
    """Lashes and noise touch an outline here and there; only a real edge follows it from ray to ray."""
    excused = _GLINT_EXCUSE * min(int(np.count_nonzero(rays.glinted)), _MOST_GLINTED)
    return min(float(seen @ seen[_NEIGHBOUR]) / (COUNT - excused), 1.0)
