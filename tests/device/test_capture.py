import threading
import time
from dataclasses import replace
from itertools import permutations
from operator import attrgetter
from types import SimpleNamespace

import cv2
import numpy as np
import psutil
import pytest

from device.capture import cameras
from device.capture.capture import STALLED, UNCONFIRMED, UNPLUGGED, Capture
from device.capture.frames import Frame, Mode, Port, to_grey
from device.capture.process import RESTARTING
from device.capture.readings import EyeReading, Glance, SceneReading
from device.capture.stream import Stream
from device.headset import open_headset
from device.settings import Hardware, HeadsetSettings, Role
from device.simulated.children import amblyopia_child
from device.simulated.hub import RenderedHub
from device.simulated.rendered import AHEAD, AT_REST, SETTINGS, checked_hardware, open_rendered
from store.types.messages import UserError
from store.types.recording import Eye
from store.types.screen import Screen

MODE = Mode((640, 480), 60)
# Each eye can be known in the readings by the size of its pupil.
ODD_PUPILS = AT_REST._replace(left=AHEAD._replace(pupil_mm=3), right=AHEAD._replace(pupil_mm=5.5))
SHUT = AHEAD._replace(opening=0)


class Bench:
    def __init__(self, seed=5):
        self.hub = RenderedHub(Screen(), seed)
        self.capture = Capture(self.hub, SETTINGS, checked_hardware())
        self.time_s, self.readings = 0.0, []

    def run(self, duration_s, pose=ODD_PUPILS):
        """The fault at the end."""
        for _ in range(round(duration_s * 10)):
            self.time_s += 0.101
            for role in Role:
                self.hub.expose(role, self.time_s, pose)
            self.readings += self.capture.step(self.time_s)
        return self.newest(Glance).fault

    def newest(self, kind, role=None):
        return next(
            each for each in reversed(self.readings) if isinstance(each, kind) and role in (None, each[0])
        )

    def assert_roles_are_right(self):
        assert len(self.newest(SceneReading).corners) == 4
        assert self.newest(EyeReading, Role.RIGHT).major > 1.4 * self.newest(EyeReading, Role.LEFT).major


@pytest.mark.parametrize(("seed", "order"), list(enumerate(permutations(Role))))
def test_roles_come_from_the_pictures_whatever_order_the_cameras_come_back_in(seed, order):
    bench = Bench(seed)
    bench.run(5)
    bench.assert_roles_are_right()
    ports = [bench.hub.unplug(role) for role in Role]
    bench.run(0.8)
    bench.hub.wiring = dict(zip(order, ports, strict=True))
    assert bench.run(3.5) is None
    bench.assert_roles_are_right()


def test_a_scene_camera_that_starts_at_an_eye_cameras_address_is_put_right():
    bench = Bench()
    bench.hub.wiring = dict(zip((Role.SCENE, Role.RIGHT, Role.LEFT), bench.hub.ports(), strict=True))
    assert bench.run(3) is None
    bench.assert_roles_are_right()


@pytest.mark.parametrize("role", Role)
def test_an_unplugged_camera_is_named_as_such_and_taken_back_at_a_new_address(role):
    bench = Bench()
    bench.run(2)
    port = bench.hub.unplug(role)
    assert bench.run(0.8) == UNPLUGGED
    bench.hub.wiring[role] = port._replace(address="another port")
    assert bench.run(3) is None
    bench.assert_roles_are_right()


def test_a_camera_that_opens_and_then_stalls_is_opened_again_until_it_works():
    bench = Bench()
    bench.run(2)
    bench.hub.stalled.add(Role.LEFT)
    assert bench.run(0.8) == bench.run(7) == STALLED
    bench.hub.stalled.clear()
    assert bench.run(3) is None


def test_swapped_eye_cameras_stay_a_fault_until_an_eye_shows_which_is_which():
    bench = Bench()
    bench.run(5)
    left, right = bench.hub.unplug(Role.LEFT), bench.hub.unplug(Role.RIGHT)
    bench.run(1)
    bench.hub.wiring |= {Role.LEFT: right, Role.RIGHT: left}
    assert bench.run(4, AT_REST._replace(left=SHUT, right=SHUT)) == UNCONFIRMED
    assert bench.run(4, ODD_PUPILS._replace(left=AHEAD._replace(covered=True))) is None
    assert np.isnan(bench.newest(EyeReading, Role.LEFT).x)
    bench.run(0.5)
    bench.assert_roles_are_right()


def test_frames_that_run_backwards_are_dropped_and_counted_and_damaged_ones_skipped():
    hub = RenderedHub(Screen(), 0)
    stream = Stream(hub, hub.ports()[0], MODE, 0)
    jpeg = cv2.imencode(".jpg", np.full((48, 64, 3), 90, np.uint8))[1].reshape(1, -1)
    stream.camera.waiting = [*(Frame(time_s, jpeg) for time_s in (1, 2, 1.5, 2, 3)), Frame(4, jpeg[:, 200:])]
    frames = stream.take(4)
    assert [frame.time_s for frame in frames] == [1, 2, 3]
    assert stream.backwards_frames == 2
    assert (frames[0].data == np.full((48, 64), 90)).all()


