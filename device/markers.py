"""Which markers there are, and where."""

import cv2
import numpy as np

from store.types.arrays import Floats, Image
from store.types.scene import Marker
from store.types.screen import Screen

DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250)
CELLS = 6  # across a marker, with its black border
TILE_CELLS = CELLS + 2  # with the white margin too
CLOCKWISE = ((-1, 1), (1, 1), (1, -1), (-1, -1))  # from the top left; a marker's id is its place here
PRINTED_TILE_CM = 4.0


def tile(number: int) -> Image:
    """A marker's cells with its white margin."""
    return np.pad(np.asarray(DICTIONARY.generateImageMarker(number, CELLS), np.uint8), 1, constant_values=255)


def layout(screen: Screen, printed: bool = False) -> tuple[Marker, ...]:
    """A marker in each corner of the picture; or, if printed, just outside it to the left and right."""
    tile_cm = PRINTED_TILE_CM if printed else screen.marker_corner_cm
    x_cm = (screen.width_cm + (tile_cm if printed else -tile_cm)) / 2
    y_cm = (screen.height_cm - tile_cm) / 2
    return tuple(
        Marker(
            number,
            tile(number)[1:-1, 1:-1],
            across * x_cm,
            up * y_cm,
            tile_cm * CELLS / TILE_CELLS,
        )
        for number, (across, up) in enumerate(CLOCKWISE)
    )


def corners_cm(marker: Marker) -> Floats:
    """(4, 3) points on the screen's plane, in the order in which the detector gives them."""
    flat = np.array(CLOCKWISE) * marker.size_cm / 2 + (marker.x_cm, marker.y_cm)
    return np.column_stack([flat, np.zeros(4)])
