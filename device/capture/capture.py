"""Keeps three cameras open and in their right roles, and turns their frames into readings.

It reads no clock and never waits, so the same code runs in real and in virtual time.
"""

import math
from collections.abc import Collection, Mapping, Sequence

from device.capture.cameras import port_of
from device.capture.frames import Frame, Hub, Mode, Port, shrink
from device.capture.readings import EyeReading, Glance, Reading, SceneReading
from device.capture.roles import AS_THEY_ARE, RoleWatch
from device.capture.stream import Stream
from device.markers import CLOCKWISE
from device.pupil.ellipse import Pupil
from device.scene.search import Corners
from device.scene.tracker import MarkerTracker
from device.settings import Hardware, HeadsetSettings, Mount, Role
from store.types.arrays import Image
from store.types.messages import Message, say

SCENE_RATE_HZ = 30.0
GLANCE_EVERY_S = 0.1
REVIEW_EVERY_S = 0.4
PICTURE_WIDTH_PX = 96
LATE_S = 0.05  # a frame so far behind the newest gets no search, or a slow laptop would never catch up

UNPLUGGED = say("A camera is unplugged. Push in the headset's cables.")
STALLED = say("A camera has stopped sending pictures. Plug the headset into another USB port.")
UNCONFIRMED = say("The cameras are back. Put the headset on, so that they can be told apart.")


def mode_of(role: Role, settings: HeadsetSettings) -> Mode:
    if role is Role.SCENE:
        return Mode(settings.scene_size, SCENE_RATE_HZ)
    return Mode(settings.eye_size, settings.eye_rate_hz)


def usual_ports(settings: HeadsetSettings, mounts: Mapping[Role, Mount]) -> dict[Role, Port]:
    found = {role: Port(mount.address, mount.model) for role, mount in mounts.items()}
    return found | {role: port_of(source) for role, source in settings.sources.items()}


def allot(roles: Collection[Role], free: Sequence[Port], usual: Mapping[Role, Port]) -> dict[Role, Port]:
    """Each role gets its usual port if that is free, or else any other. The pictures will settle it."""
    kept = {role: usual[role] for role in roles if usual.get(role) in free}
    others = (port for port in free if port not in kept.values())
    return kept | dict(zip((role for role in roles if role not in kept), others, strict=False))


class Capture:
    def __init__(self, hub: Hub, settings: HeadsetSettings, hardware: Hardware) -> None:
        self._hub, self._settings = hub, settings
        self._usual_ports = usual_ports(settings, hardware.mounts)
        self._streams: dict[Role, Stream] = {}
        self._roles = RoleWatch(hardware.mounts)
        self._marker_tracker = MarkerTracker(range(len(CLOCKWISE)))
        self._pupils: dict[Role, Pupil] = {}  # in the newest frames
        self._corners: Corners = {}
        self._fault: Message | None = None
        self._glance_due_s = self._review_due_s = -math.inf

    def step(self, now_s: float) -> list[Reading]:
        readings: list[Reading] = []
        for role, stream in list(self._streams.items()):
            frames = stream.take(now_s)
            readings += [self._read(role, each, frames[-1].time_s - each.time_s < LATE_S) for each in frames]
            if stream.stalled(now_s):
                self._streams.pop(role).camera.close()
                self._roles.lose(role)
                self._fault = STALLED if stream.port in self._hub.ports() else UNPLUGGED
        if now_s >= self._review_due_s:
            self._review_due_s = now_s + REVIEW_EVERY_S
            if len(self._streams) < len(Role):
                self._connect(now_s)
            else:
                self._review_roles()
        if now_s >= self._glance_due_s:
            self._glance_due_s = now_s + GLANCE_EVERY_S
            small = {role: shrink(picture, PICTURE_WIDTH_PX) for role, picture in self._pictures().items()}
            readings.append(Glance(small, self._fault))
        return readings

    def _read(self, role: Role, frame: Frame, may_search: bool) -> Reading:
        height, width = frame.data.shape
        if role is Role.SCENE:
            self._corners = self._marker_tracker.track(frame.data, may_search)
            return SceneReading(frame.time_s, (width, height), self._corners)
        pupil = self._streams[role].pupil_tracker.track(frame.data, may_search)
        if pupil is None or not pupil.usable:
            self._pupils.pop(role, None)
            return EyeReading(role, frame.time_s, *[math.nan] * 4)
        self._pupils[role] = pupil
        lengths_px = (pupil.x_px, pupil.y_px, pupil.major_px, pupil.minor_px)
        return EyeReading(role, frame.time_s, *(length / width for length in lengths_px))

    def _pictures(self) -> dict[Role, Image]:
        return {role: stream.picture for role, stream in self._streams.items() if stream.picture is not None}

    def _connect(self, now_s: float) -> None:
        in_use = [stream.port for stream in self._streams.values()]
        free = [port for port in self._hub.ports() if port not in in_use]
        for role, port in allot(
            [role for role in Role if role not in self._streams], free, self._usual_ports
        ).items():
            self._usual_ports[role] = port
            self._streams[role] = Stream(self._hub, port, mode_of(role, self._settings), now_s)
        if len(self._streams) < len(Role):
            self._fault = UNPLUGGED

    def _review_roles(self) -> None:
        pictures = self._pictures()
        if len(pictures) < len(Role):
            return
        holders = self._roles.review(pictures, self._pupils, bool(self._corners))
        if self._fault:
            self._fault = None if self._roles.confirmed else UNCONFIRMED
        if holders != AS_THEY_ARE:
            self._streams = {role: self._streams[holder] for role, holder in holders.items()}
            for role, stream in list(self._streams.items()):
                self._usual_ports[role] = stream.port
                if stream.mode != mode_of(role, self._settings):
                    self._streams.pop(role).camera.close()  # to be opened again in its proper mode
