"""Where the screen is, from the headset.

A homography here takes (x_cm, y_cm, 1) on the screen to centimetres in the upright scene camera's
axes: right, down and forward. A direction is the right and down parts of a unit vector in those axes.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from device.scene.lens import intrinsics, matched
from device.scene.search import Corners
from device.settings import Lens
from store.types.arrays import Floats
from store.types.recording import Eye
from store.types.scene import Marker

# From a scene camera on the brow. Aiming from the eye keeps parallax out when the head leans in.
EYES_CM = {
    Eye.LEFT: np.array([-2.9, 2.5, -3.0]),
    Eye.RIGHT: np.array([2.9, 2.5, -3.0]),
    Eye.BOTH: np.array([0.0, 2.5, -3.0]),
}
MIN_MARKERS = 2
MAX_RESIDUAL_WIDTHS = 0.004  # more means a marker out of place, or a reflection taken for one


def locate(markers: Sequence[Marker], corners: Corners, lens: Lens, size: tuple[int, int]) -> Floats | None:
    """The homography, from a rigid pose: six unknowns hold up with hidden markers where eight do not."""
    if len(corners) < MIN_MARKERS:
        return None
    on_screen, in_picture = matched(markers, corners)
    camera = intrinsics(lens, size)
    _, turn, shift = cv2.solvePnP(on_screen, in_picture, *camera, flags=cv2.SOLVEPNP_SQPNP)
    turn, shift = cv2.solvePnPRefineVVS(on_screen, in_picture, *camera, turn, shift)
    residuals = cv2.projectPoints(on_screen, turn, shift, *camera)[0].reshape(-1, 2) - in_picture
    if not np.sqrt(np.mean(residuals**2)) < MAX_RESIDUAL_WIDTHS * size[0]:
        return None
    homography = np.column_stack([cv2.Rodrigues(turn)[0][:, :2], shift])
    angle = turns_from_down(-homography[:2, 1]) * np.pi / 2
    cos, sin = np.cos(angle), np.sin(angle)
    upright: Floats = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ homography
    return upright


def turns_from_down(down: Floats) -> int:
    """The anticlockwise quarter turns that bring a picture upright, given which way is down in it."""
    return round(float(np.arctan2(-down[0], down[1])) / (np.pi / 2)) % 4


def from_eye(homographies: Floats, eye: Eye) -> Floats:
    moved = homographies.copy()
    moved[..., 2] -= EYES_CM[eye]
    return moved


def distance_cm(homography: Floats) -> float:
    """From between the eyes to the screen's centre."""
    return float(np.linalg.norm(from_eye(homography, Eye.BOTH)[:, 2]))


def to_directions(points_cm: Floats, homographies: Floats) -> Floats:
    """(n, 2) and (n, 3, 3) to (n, 2)."""
    rays = np.einsum("nij,nj->ni", homographies[:, :, :2], points_cm) + homographies[:, :, 2]
    directions: Floats = rays[:, :2] / np.linalg.norm(rays, axis=1, keepdims=True)
    return directions


def to_screen_cm(directions: Floats, homographies: Floats) -> Floats:
    """The inverse of `to_directions`. NaN for a ray that misses the screen's plane."""
    with np.errstate(invalid="ignore"):
        forward = np.sqrt(1 - np.sum(directions**2, axis=1))
        hits = np.linalg.solve(homographies, np.column_stack([directions, forward])[..., None])[..., 0]
    points_cm: Floats = hits[:, :2] / np.where(hits[:, 2:] > 0, hits[:, 2:], np.nan)
    return points_cm
