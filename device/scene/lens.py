"""The scene camera's lens, measured from views of the markers."""

from collections.abc import Sequence

import cv2
import numpy as np

from device.markers import corners_cm
from device.scene.search import Corners
from device.settings import Lens
from store.types.arrays import Floats
from store.types.scene import Marker

MIN_VIEWS = 8
MAX_FOCAL_DOUBT = 0.01  # standard error, as a share
MAX_K1_DOUBT = 0.01
MAX_RESIDUAL_PX = 1.0
ONLY_FOCAL_AND_K1 = (
    cv2.CALIB_USE_INTRINSIC_GUESS
    | cv2.CALIB_FIX_PRINCIPAL_POINT
    | cv2.CALIB_FIX_ASPECT_RATIO
    | cv2.CALIB_ZERO_TANGENT_DIST
    | cv2.CALIB_FIX_K2
    | cv2.CALIB_FIX_K3
)


def intrinsics(lens: Lens, size: tuple[int, int]) -> tuple[Floats, Floats]:
    """OpenCV's camera matrix and distortion coefficients."""
    width, height = size
    focal_px = lens.focal_widths * width
    matrix = np.array([[focal_px, 0, (width - 1) / 2], [0, focal_px, (height - 1) / 2], [0, 0, 1]])
    return matrix, np.array([lens.k1, 0, 0, 0, 0])


def matched(markers: Sequence[Marker], corners: Corners) -> tuple[Floats, Floats]:
    """The corners of the markers seen: (n, 3) on the screen and (n, 2) in the picture."""
    seen = [marker for marker in markers if marker.id in corners]
    return np.vstack([corners_cm(each) for each in seen]), np.vstack([corners[each.id] for each in seen])


def measure_lens(
    markers: Sequence[Marker], views: Sequence[Corners], size: tuple[int, int], guess: Lens
) -> Lens | None:
    """None unless the views are varied enough to settle it: from the side, and off the picture's centre."""
    pairs = [matched(markers, view) for view in views if all(marker.id in view for marker in markers)]
    if len(pairs) < MIN_VIEWS:
        return None
    on_screen, in_picture = (
        [points.astype(np.float32) for points in side] for side in zip(*pairs, strict=True)
    )
    residual_px, matrix, distortion, _, _, doubts, _, _ = cv2.calibrateCameraExtended(
        on_screen, in_picture, size, *intrinsics(guess, size), flags=ONLY_FOCAL_AND_K1
    )
    focal_px, focal_doubt_px, k1_doubt = float(matrix[0, 0]), doubts.ravel()[:2].max(), doubts.ravel()[4]
    settled = 0 < focal_doubt_px < MAX_FOCAL_DOUBT * focal_px and k1_doubt < MAX_K1_DOUBT
    if not settled or residual_px > MAX_RESIDUAL_PX:
        return None
    return Lens(focal_px / size[0], float(distortion.ravel()[0]))
