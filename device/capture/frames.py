"""What a source of frames looks like, whether it is a camera, a video file or a simulation."""

from typing import BinaryIO, NamedTuple, Protocol, cast

import cv2
import numpy as np

from store.types.arrays import Image


class Frame(NamedTuple):
    time_s: float
    data: Image  # grey, BGR, or a JPEG's bytes in one row


class Port(NamedTuple):
    address: str  # identical cameras differ in nothing else, and may exchange it when plugged in again
    model: str


class Mode(NamedTuple):
    """What is asked of a camera. What it delivers is measured."""

    size: tuple[int, int]
    rate_hz: float


class Camera(Protocol):
    format: str

    def frames(self) -> list[Frame]:
        """Those that have come since the last call. Never waits."""

    def close(self) -> None: ...


class Hub(Protocol):
    def ports(self) -> list[Port]:
        """What is plugged in now."""

    def open(self, port: Port, mode: Mode) -> Camera:
        """Never waits or fails: a camera that will not open gives no frames."""


def open_video(file: BinaryIO) -> cv2.VideoCapture:
    """From an open file, since OpenCV crashes on some names and takes others for patterns or addresses."""
    return cv2.VideoCapture(cast(cv2.IStreamReader, file), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])


def to_grey(data: Image) -> Image | None:
    """None for a damaged JPEG."""
    if data.shape[0] == 1:
        grey = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)
        return None if grey is None else np.asarray(grey, np.uint8)
    return np.asarray(cv2.cvtColor(data, cv2.COLOR_BGR2GRAY), np.uint8) if data.ndim == 3 else data


def shrink(grey: Image, width_px: int) -> Image:
    height, width = grey.shape
    size = (width_px, max(1, round(width_px * height / width)))
    stride = max(1, width // (2 * width_px))  # averaging every pixel of a large frame costs milliseconds
    return np.asarray(cv2.resize(grey[::stride, ::stride], size, interpolation=cv2.INTER_AREA), np.uint8)
