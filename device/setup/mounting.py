"""Works out which camera is which, and which way up, from someone wearing the headset."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from device.capture.frames import Frame, Port
from device.capture.roles import signature
from device.pupil.tracker import PupilTracker
from device.scene.search import search
from device.scene.viewpoint import turns_from_down
from device.settings import Mount, Role
from device.setup.survey import Survey, Ticks
from store.types.arrays import Floats
from store.types.messages import UserError

MIN_SEEN_SHARE = 0.5
MIN_TRAVEL_WIDTHS = 0.02  # of a pupil, between the screen's top and its bottom
MAX_LIKENESS = 0.7  # of the two eye pictures, beyond which a swap could go unnoticed


class Look(NamedTuple):
    """What a camera showed while its pupil stayed in view."""

    centre: Floats  # in shares of the picture's width
    signature: Floats


def find_scene(survey: Survey, ticks: Ticks) -> Port:
    survey.watch(ticks, lambda port, frame: None)
    markers = {
        port: len(search(each.picture)) for port, each in survey.streams.items() if each.picture is not None
    }
    if max(markers.values(), default=0) < 2:
        raise UserError("No camera saw the corner squares, so face the screen and check again.")
    return max(markers, key=markers.__getitem__)


def find_looks(survey: Survey, ticks: Ticks, ports: Collection[Port]) -> dict[Port, Look]:
    """For the cameras that saw a pupil most of the time."""
    trackers = {port: PupilTracker() for port in ports}

    def look(port: Port, frame: Frame) -> Look | None:
        pupil = trackers[port].track(frame.data) if port in trackers else None
        if pupil is None or not pupil.usable:
            return None
        return Look(np.array([pupil.x_px, pupil.y_px]) / frame.data.shape[1], signature(frame.data, pupil))

    looks = {}
    for port, frames in survey.watch(ticks, look).items():
        seen = [each for each in frames if each]
        if len(seen) > MIN_SEEN_SHARE * len(frames):
            looks[port] = Look(*(np.median(part, axis=0) for part in zip(*seen, strict=True)))
    return looks


def find_mounts(
    scene: Port, up: dict[Port, Look], down: dict[Port, Look], left_shut: dict[Port, Look]
) -> dict[Role, Mount]:
    """Moving with the target also tells an eye camera from a laptop's own, which may see some dark spot."""
    travels = {port: down[port].centre - up[port].centre for port in up.keys() & down.keys()}
    eyes = [port for port, travel in travels.items() if np.linalg.norm(travel) > MIN_TRAVEL_WIDTHS]
    if len(eyes) != 2:
        raise UserError("Two eyes were not seen to follow the dot, so aim the eye cameras and check again.")
    left, right = left_and_right(eyes, left_shut)

    def mount(port: Port) -> Mount:
        usual = (up[port].signature + down[port].signature) / 2
        return Mount(*port, turns_from_down(travels[port]), tuple(usual.round(4).tolist()))

    return {Role.LEFT: mount(left), Role.RIGHT: mount(right), Role.SCENE: Mount(*scene)}


def left_and_right(eyes: Collection[Port], left_shut: Collection[Port]) -> tuple[Port, Port]:
    """Of the cameras that saw a pupil, the left is the one that lost it."""
    lost, kept = (
        [port for port in eyes if port not in left_shut],
        [port for port in eyes if port in left_shut],
    )
    if len(lost) != 1 or len(kept) != 1:
        raise UserError(
            "The left eye could not be told from the right; aim both eye cameras and check again."
        )
    return lost[0], kept[0]


def swap_would_show(mounts: dict[Role, Mount]) -> bool:
    """In the pictures at once, or else in which way up they prove to be at calibration."""
    left, right = mounts[Role.LEFT], mounts[Role.RIGHT]
    likeness = np.corrcoef(left.signature, right.signature)[0, 1]
    return bool(likeness <= MAX_LIKENESS) or left.quarter_turns != right.quarter_turns
