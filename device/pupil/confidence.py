"""How far a fitted ellipse can be trusted to be the pupil.

The confidence is the share of the outline that was seen, lowered by each way in which the ellipse is
unlike a pupil. Every limit is a ratio, so none depends on the exposure or on the size of the frame.
"""

import math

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
_TINY = 1e-3

_NEIGHBOUR = np.roll(np.arange(COUNT), 3)  # the nearest ray that smoothing leaves independent
_RIM = column(0.9)
_CORE = slice(column(0.2), column(0.8))


def ramp(value: float, none_at: float, full_at: float) -> float:
    return min(max((value - none_at) / (full_at - none_at), 0.0), 1.0)


def seen_on_outline(edges: Edges, misfit: Singles) -> Singles:
    """For each ray, from 0 to 1: whether its edge is strong, lies on the outline and runs with it."""
    facing = edges.rise / (np.hypot(edges.rise, edges.sideways) + _TINY)
    return share((facing - _ASKEW) / (_FACING - _ASKEW)) * closeness(misfit, _ON_OUTLINE) * edges.strength


def judge(ellipse: Ellipse, rays: Rays, edges: Edges, seen: Singles, exposure: Exposure) -> float:
    """From 0 to 1."""
    weights = seen / (seen.sum() + _TINY)
    inside, outside, rise = (np.array((edges.inside, edges.outside, edges.rise)) @ weights).tolist()
    step = outside - inside
    if step < _TINY:
        return 0.0
    bright_rim = np.sort((rays.levels[:, _RIM] - inside) * ~rays.glinted)[-COUNT // 12].item()
    dark_core = inside - np.sort(rays.levels[:, _CORE], axis=None)[COUNT].item()
    major, minor = ellipse.axes
    size = 2 * ellipse.radius / exposure.side_px
    # Each factor lowers what is named beside it.
    likeness = (
        ramp(rise / step, 1, 4.3)  # a shadow, which has no sharp edge
        * ramp(bright_rim / step, 3, 0.6)  # a pupil under a lid
        * ramp(dark_core / step, 2, 0.2)  # an iris, which holds something darker
        * ramp(step * ellipse.radius / exposure.noise, 0, 25)  # a spot made by noise
        * ramp(step / (exposure.spread + 1), -0.6, 0.6)  # the grain of skin
        * ramp(minor / major, -0.1, 0.7)  # the slit between closing lids
        * ramp(size, -0.03, 0.07)  # a clump of lashes
        * ramp(size, 0.9, 0.25)  # the whole eye
    )
    return math.sqrt(_unbroken(seen, rays) * likeness)


def _unbroken(seen: Singles, rays: Rays) -> float:
    """Lashes and noise touch an outline here and there; only a real edge follows it from ray to ray."""
    excused = _GLINT_EXCUSE * min(int(np.count_nonzero(rays.glinted)), _MOST_GLINTED)
    return min(float(seen @ seen[_NEIGHBOUR]) / (COUNT - excused), 1.0)
