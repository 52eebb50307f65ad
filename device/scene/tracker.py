"""Finds markers: in the whole frame when it must, and otherwise only where they last were."""

from collections.abc import Collection

import cv2
import numpy as np

from device.markers import DICTIONARY
from store.types.arrays import Floats, Image

Corners = dict[int, Floats]  # (4, 2) pixels for each marker's id

REACH_PX = 16  # how far a marker may stray from its predicted place in one frame
FRAMES_BETWEEN_SEARCHES = 30  # while some markers are hidden
FRAMES_BETWEEN_BLIND_SEARCHES = 4  # while all are


def _detector(window_px: int | None = None) -> cv2.aruco.ArucoDetector:
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    if window_px:
        parameters.adaptiveThreshWinSizeMin = parameters.adaptiveThreshWinSizeMax = window_px
    return cv2.aruco.ArucoDetector(DICTIONARY, parameters)


_THOROUGH = _detector()
_QUICK = _detector(13)


def search(grey: Image) -> Corners:
    quads, ids, _ = _THOROUGH.detectMarkers(grey)
    return {
        int(id_): quad.reshape(4, 2).astype(float) for quad, id_ in zip(quads, np.ravel(ids), strict=False)
    }


class MarkerTracker:
    def __init__(self, ids: Collection[int]) -> None:
        self._ids = ids
        self._places: Corners = {}
        self._step = np.zeros(2)
        self._search_in = 0

    def track(self, grey: Image) -> Corners:
        found = _follow(grey, self._places, self._step) if self._places else {}
        self._search_in -= 1
        if len(found) < len(self._ids) and self._search_in <= 0:
            found |= {id_: quad for id_, quad in search(grey).items() if id_ in self._ids}
            self._search_in = FRAMES_BETWEEN_SEARCHES
        if not found:
            self._search_in = min(self._search_in, FRAMES_BETWEEN_BLIND_SEARCHES)
        steps = [quad[0] - self._places[id_][0] for id_, quad in found.items() if id_ in self._places]
        self._step = np.mean(steps, axis=0) if steps else np.zeros(2)
        self._places = {id_: quad + self._step for id_, quad in self._places.items()} | found
        return found


def _follow(grey: Image, places: Corners, step: Floats) -> Corners:
    quads = np.array(list(places.values())) + step
    side = int(np.ptp(quads, axis=1).max()) + 2 * REACH_PX
    origins = np.rint(quads.mean(axis=1) - (side - 1) / 2)
    tiles = [cv2.getRectSubPix(grey, (side, side), tuple(origin + (side - 1) / 2)) for origin in origins]
    seen, ids, _ = _QUICK.detectMarkers(np.vstack(tiles))
    found = {}
    for quad, id_ in zip(seen, np.ravel(ids), strict=False):
        tile = int(quad[0, 0, 1] // side)
        if id_ in places:
            found[int(id_)] = quad[0] + origins[tile] - (0, tile * side)
    return found
