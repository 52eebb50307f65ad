"""Fits an ellipse to edges of which half may belong to something else."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from device.pupil.edges import Edges
from device.pupil.ellipse import Ellipse
from device.pupil.rays import ANGLES, COUNT, Singles
from store.types.arrays import Floats, Mask

# Any small change to an ellipse moves its outline by a sum of these.
WAVES = np.array([np.ones(COUNT), np.cos(ANGLES), np.sin(ANGLES), np.cos(2 * ANGLES), np.sin(2 * ANGLES)])

_MIN_EDGES = 10
_MAX_ELONGATION = 0.8  # (major² - minor²) / (major² + minor²); this is an axis ratio of one to three
_SHRINKING, _GROWING = 0.2, 2.2  # beyond these, a fit lies outside the rays that it came from
_STIFFNESS = np.diag([0, 0, 0, 0.05, 0.05])  # keeps the shape through a short arc from running wild
# The shape is drawn to a circle with the weight of about one edge, which matters only when much is hidden.
_ROUNDNESS = np.diag([1.2, 1.2, 0, 0, 0])


def harmonic_fit(weights: NDArray[Any]) -> Floats:
    """The matrix that turns the edges' small departures from an ellipse into amounts of the `WAVES`."""
    weighted = WAVES * weights
    return np.asarray(np.linalg.solve(weighted @ WAVES.T + _STIFFNESS, weighted), np.float64)


def _arcs() -> list[Mask]:
    """Choices of rays, so that wherever a lid, lashes or a glint lie, one choice avoids them."""
    rays = np.arange(COUNT)
    shapes = [(COUNT, 18), (COUNT, 26), (COUNT, 36), (COUNT // 2, 12), (COUNT // 3, 5)]
    partial = [(rays - start) % period < length for period, length in shapes for start in range(0, period, 4)]
    return [rays >= 0, *partial]


# That fit is linear, so one product with this stack gives every edge's misfit under every choice of rays.
_MISFITS = np.vstack([WAVES.T @ harmonic_fit(arc) - np.eye(COUNT) for arc in _arcs()]).astype(np.float32)


def closeness(misfit: Singles, tolerance: float) -> Singles:
    """1 for no misfit, falling to 0 at the tolerance."""
    close: Singles = np.maximum(1 - misfit * misfit * tolerance**-2, 0)
    return close


def fit_ellipse(edges: Edges, around: Ellipse, tolerance: float) -> tuple[Ellipse, Singles] | None:
    """The ellipse, and each edge's distance from it in radii. `around` is what the rays were cast from."""
    agreement = closeness((_MISFITS @ np.log(edges.radius)).reshape(-1, COUNT), tolerance) ** 2
    votes = agreement @ edges.trust
    winner = votes.argmax()
    if votes[winner] < _MIN_EDGES:
        return None

    x, y = around.affine[:, :2] @ WAVES[1:3] * (edges.radius / around.radius)
    xx, yy = x * x, y * y
    terms = np.array((xx - yy, 2 * x * y, x, y, WAVES[0], xx + yy))
    _, misfit = _conic(terms, agreement[winner] * edges.trust)
    conic, misfit = _conic(terms, closeness(misfit, tolerance) ** 2 * edges.trust)
    ellipse = _ellipse_of(conic, around)
    return (ellipse, misfit) if ellipse else None


def _conic(terms: Floats, weights: Singles) -> tuple[Floats, Singles]:
    """Weighted least squares for x² + y² = a(x² - y²) + 2bxy + cx + dy + e. All zeros if it has no answer."""
    moments = (terms[:5] * weights) @ terms.T
    _, solution = cv2.solve(moments[:, :5] + _ROUNDNESS, moments[:, 5:], flags=cv2.DECOMP_CHOLESKY)
    conic = np.asarray(solution[:, 0], np.float64)
    return conic, (terms[5] - conic @ terms[:5]) / 2


def _ellipse_of(conic: Floats, around: Ellipse) -> Ellipse | None:
    a, b, c, d, e = conic.tolist()
    determinant = 1 - a * a - b * b
    if determinant < 1 - _MAX_ELONGATION**2:
        return None
    x = ((1 + a) * c + b * d) / (2 * determinant)
    y = (b * c + (1 - a) * d) / (2 * determinant)
    level = e + (c * x + d * y) / 2
    if not _SHRINKING**2 < level < _GROWING**2:
        return None
    scale = around.radius
    square = scale**2 * level / determinant
    return Ellipse.from_squares(
        around.x + x * scale, around.y + y * scale, square * (1 + a), square * b, square * (1 - a)
    )
