"""Keeps three cameras open and in their right roles, and turns their frames into readings.

It reads no clock and never waits, so the same code runs in real and in virtual time.
"""

import math

import numpy as np

from device.capture import roles
from device.capture.cameras import port_of
from device.capture.frames import Frame, Hub, Mode, Port, shrink
from device.capture.readings import EyeReading, Glance, Reading, SceneReading
from device.capture.stream import Stream
from device.markers import CLOCKWISE
from device.pupil.tracker import PupilTracker
from device.scene.tracker import MarkerTracker
from device.settings import EYE_ROLES, Hardware, HeadsetSettings, Role
from store.types.messages import Message, say
from store.types.recording import Eye

SCENE_RATE_HZ = 30.0
GLANCE_EVERY_S = 0.1
REVIEW_EVERY_S = 0.4
PICTURE_WIDTH_PX = 96
# Reviews in a row that must agree, by the number of eyes in view. One may be covered or blind.
REVIEWS_TO_CONFIRM = {0: math.inf, 1: 6, 2: 3}
SIGNATURE_RENEWAL = 0.2

UNPLUGGED = say("A camera is unplugged. Push in the headset's cables.")
STALLED = say("A camera has stopped sending pictures. Plug the headset into another USB port.")
UNCONFIRMED = say("The cameras are back. Put the headset on, so that they can be told apart.")


def mode_of(role: Role, settings: HeadsetSettings) -> Mode:
    if role is Role.SCENE:
        return Mode(settings.scene_size, SCENE_RATE_HZ)
    return Mode(settings.eye_size, settings.eye_rate_hz)


class Capture:
    def __init__(self, hub: Hub, settings: HeadsetSettings, hardware: Hardware) -> None:
        self._hub, self._settings = hub, settings
        mounts = hardware.mounts
        self._last_ports = {role: Port(mount.address, mount.model) for role, mount in mounts.items()}
        self._last_ports |= {role: port_of(source) for role, source in settings.sources.items()}
        self._turns = {role: mount.quarter_turns for role, mount in mounts.items()}
        self._signatures = {
            role: np.array(mount.signature) for role, mount in mounts.items() if mount.signature
        }
        self.streams: dict[Role, Stream] = {}
        self._pupils = {role: PupilTracker() for role in EYE_ROLES}
        self._pupil_seen = dict.fromkeys(EYE_ROLES, False)
        self._markers = MarkerTracker(range(len(CLOCKWISE)))
        self._confirmed = False
        self._agreeing_reviews = 0
        self._fault: Message | None = None
        self._glance_due_s = self._review_due_s = -math.inf

    def step(self, now_s: float) -> list[Reading]:
        readings: list[Reading] = []
        for role, stream in list(self.streams.items()):
            readings += [self._read(role, frame) for frame in stream.take(now_s)]
            if stream.stalled(now_s):
                self.streams.pop(role).camera.close()
                self._fault, self._confirmed, self._agreeing_reviews = STALLED, False, 0
                self._review_due_s = now_s
        if now_s >= self._review_due_s:
            self._review_due_s = now_s + REVIEW_EVERY_S
            self._review(now_s)
        if now_s >= self._glance_due_s:
            self._glance_due_s = now_s + GLANCE_EVERY_S
            readings.append(self._glance())
        return readings

    def _read(self, role: Role, frame: Frame) -> Reading:
        if role is Role.SCENE:
            height, width = frame.data.shape
            return SceneReading(frame.time_s, (width, height), self._markers.track(frame.data))
        upright = np.ascontiguousarray(np.rot90(frame.data, self._turns.get(role, 0)))
        pupil = self._pupils[role].track(upright)
        self._pupil_seen[role] = pupil is not None and pupil.usable
        if pupil is None or not pupil.usable:
            return EyeReading(Eye(role), frame.time_s, *[math.nan] * 4)
        lengths_px = (pupil.x_px, pupil.y_px, pupil.major_px, pupil.minor_px)
        return EyeReading(Eye(role), frame.time_s, *(length / upright.shape[1] for length in lengths_px))

    def _glance(self) -> Glance:
        pictures = {
            role: np.rot90(shrink(stream.picture, PICTURE_WIDTH_PX), self._turns.get(role, 0))
            for role, stream in self.streams.items()
            if stream.picture is not None
        }
        return Glance(pictures, self._fault)

    def _review(self, now_s: float) -> None:
        if len(self.streams) < len(Role):
            self._connect(now_s)
        pictures = {
            role: stream.picture for role, stream in self.streams.items() if stream.picture is not None
        }
        if len(pictures) < len(Role):
            return
        if not self._confirmed:
            self._confirm({role: roles.read_signs(picture) for role, picture in pictures.items()}, now_s)
            return
        # By the time a cable is pulled, the signatures are those of the very eyes in the headset.
        for role in filter(self._pupil_seen.get, EYE_ROLES):
            new = roles.signature(pictures[role])
            self._signatures[role] = new + (1 - SIGNATURE_RENEWAL) * (self._signatures.get(role, new) - new)

    def _connect(self, now_s: float) -> None:
        """Give each empty role its old port if that is free, or else any. The pictures will settle it."""
        in_use = [stream.port for stream in self.streams.values()]
        free = [port for port in self._hub.ports() if port not in in_use]
        empty = [role for role in Role if role not in self.streams]
        for role in sorted(empty, key=lambda role: self._last_ports.get(role) not in free):
            if not free:
                self._fault = UNPLUGGED
                return
            port = self._last_ports[role] if self._last_ports.get(role) in free else free[0]
            free.remove(port)
            self._open(role, port, now_s)

    def _confirm(self, signs: dict[Role, roles.Signs], now_s: float) -> None:
        holders = roles.assign(signs, self._signatures)
        if any(role is not holder for role, holder in holders.items()):
            self._agreeing_reviews = 0
            self.streams = {role: self.streams[holder] for role, holder in holders.items()}
            for role, stream in self.streams.items():
                self._last_ports[role] = stream.port
            for role in [role for role in Role if self.streams[role].mode != mode_of(role, self._settings)]:
                self.streams.pop(role).camera.close()  # the next review opens it in its proper mode
            return
        eyes_seen = sum(signs[role].pupil for role in EYE_ROLES)
        self._agreeing_reviews = self._agreeing_reviews + 1 if eyes_seen else 0
        self._confirmed = self._agreeing_reviews >= REVIEWS_TO_CONFIRM[eyes_seen]
        if self._fault:
            self._fault = None if self._confirmed else UNCONFIRMED

    def _open(self, role: Role, port: Port, now_s: float) -> None:
        self._last_ports[role] = port
        self.streams[role] = Stream(self._hub, port, mode_of(role, self._settings), now_s)
