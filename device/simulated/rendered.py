"""The simulated headset: a person rendered as camera frames, for the real capture code and detectors."""

import math
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from device.capture.capture import SCENE_RATE_HZ, Capture
from device.capture.process import CaptureProcess
from device.capture.readings import Feed, Reading
from device.capture.roles import read_signs
from device.headset import Headset
from device.scene.lens import measure_lens
from device.scene.tracker import MarkerTracker
from device.settings import Hardware, HeadsetSettings, Lens, Mount, Role
from device.simulated.hub import QUARTER_TURNS, RenderedHub
from device.simulated.person import Person
from device.simulated.pose import EyePose, Pose
from device.simulated.scene_camera import SIZE
from store.types.arrays import Image
from store.types.screen import Screen

SETTINGS = HeadsetSettings()
OPERATOR_SEED = 2**31
AHEAD = EyePose(0.0, 0.0, 1.0, 4.5, False)
AT_REST = Pose(AHEAD, AHEAD, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (0.0, 0.0))
PHASES = {Role.LEFT: 0.0, Role.RIGHT: 0.37, Role.SCENE: 0.71}  # of a frame: the cameras run free
BACKLOG_S = 0.5  # frames that have waited longer are lost, as a real camera's would be


class Exposure(NamedTuple):
    role: Role
    time_s: float
    pose: Pose


def open_rendered(person: Person, screen: Screen, *, live: bool, rate_hz: float = 30.0) -> Headset:
    """Live, frames are rendered and read in a child process. Otherwise `latest` does it, in virtual time."""
    feed: Feed = LiveFeed(person, screen, rate_hz) if live else VirtualFeed(person, screen, rate_hz)
    return Headset(feed, screen, SETTINGS, checked_hardware())


@cache
def checked_hardware() -> Hardware:
    """What the set-up check learns of this headset, from frames of someone else wearing it."""
    hub = RenderedHub(Screen(), OPERATOR_SEED)
    markers = hub.scene.markers
    poses = [
        AT_REST._replace(head_cm=(x_cm, y_cm, -5.0), head_deg=(-x_cm + turn_deg, -y_cm, 0.0))
        for x_cm, y_cm, turn_deg in product((-18.0, 18.0), (-10.0, 10.0), (-12.0, 12.0))
    ]
    views = [MarkerTracker([marker.id for marker in markers]).track(hub.scene.render(pose)) for pose in poses]
    mounts = {
        role: Mount(*port, QUARTER_TURNS[role], _signature(hub.render(role, AT_REST)))
        for role, port in hub.wiring.items()
    }
    return Hardware(mounts, measure_lens(markers, views, SIZE, Lens.nominal(SETTINGS.scene_fov_deg)))


def _signature(grey: Image) -> tuple[float, ...]:
    signature = read_signs(grey).signature
    return () if signature is None else tuple(signature.tolist())


class Shutters:
    """Decides when each camera takes a frame, and asks the person how they were then."""

    def __init__(self, person: Person, eye_rate_hz: float) -> None:
        self._person = person
        self._rates_hz = {role: SCENE_RATE_HZ if role is Role.SCENE else eye_rate_hz for role in Role}
        self._last_s = math.inf

    def until(self, time_s: float) -> list[Exposure]:
        since_s, self._last_s = float(np.clip(self._last_s, time_s - BACKLOG_S, time_s)), time_s
        exposures = []
        for role, rate_hz in self._rates_hz.items():
            first, beyond = (math.ceil(edge_s * rate_hz - PHASES[role]) for edge_s in (since_s, time_s))
            times_s = ((number + PHASES[role]) / rate_hz for number in range(first, beyond))
            exposures += [Exposure(role, at_s, self._person.pose(at_s)) for at_s in times_s]
        return exposures


class VirtualFeed:
    def __init__(self, person: Person, screen: Screen, rate_hz: float) -> None:
        self.hub = RenderedHub(screen, person.seed)
        self._shutters = Shutters(person, rate_hz)
        self._capture = Capture(self.hub, SETTINGS, checked_hardware())

    def take(self, time_s: float) -> list[Reading]:
        for exposure in self._shutters.until(time_s):
            self.hub.expose(*exposure)
        return self._capture.step(time_s)

    def close(self) -> None:
        """There is nothing to release."""


class LiveFeed(CaptureProcess):
    def __init__(self, person: Person, screen: Screen, rate_hz: float) -> None:
        super().__init__("device.simulated.studio", (screen, person.seed, checked_hardware()))
        self._shutters = Shutters(person, rate_hz)

    def take(self, time_s: float) -> list[Reading]:
        if exposures := self._shutters.until(time_s):
            self.child.send(exposures)
        return super().take(time_s)
