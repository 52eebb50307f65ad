"""What is worth knowing about a whole frame before looking at any part of it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from store.types.arrays import Image

_PROBES = 32  # a side


@dataclass(frozen=True, slots=True)
class Exposure:
    side_px: float  # of a square with the frame's area
    noise: float  # grey levels; close to the standard deviation of white noise
    spread: float  # the standard deviation of the grey levels


def measure_exposure(grey: Image) -> Exposure:
    side_px = math.sqrt(grey.size)
    # Not next neighbours: compression and scaling make those share their noise.
    gap, stride = max(2, round(side_px / 200)), math.ceil(side_px / _PROBES)
    here, beside = grey[:-gap:stride, :-gap:stride], grey[gap::stride, gap::stride]
    differences = np.sort(cv2.absdiff(here, beside), axis=None, kind="stable")
    return Exposure(side_px, float(differences[differences.size // 2]) + 0.5, cv2.meanStdDev(here)[1].item())
