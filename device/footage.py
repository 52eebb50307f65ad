"""Runs the pupil detector over a video, or over a folder of stills."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from device.capture.frames import open_video
from device.pupil.ellipse import Pupil
from device.pupil.search import find_pupil
from device.pupil.tracker import PupilTracker
from store.types.arrays import Image
from store.types.messages import Message, UserError, say

STILLS = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
MAX_SIDE_PX = 8192
MAX_STILL_MEGABYTES = 200
_COUNT_SLACK = 0.02  # some containers only estimate their number of frames

Warn = Callable[[Message], None]


@dataclass(frozen=True)
class Sighting:
    frame: int | str  # the index in a video, or the file name of a still
    pupil: Pupil | None
    detect_ms: float


def sightings(path: Path, warn: Warn) -> Iterator[Sighting]:
    """One for every frame, in order. Damage that leaves something to read is passed to `warn`."""
    cv2.setNumThreads(1)  # the pictures are too small to gain from more
    if path.is_dir():
        return _of_stills(_stills_in(path), warn)
    return _of_stills([path], warn) if path.suffix.lower() in STILLS else _of_video(path, warn)


def video_frames(path: Path, warn: Warn) -> Iterator[Image]:
    """In grey."""
    with path.open("rb") as file:
        video = open_video(file)
        try:
            if max(video.get(cv2.CAP_PROP_FRAME_WIDTH), video.get(cv2.CAP_PROP_FRAME_HEIGHT)) > MAX_SIDE_PX:
                raise UserError(
                    "{name} is over {limit} pixels a side; use a smaller copy.",
                    name=path.name,
                    limit=MAX_SIDE_PX,
                )
            promised, read = int(video.get(cv2.CAP_PROP_FRAME_COUNT)), 0
            while (frame := video.read()[1]) is not None:
                read += 1
                yield np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), np.uint8)
        finally:
            video.release()
    if not read:
        raise UserError(
            "{name} is damaged or is not a video; give a video or a folder of pictures.", name=path.name
        )
    if read + 1 < promised * (1 - _COUNT_SLACK):
        warn(
            say(
                "{name} is cut short: only {read} of its {promised} frames could be read.",
                name=path.name,
                read=read,
                promised=promised,
            )
        )


def read_still(path: Path) -> Image | None:
    """In 8-bit grey. None if it is damaged or too large."""
    if not 0 < path.stat().st_size <= MAX_STILL_MEGABYTES * 1e6:
        return None
    try:
        # Not imread, which cannot open every name on Windows.
        picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_ANYDEPTH)
    except cv2.error:
        return None
    if picture is None or max(picture.shape) > MAX_SIDE_PX:
        return None
    if picture.dtype != np.uint8:  # a 10 or 12-bit sensor fills only the bottom of a 16-bit file's range
        picture = cv2.normalize(picture, picture, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    return np.asarray(picture, np.uint8)


@contextmanager
def quiet_decoders() -> Iterator[None]:
    """FFmpeg, libjpeg and libpng write straight to the terminal, and no one setting stops them all."""
    terminal = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)


def _stills_in(folder: Path) -> list[Path]:
    # macOS leaves a hidden "._" twin beside each file on a memory stick.
    stills = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() in STILLS and not path.name.startswith(".") and path.is_file()
    ]
    if not stills:
        raise UserError(
            "{name} holds no pictures; give the folder that the JPEG or PNG files are in.", name=str(folder)
        )
    return sorted(stills, key=lambda path: path.name)


def _of_stills(paths: list[Path], warn: Warn) -> Iterator[Sighting]:
    if all(read_still(path) is None for path in paths):
        raise UserError(
            "No picture could be read: {name} is damaged or too large; copy it again or make it smaller.",
            name=paths[0].name,
        )
    unread = []
    for path in paths:
        grey = read_still(path)
        if grey is None:
            unread.append(path.name)
        yield Sighting(path.name, None, 0.0) if grey is None else _timed(path.name, find_pupil, grey)
    if unread:
        warn(
            say(
                "Pictures that are damaged or too large have empty rows: {count}, starting with {name}.",
                count=len(unread),
                name=unread[0],
            )
        )


def _of_video(path: Path, warn: Warn) -> Iterator[Sighting]:
    tracker = PupilTracker()
    return (_timed(index, tracker.track, grey) for index, grey in enumerate(video_frames(path, warn)))


def _timed(frame: int | str, detect: Callable[[Image], Pupil | None], grey: Image) -> Sighting:
    start_s = time.perf_counter()
    pupil = detect(grey)
    return Sighting(frame, pupil, 1000 * (time.perf_counter() - start_s))