class StubbornDriver:
    """Claims 60 frames a second, gives 20 in a format of its own, and then hangs."""

    def __init__(self, *source):
        self.left, self.unstick = 8, threading.Event()

    def set(self, name, value):
        return True

    def get(self, name):
        return {cv2.CAP_PROP_FOURCC: cv2.VideoWriter_fourcc(*"YUYV"), cv2.CAP_PROP_FPS: 60}[name]

    def grab(self):
        self.left -= 1
        return not self.unstick.wait(0.05 if self.left >= 0 else 5) and self.left >= 0

    def retrieve(self):
        return True, np.zeros((480, 640, 3), np.uint8)

    def release(self):
        pass


def test_a_camera_is_stamped_and_described_by_what_it_does_not_by_what_it_claims(monkeypatch):
    listed = [
        SimpleNamespace(path=f"/dev/video{index}", index=index, name=name) for index, name in enumerate("AB")
    ]
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda backend: listed)
    monkeypatch.setattr(cv2, "VideoCapture", StubbornDriver)
    hub = cameras.OpenCvHub([], models={"B"})
    assert hub.ports() == [Port("/dev/video1", "B")]
    start_s, camera, frames = time.perf_counter(), hub.open(hub.ports()[0], MODE), []
    while len(frames) < 8:
        hub.wait(1)
        frames += camera.frames()
    camera.close()
    assert camera.format == "YUYV"
    assert to_grey(frames[0].data).shape == (480, 640)
    assert np.diff([start_s, *(frame.time_s for frame in frames)]).min() > 0.045


def watch(headset, condition):
    deadline_s = time.perf_counter() + 60
    while True:
        headset.latest(now_s := time.perf_counter())
        if condition(view := headset.view(Eye.BOTH)):
            return view
        assert now_s < deadline_s
        time.sleep(0.02)


@pytest.mark.parametrize(
    "clips",
    [
        ("core192.avi", "core400.avi"),
        ("three-blinks.mp4", "cut-short.avi"),
        ("low-contrast.mp4", "core192.avi"),
    ],
)
def test_real_clips_play_through_the_capture_process_into_the_fit_view(shared_data, clips):
    left, right = (str(shared_data / "eye-videos" / clip) for clip in clips)
    headset = open_headset(HeadsetSettings(left_eye=left, right_eye=right), Screen(), Hardware())
    try:
        for side in (attrgetter("left"), attrgetter("right")):
            eye = side(
                watch(headset, lambda view, side=side: side(view).pupil and side(view).picture is not None)
            )
            height, width = eye.picture.shape
            x, y, _ = np.multiply(eye.pupil, width)
            assert 0 < x < width and 0 < y < height
        assert headset.fault() == UNPLUGGED  # there is no scene camera
    finally:
        headset.close()
    assert not psutil.pid_exists(headset.feed.child.process.pid)


@pytest.mark.parametrize("mishap", [psutil.Process.kill, psutil.Process.suspend])
def test_a_capture_process_that_dies_or_hangs_is_a_fault_and_is_started_again(mishap):
    headset = open_rendered(amblyopia_child("typical", 0), Screen(), live=True)
    try:
        watch(headset, lambda view: view.left.pupil and len(view.markers) == 4)
        mishap(psutil.Process(headset.feed.child.process.pid))
        watch(headset, lambda view: view.advice == RESTARTING)
        watch(headset, lambda view: view.left.pupil and len(view.markers) == 4 and not headset.fault())
    finally:
        headset.close()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (HeadsetSettings(), "equipment check"),
        (HeadsetSettings(scene="gone.mp4"), "gone.mp4"),
        (HeadsetSettings(scene=__file__), "not a video"),
    ],
)
def test_a_headset_that_cannot_be_opened_says_why(settings, cause):
    with pytest.raises(UserError, match=cause):
        open_headset(settings, Screen(), Hardware())


@pytest.mark.parametrize(
    "change",
    [
        {"eye_rate_hz": 15},
        {"eye_rate_hz": float("nan")},
        {"eye_size": (64, 480)},
        {"left_eye": 1, "scene": 1},
    ],
)
def test_impossible_settings_are_refused(change):
    with pytest.raises(UserError):
        replace(HeadsetSettings(), **change)


def test_a_backlog_is_searched_only_at_its_end_and_loses_no_frame(monkeypatch):
    bench, searches = Bench(), []
    bench.run(0.1)
    with monkeypatch.context() as patch:
        patch.setattr("device.pupil.tracker.search", lambda *_: searches.append("pupil"))
        patch.setattr("device.scene.tracker.search", lambda _: searches.append("markers") or {})
        for camera in bench.hub._cameras.values():
            camera.waiting = [Frame(0.2 + n / 120, np.full((192, 192), 128, np.uint8)) for n in range(120)]
        bench.time_s = 1.2
        readings = bench.capture.step(bench.time_s)
    assert sum(isinstance(each, EyeReading | SceneReading) for each in readings) == 360
    assert 2 <= searches.count("pupil") <= 4 and 1 <= searches.count("markers") <= 2
    bench.run(3)
    bench.assert_roles_are_right()
