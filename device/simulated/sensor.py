"""What the rendered cameras share."""

import cv2
import numpy as np

from store.types.arrays import Image

BANK_SLACK_PX = 64


class Noise:
    """Sensor noise, cut from one bank at a new place for each frame, since drawing it afresh is slow."""

    def __init__(self, rng: np.random.Generator, shape: tuple[int, int], grey_levels: float) -> None:
        self._rng = rng
        self._bank = np.rint(rng.normal(0, grey_levels, np.add(shape, BANK_SLACK_PX))).astype(np.int8)

    def added_to(self, picture: Image) -> Image:
        top, left = self._rng.integers(BANK_SLACK_PX, size=2)
        height, width = picture.shape
        noisy = cv2.add(picture, self._bank[top : top + height, left : left + width], dtype=cv2.CV_8U)
        return np.asarray(noisy, np.uint8)
