"""Follows the pupil from frame to frame."""

from device.pupil.blobs import dark_blobs_of_size
from device.pupil.ellipse import USABLE_CONFIDENCE, Pupil
from device.pupil.exposure import measure_exposure
from device.pupil.outline import Outline, capture, refine
from device.pupil.search import search
from store.types.arrays import Image

_PATIENCE = 10.0


class PupilTracker:
    def __init__(self) -> None:
        self._shape: tuple[int, ...] = ()
        self._last: Outline | None = None
        self._lost = True
        self._doubt = 0.0

    def track(self, grey: Image) -> Pupil | None:
        if grey.shape != self._shape:
            self._shape, self._last, self._doubt = grey.shape, None, _PATIENCE
        outline = None
        if self._last:
            if not self._lost:
                outline = refine(grey, self._last.ellipse, self._exposure)
            if not outline or outline.confidence < max(USABLE_CONFIDENCE, 0.75 * self._last.confidence):
                for blob in dark_blobs_of_size(grey, self._last.ellipse.radius)[:1]:
                    other = capture(grey, blob.circle, self._exposure)
                    if other and (not outline or other.confidence > outline.confidence):
                        outline = other
        self._doubt += max((1 - (outline.confidence if outline else 0)) ** 2, 0.03)
        if self._doubt >= _PATIENCE or not self._last:
            self._doubt = 0
            self._exposure = measure_exposure(grey)
            other = search(grey, self._exposure)
            if other and (not outline or other.confidence > outline.confidence):
                outline = other
        self._lost = not outline or outline.confidence < USABLE_CONFIDENCE
        if not self._lost:
            self._last = outline
        return outline.pupil if outline else None
