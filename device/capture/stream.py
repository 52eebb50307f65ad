"""One open camera, and whether it is delivering."""

import math

from device.capture.frames import Frame, Hub, Mode, Port, to_grey
from device.pupil.tracker import PupilTracker
from store.types.arrays import Image

STARTING_S = 5.0
STALL_S = 0.5


class Stream:
    def __init__(self, hub: Hub, port: Port, mode: Mode, now_s: float) -> None:
        self.port, self.mode = port, mode
        self.camera = hub.open(port, mode)
        self.picture: Image | None = None  # the newest
        self.pupil_tracker = PupilTracker()  # what it remembers belongs to the camera, whatever its role
        self.backwards_frames = 0
        self._newest_s = -math.inf
        self._due_s = now_s + STARTING_S

    def take(self, now_s: float) -> list[Frame]:
        """New frames in grey, without the damaged ones and those whose time does not rise."""
        frames = []
        for time_s, data in self.camera.frames():
            if time_s <= self._newest_s:
                self.backwards_frames += 1
            elif (grey := to_grey(data)) is not None:
                frames.append(Frame(time_s, grey))
                self.picture, self._newest_s, self._due_s = grey, time_s, now_s + STALL_S
        return frames

    def stalled(self, now_s: float) -> bool:
        return now_s > self._due_s
