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

_ON_OUTLINE = 0.07  # radii
_FACING = (0.8, 0.97)  # cosines between an edge's gradient and its ray: no credit, full credit
_NEIGHBOUR = np.roll(np.arange(COUNT), 3)  # the nearest ray that smoothing leaves independent
_RIM = column(0.9)
_CORE = slice(column(0.2), column(0.8))
_TINY = 1e-3
R = dict(
    asp=(-0.1, 0.7),
    small=(-0.03, 0.07),
    big=(0.9, 0.25),
    lid=(3, 0.6),
    sharp=(1, 4.3),
    sig=(0, 25),
    rel=(-0.6, 0.6),
    hole=(2, 0.2),
    g=(1,),
)


def _ramp(value: float, none_at: float, full_at: float) -> float:
    return min(max((value - none_at) / (full_at - none_at), 0.0), 1.0)


def judge(ellipse: Ellipse, rays: Rays, edges: Edges, misfit: Singles, exposure: Exposure) -> float:
    """From 0 to 1."""
    facing = edges.rise / (np.hypot(edges.rise, edges.sideways) + _TINY)
    seen = (
        share((facing - _FACING[0]) / (_FACING[1] - _FACING[0]))
        * closeness(misfit, _ON_OUTLINE)
        * edges.strength
    )
    # Lashes and noise touch an outline here and there; only a real edge follows it from ray to ray.
    unbroken = float(seen @ seen[_NEIGHBOUR]) / COUNT
    total, inside, outside, rise = (
        np.array((_ONES, edges.inside, edges.outside, edges.rise)) @ seen
    ).tolist()
    if outside - inside < _TINY:
        return 0.0
    level, step = inside / total, (outside - inside) / total
    rim = np.sort(rays.levels[:, _RIM])[-COUNT // 12].item()
    core = np.sort(rays.levels[:, _CORE], axis=None)[COUNT].item()
    major, minor = ellipse.axes
    size = 2 * ellipse.radius / exposure.side_px
    likeness = (
        _ramp(rise / total / step, *R["sharp"])  # a shadow has no sharp edge
        * _ramp((rim - level) / step, *R["lid"])  # a lid lies over it
        * _ramp((level - core) / step, *R["hole"])  # an iris holds something darker
        * _ramp(step * ellipse.radius / exposure.noise, *R["sig"])  # noise alone makes such spots
        * _ramp(step / (exposure.spread + 1), *R["rel"])  # so does the grain of skin
        * _ramp(minor / major, *R["asp"])  # the slit between closing lids
        * _ramp(size, *R["small"])  # a clump of lashes
        * _ramp(size, *R["big"])  # the whole eye
    )
    return math.sqrt(unbroken * likeness)


_ONES = np.ones(COUNT, np.float32)
