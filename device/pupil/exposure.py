"""What is worth knowing about a whole frame before looking at any part of it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from store.types.arrays import Image

_PROBES = 32  # a side
_PATCH_PX = 48
_GRAINY = 3.0  # grey levels by which a median filter changes the average pixel


@dataclass(frozen=True, slots=True)
class Exposure:
    side_px: float  # of a square with the frame's area
    noise: float  # grey levels; close to the standard deviation of white noise
    spread: float  # the standard deviation of the grey levels, and never 0
    grainy: bool

    def cleaned(self, grey: Image) -> Image:
        """Averaging copes with ordinary noise, but only a median removes hot and dead pixels."""
        return np.asarray(cv2.medianBlur(grey, 3), np.uint8) if self.grainy else grey


def measure_exposure(grey: Image) -> Exposure:
    side_px = math.sqrt(grey.size)
    # Not next neighbours: compression and scaling make those share their noise.
    gap, stride = max(2, round(side_px / 200)), math.ceil(side_px / _PROBES)
    here, beside = grey[:-gap:stride, :-gap:stride], grey[gap::stride, gap::stride]
    differences = np.sort(cv2.absdiff(here, beside), axis=None, kind="stable")
    spread = cv2.meanStdDev(here)[1].item() + 1
    top, left = (max(side - _PATCH_PX, 0) // 2 for side in grey.shape)
    patch = grey[top : top + _PATCH_PX, left : left + _PATCH_PX]
    grain = cv2.norm(patch, cv2.medianBlur(patch, 3), cv2.NORM_L1) / patch.size
    noise = float(differences[differences.size // 2]) + 0.5
    return Exposure(side_px, noise, spread, grain > _GRAINY)
