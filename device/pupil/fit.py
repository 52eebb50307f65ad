"""Fits an ellipse to edges of which up to half may belong to something else."""

import math

import cv2
import numpy as np

from device.pupil.edges import Edges
from device.pupil.ellipse import Ellipse
from device.pupil.rays import ANGLES, COUNT, DIRECTIONS, Singles
from store.types.arrays import Floats, Mask

_MIN_EDGES = 6
_MAX_ELONGATION = 0.8  # (major² - minor²) / (major² + minor²); this is an axis ratio of one to three
_RADIUS_CHANGE = (0.2, 2.2)
_ROUNDNESS = 0.5
# The shape is drawn to a circle with the weight of half an edge, which matters only when much is hidden.
_PRIOR = np.diag([_ROUNDNESS, _ROUNDNESS, 0, 0, 0])


def _arcs() -> list[Mask]:
    """Choices of rays, so that wherever a lid, lashes or a glint lie, one choice avoids them."""
    rays = np.arange(COUNT)
    shapes = [(COUNT, 18), (COUNT, 26), (COUNT, 36), (COUNT // 2, 12), (COUNT // 3, 5)]
    partial = [(rays - start) % period < length for period, length in shapes for start in range(0, period, 4)]
    return [rays >= 0, *partial]


def _misfit_of(arc: Mask) -> Floats:
    """The matrix that turns log radii into their distances from the curve through those on the arc.

    Seen from near its centre, an ellipse's log radius is close to a sum of two harmonics. That fit is
    linear, so one product with these matrices tries every arc at once.
    """
    waves = np.array([np.ones(COUNT), *DIRECTIONS, np.cos(2 * ANGLES), np.sin(2 * ANGLES)])
    chosen = waves * arc
    curve = waves.T @ np.linalg.solve(chosen @ waves.T + np.diag([0, 0, 0, 0.05, 0.05]), chosen)
    return np.asarray(curve - np.eye(COUNT))


_MISFITS = np.vstack([_misfit_of(arc) for arc in _arcs()]).astype(np.float32)


def closeness(misfit: Singles, tolerance: float) -> Singles:
    """1 for no misfit, falling to 0 at the tolerance."""
    return np.maximum(1 - misfit * misfit * (1 / tolerance**2), 0)


def fit_ellipse(edges: Edges, around: Ellipse, tolerance: float) -> tuple[Ellipse, Singles] | None:
    """The ellipse, and each edge's distance from it in radii. `around` is what the rays were cast from."""
    agreement = closeness((_MISFITS @ np.log(edges.radius)).reshape(-1, COUNT), tolerance)
    agreement *= agreement
    votes = agreement @ edges.trust
    winner = votes.argmax()
    if votes[winner] < _MIN_EDGES:
        return None

    scale = around.radius
    x, y = around.affine[:, :2] @ DIRECTIONS * (edges.radius / scale)
    xx, yy = x * x, y * y
    terms = np.array((xx - yy, 2 * x * y, x, y, _ONES, xx + yy))
    _, misfit = _conic(terms, agreement[winner] * edges.trust)
    conic, misfit = _conic(terms, closeness(misfit, tolerance) ** 2 * edges.trust)
    ellipse = _ellipse_of(conic, around)
    return (ellipse, misfit) if ellipse else None


_ONES = np.ones(COUNT)


def _conic(terms: Floats, weights: Singles) -> tuple[Floats, Singles]:
    """Weighted least squares for x² + y² = a(x² - y²) + 2bxy + cx + dy + e."""
    moments = (terms[:5] * weights) @ terms.T
    conic = np.asarray(cv2.solve(moments[:, :5] + _PRIOR, moments[:, 5:], flags=cv2.DECOMP_CHOLESKY)[1][:, 0])
    return conic, (terms[5] - conic @ terms[:5]) / 2


def _ellipse_of(conic: Floats, around: Ellipse) -> Ellipse | None:
    a, b, c, d, e = conic.tolist()
    determinant = 1 - a * a - b * b
    if determinant < 1 - _MAX_ELONGATION**2:
        return None
    x = ((1 + a) * c + b * d) / (2 * determinant)
    y = (b * c + (1 - a) * d) / (2 * determinant)
    level = e + (c * x + d * y) / 2
    if not _RADIUS_CHANGE[0] ** 2 < level < _RADIUS_CHANGE[1] ** 2:
        return None
    # The stretch is the inverse square root of [[1 - a, -b], [-b, 1 + a]] / level, in closed form.
    root, scale = math.sqrt(determinant), around.radius
    size = scale * math.sqrt(level / (2 + 2 * root)) / root
    return Ellipse(
        around.x + x * scale, around.y + y * scale, size * (1 + a + root), size * b, size * (1 - a + root)
    )
