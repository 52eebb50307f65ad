"""The markers as a page to print at their true size."""

import numpy as np

from device.markers import PRINTED_TILE_CM, TILE_CELLS, layout, tile
from kiosk.reports.html import render
from store.types.screen import Screen


def marker_page() -> str:
    top_left, top_right, bottom_right, bottom_left = layout(Screen(), printed=True)
    places = (
        ("Top left", top_left),
        ("Top right", top_right),
        ("Bottom left", bottom_left),
        ("Bottom right", bottom_right),
    )
    tiles = [(place, np.argwhere(tile(marker.id) == 0).tolist()) for place, marker in places]
    return render("markers.html", tiles=tiles, tile_cm=PRINTED_TILE_CM, cells=TILE_CELLS)
