"""Real cameras and video files, through OpenCV."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from device.capture.frames import Frame, Mode, Port, open_video

BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
MJPG = "MJPG"
VIDEO_FILE = "video file"
NUMBERED = "numbered camera"
BACKLOG_FRAMES = 120
FILE_RATES_HZ = (10, 240)  # a file may state any rate, or none


def port_of(source: int | str) -> Port:
    return Port(str(source), NUMBERED if isinstance(source, int) else VIDEO_FILE)


def ask_permission() -> None:
    """macOS puts its question about using the cameras only if one is opened on the main thread."""
    if BACKEND == cv2.CAP_AVFOUNDATION:
        cv2.VideoCapture(0, BACKEND).release()


class ThreadedCamera:
    """A thread that only waits for frames and stamps them, so that slow work never delays a stamp."""

    def __init__(self, source: int | str, mode: Mode, arrived: Callable[[], object]) -> None:
        self.format = ""
        self._arrived = arrived
        self._backlog: deque[Frame] = deque(maxlen=BACKLOG_FRAMES)
        self._closed = threading.Event()
        target, arguments = (
            (self._film, (source, mode)) if isinstance(source, int) else (self._play, (source,))
        )
        threading.Thread(target=target, args=arguments, daemon=True).start()

    def frames(self) -> list[Frame]:
        return [self._backlog.popleft() for _ in range(len(self._backlog))]

    def close(self) -> None:
        """Does not wait: the thread may be stuck inside a driver."""
        self._closed.set()

    def _film(self, index: int, mode: Mode) -> None:
        video = cv2.VideoCapture(index, BACKEND)
        mjpg = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*MJPG))
        size = zip((cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT), mode.size, strict=True)
        # V4L2 wants the format before the size, and DirectShow after it.
        for name, value in (mjpg, *size, (cv2.CAP_PROP_FPS, mode.rate_hz), mjpg):
            video.set(name, value)
        self.format = _format(video)
        if self.format == MJPG and BACKEND == cv2.CAP_V4L2:
            video.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # decoding straight to grey halves the cost
        while not self._closed.is_set() and self._deliver(video):
            pass
        video.release()

    def _play(self, path: str) -> None:
        """At the file's own rate, and round again at its end or where it is damaged."""
        while not self._closed.is_set():
            with Path(path).open("rb") as file:
                video = open_video(file)
                self.format = _format(video)
                if self.format == MJPG:
                    video.set(cv2.CAP_PROP_FORMAT, -1)
                start_s, rate_hz = time.perf_counter(), np.clip(video.get(cv2.CAP_PROP_FPS), *FILE_RATES_HZ)
                for number in count():
                    due_in_s = start_s + number / rate_hz - time.perf_counter()
                    if self._closed.wait(max(due_in_s, 0)) or not self._deliver(video):
                        break
                video.release()
            if number == 0:
                return

    def _deliver(self, video: cv2.VideoCapture) -> bool:
        if not video.grab():
            return False
        time_s = time.perf_counter()  # the driver's own times may be nominal, or run backwards
        decoded, data = video.retrieve()
        if decoded:
            self._backlog.append(Frame(time_s, np.asarray(data, np.uint8)))
            self._arrived()
        return True


class OpenCvHub:
    """The named sources, and the plugged-in cameras of these models (or of any, given None)."""

    def __init__(self, sources: Collection[int | str], models: Collection[str] | None) -> None:
        self._arrived = threading.Event()
        self._named = {port_of(source): source for source in sources}
        self._models = models
        self._sources: dict[Port, int | str] = {}

    def ports(self) -> list[Port]:
        plugged = {
            Port(each.path or str(each.index), each.name): each.index for each in enumerate_cameras(BACKEND)
        }
        self._sources = {
            port: source
            for port, source in self._named.items()
            if (source in plugged.values() if isinstance(source, int) else Path(source).is_file())
        } | {
            port: index
            for port, index in plugged.items()
            if (self._models is None or port.model in self._models) and index not in self._named.values()
        }
        return list(self._sources)

    def open(self, port: Port, mode: Mode) -> ThreadedCamera:
        return ThreadedCamera(self._sources[port], mode, self._arrived.set)

    def wait(self, longest_s: float) -> None:
        """Until any camera has a new frame."""
        self._arrived.wait(longest_s)
        self._arrived.clear()


def _format(video: cv2.VideoCapture) -> str:
    code = (int(video.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little")
    return code.decode("ascii") if code.isalnum() else ""
