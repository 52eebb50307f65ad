"""Follows the pupil from frame to frame."""

from device.pupil.ellipse import Pupil
from device.pupil.search import find_pupil
from store.types.arrays import Image


class PupilTracker:
    def track(self, grey: Image) -> Pupil | None:
        return find_pupil(grey)
