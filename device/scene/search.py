"""Finds markers by decoding them, which needs no earlier frame and is slow."""

import cv2
import numpy as np

from device.markers import DICTIONARY
from store.types.arrays import Floats, Image

Corners = dict[int, Floats]  # (4, 2) pixels for each marker's id

DETECTOR = cv2.aruco.ArucoDetector(DICTIONARY)
TINY_PX = 16  # markers smaller than this decode by luck unless they are enlarged
NEIGHBOURHOOD_PX = 100


def search(grey: Image) -> Corners:
    found = _decode(grey)
    if tiny := [quad for quad in found.values() if np.ptp(quad, axis=0).max() < TINY_PX]:
        return search_near(grey, np.vstack(tiny), NEIGHBOURHOOD_PX, zoom=3) | found
    return found


def search_near(grey: Image, points: Floats, reach_px: int, zoom: int = 1) -> Corners:
    left, top = np.maximum(points.min(axis=0) - reach_px, 0).astype(int)
    right, bottom = np.maximum(points.max(axis=0) + reach_px, 0).astype(int)
    area = grey[top:bottom, left:right]
    if not area.size:
        return {}
    enlarged = np.asarray(cv2.resize(area, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC), np.uint8)
    return {id_: (quad + 0.5) / zoom - 0.5 + (left, top) for id_, quad in _decode(enlarged).items()}


def _decode(grey: Image) -> Corners:
    quads, ids, _ = DETECTOR.detectMarkers(grey)
    return {int(id_): quad[0].astype(float) for quad, id_ in zip(quads, np.ravel(ids), strict=False)}
