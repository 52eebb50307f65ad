"""One open camera, and how well it is delivering."""

import math
from collections import deque

from device.capture.frames import Frame, Hub, Mode, Port, to_grey
from store.types.arrays import Image

STARTING_S = 5.0
STALL_S = 0.5
RATE_FRAMES = 120


class Stream:
    def __init__(self, hub: Hub, port: Port, mode: Mode, now_s: float) -> None:
        self.port, self.mode = port, mode
        self.camera = hub.open(port, mode)
        self.picture: Image | None = None  # the newest
        self.backwards_frames = 0
        self._stamps_s: deque[float] = deque(maxlen=RATE_FRAMES)
        self._due_s = now_s + STARTING_S

    def take(self, now_s: float) -> list[Frame]:
        """New frames in grey, without the damaged ones and those whose time does not rise."""
        frames = []
        for time_s, data in self.camera.frames():
            if time_s <= (self._stamps_s[-1] if self._stamps_s else -math.inf):
                self.backwards_frames += 1
            elif (grey := to_grey(data)) is not None:
                frames.append(Frame(time_s, grey))
                self._stamps_s.append(time_s)
                self.picture, self._due_s = grey, now_s + STALL_S
        return frames

    def stalled(self, now_s: float) -> bool:
        return now_s > self._due_s

    @property
    def rate_hz(self) -> float:
        stamps_s = self._stamps_s
        return (len(stamps_s) - 1) / (stamps_s[-1] - stamps_s[0]) if len(stamps_s) > 1 else 0.0
