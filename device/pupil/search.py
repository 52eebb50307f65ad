"""Finds the pupil in a frame, knowing nothing of earlier frames."""

import cv2
import numpy as np

from device.pupil.ellipse import Pupil
from store.types.arrays import Image


def find_pupil(grey: Image) -> Pupil | None:
    smooth = cv2.GaussianBlur(grey, (5, 5), 0)
    darkest = cv2.minMaxLoc(cv2.blur(smooth, (7, 7)))[0]
    dark = (smooth < darkest + 18).astype(np.uint8)
    found = []
    for contour in cv2.findContours(dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) >= 20:
            (x, y), (minor, major), angle = cv2.fitEllipse(contour)
            fill = cv2.contourArea(contour) / (np.pi * minor * major / 4)
            if minor > 0.45 * major:
                found.append(Pupil(x, y, major, minor, (angle + 90) % 180, max(0, 1 - 8 * abs(1 - fill))))
    return max(found, key=lambda pupil: pupil.confidence, default=None)
