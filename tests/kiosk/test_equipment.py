"""The equipment check: with the rendered headset in virtual time, and with the real window under Xvfb."""

import json
import math
import pickle
import subprocess
import sys
import time
from collections import deque
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from device.capture.frames import Port
from device.settings import HeadsetSettings, Role
from device.setup import optics
from device.setup.survey import Survey
from device.simulated.hub import QUARTER_TURNS, RenderedCamera, RenderedHub
from device.simulated.rendered import AHEAD, AT_REST, PHASES, checked_hardware
from device.simulated.scene_camera import DISTORTION, MATRIX, SIZE
from kiosk.engine import equipment
from kiosk.engine.equipment import Equipment, Monitor
from kiosk.engine.setup import camera_steps, check, screen_steps
from kiosk.engine.setup.guide import Guide
from kiosk.engine.setup.report import Depth, Report, Request
from kiosk.engine.setup.session import CheckProcess
from kiosk.settings import Settings
from kiosk.tui.setup.check import DoctorApp
from store.types.messages import UserError
from store.types.screen import Screen
from tasks.settings import DisplaySettings
from tests.tui.driving import answer, see, until

SCREEN = Screen(refresh_hz=30.0)
WEBCAM = Port("built in", "laptop camera")


class Laptop(RenderedHub):
    """With a camera of its own, which sees no markers and nothing that follows the dot."""

    def ports(self):
        return [WEBCAM, *super().ports()]

    def open(self, port, mode):
        if port != WEBCAM:
            return super().open(port, mode)
        camera = RenderedCamera()
        spot = cv2.circle(np.full((120, 160), 140, np.uint8), (80, 60), 12, 20, -1)
        camera.frames = lambda: [(self.time_s, spot)]
        return camera


class Wearer:
    """A display in virtual time, with an operator in the headset who does as each prompt says."""

    screen = SCREEN

    def __init__(self, hub, delay_s=0.0, shuts=("left",), rates_hz=None):
        self.hub, self._delay_s, self._shuts = hub, delay_s, shuts
        self._rates_hz = dict.fromkeys(Role, 29.0) | (rates_hz or {})
        self._shown, self._keys, self._shut, self._roaming = deque(maxlen=20), [], (), False
        self.time_s = hub.time_s = 1.0
        self.guide = Guide(self, self.tell, tuple)

    def tell(self, prompt):
        self._keys = ["enter"] if prompt.keys else []
        self._roaming = "Lean" in str(prompt.text)
        if prompt.keys:
            self._shut = self._shuts if prompt.text == camera_steps.SHUT_LEFT else ()

    def keys(self):
        keys, self._keys = self._keys, []
        return keys

    def next_flip_s(self):
        return self.time_s + 1 / SCREEN.refresh_hz

    def show(self, scene):
        self.film(self.next_flip_s())
        self._shown.append((self.time_s, scene))
        return self.time_s

    def film(self, until_s):
        for role, rate_hz in self._rates_hz.items():
            first, beyond = (math.ceil(edge_s * rate_hz - PHASES[role]) for edge_s in (self.time_s, until_s))
            for time_s in (np.arange(first, beyond) + PHASES[role]) / rate_hz:
                scenes = [scene for flip_s, scene in self._shown if flip_s <= time_s - self._delay_s]
                self.hub.luminance = scenes[-1].background if scenes else 0.5
                self.hub.expose(role, time_s, self._pose(time_s, scenes[-1].target if scenes else None))
        self.time_s = self.hub.time_s = until_s

    def _pose(self, time_s, target):
        eye = AHEAD._replace(y_deg=target[1]) if target else AHEAD
        left, right = (eye._replace(covered=side in self._shut) for side in ("left", "right"))
        x_cm, y_cm, turn_deg = (
            self._roaming * np.array([18, 10, 12]) * np.sin(time_s * np.array([0.7, 1, 1.6]))
        )
        return AT_REST._replace(
            left=left, right=right, head_cm=(x_cm, y_cm, 0), head_deg=(turn_deg - x_cm, -y_cm, 0)
        )


def problems(report):
    return {finding.topic: str(finding.text) for finding in report.findings if not finding.ok}


def test_the_guided_check_finds_roles_way_up_delay_and_lens():
    hub = Laptop(SCREEN, seed=3)
    hub.wiring = dict(zip((Role.SCENE, Role.RIGHT, Role.LEFT), hub.wiring.values(), strict=True))
    report = Report(screen=SCREEN)
    check.check_headset(Wearer(hub, delay_s=0.083).guide, Survey(hub, HeadsetSettings()), report)
    assert problems(report) == {}
    hardware = report.equipment.hardware
    assert {role: mount.address for role, mount in hardware.mounts.items()} == {
        role: port.address for role, port in hub.wiring.items()
    }
    assert {role: mount.quarter_turns for role, mount in hardware.mounts.items()} == QUARTER_TURNS
    assert hardware.delay_s == pytest.approx(0.083, abs=0.006)
    assert hardware.lens.focal_widths == pytest.approx(MATRIX[0, 0] / SIZE[0], rel=0.015)
    assert hardware.lens.k1 == pytest.approx(DISTORTION[0], abs=0.03)
    assert [round(camera.rate_hz) for camera in report.cameras] == [29] * 3
    equipment.save(report.equipment)
    assert equipment.load() == report.equipment


@pytest.mark.parametrize("shuts", [(), ("left", "right")])
def test_left_and_right_are_never_guessed(shuts):
    hub = RenderedHub(SCREEN, seed=3)
    with pytest.raises(UserError, match="left eye could not be told"):
        camera_steps.find_mounts(Wearer(hub, shuts=shuts).guide, Survey(hub, HeadsetSettings()), Report())


def streamed(hub, wearer):
    report = Report()
    camera_steps.check_streams(
        wearer.guide, Survey(hub, HeadsetSettings()), report, checked_hardware().mounts
    )
    return problems(report)


def test_a_stalled_slow_or_missing_camera_is_reported_with_its_remedy(monkeypatch):
    hub = Laptop(SCREEN, seed=3)
    assert "MJPG" in streamed(hub, Wearer(hub, rates_hz={Role.SCENE: 10}))["stream"]
    monkeypatch.setattr(RenderedCamera, "format", "MJPG")
    assert (
        "10 frames a second. That is too slow"
        in streamed(hub, Wearer(hub, rates_hz={Role.SCENE: 10}))["stream"]
    )
    assert "another USB port" in streamed(hub, Wearer(hub, rates_hz={Role.LEFT: 1}))["stream"]
    hub.unplug(Role.RIGHT)
    assert "missing" in streamed(hub, Wearer(hub))["cameras"]


@pytest.mark.parametrize(("lamp_px", "least", "most"), [(0, 0, 0), (30, 0.03, 0.1)])
def test_a_lamp_reflected_in_the_screen_is_measured(lamp_px, least, most):
    hub = RenderedHub(SCREEN, seed=3)
    clean, centre = hub.scene.render, hub.scene.project(np.zeros((1, 3)), AT_REST)[0].astype(int).tolist()
    hub.scene.render = lambda *scene: cv2.circle(clean(*scene), centre, lamp_px, 200 * bool(lamp_px), -1)
    survey, guide, scene = Survey(hub, HeadsetSettings()), Wearer(hub).guide, hub.wiring[Role.SCENE]
    dark = camera_steps.BLANK._replace(background=0.0)
    survey.open({scene: Role.SCENE}, guide.ticks(camera_steps.TESTING, dark, 1))
    assert (
        least
        <= optics.ScreenWatch(survey, scene).glare_share(guide.ticks(camera_steps.TESTING, dark, 0.3))
        <= most
    )


def test_flashes_that_the_camera_did_not_see_give_no_delay():
    time_s = np.arange(300) / 30
    assert optics.delay_s(np.arange(1, 9), time_s, np.random.default_rng(0).normal(100, 1, 300)) is None
    assert optics.delay_s(np.arange(1, 9), time_s[:0], time_s[:0]) is None


def test_the_morning_check_saves_where_the_cameras_are_today(monkeypatch):
    equipment.save(Equipment(checked_hardware()))
    hub = RenderedHub(SCREEN, seed=4)
    hub.wiring = dict(zip((Role.RIGHT, Role.LEFT, Role.SCENE), hub.ports(), strict=True))
    wearer = Wearer(hub)
    wearer.time_s = time.perf_counter()

    def keys():
        wearer.film(time.perf_counter())
        return wearer.keys()

    monkeypatch.setattr(check, "_use_window", lambda *arguments: None)
    check.run(Request(Depth.MORNING, Settings(), "en"), hub, wearer.tell, keys)
    assert equipment.load().hardware.mounts == {
        role: replace(mount, address=hub.wiring[role].address)
        for role, mount in checked_hardware().mounts.items()
    }


def test_doctor_says_what_is_missing_without_cameras_or_a_display(kiosk, monkeypatch, home):
    monkeypatch.delenv("DISPLAY", raising=False)
    home.mkdir()
    (home / "kiosk.toml").write_text('[headset]\nleft_eye = "gone.avi"\n', encoding="utf-8")
    (home / equipment.FILE_NAME).write_text('{"hardware": 3', encoding="utf-8")
    done = kiosk("doctor", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr, report["ready"], report["screen"]) == (0, "", False, None)
    assert {"screen", "measured"} <= {each["topic"] for each in report["findings"] if not each["ok"]}
    with pytest.raises(UserError, match="damaged"):
        equipment.load()


def test_doctor_reports_what_video_files_deliver_and_notices_another_screen(
    kiosk, shared_data, display, home
):
    equipment.save(Equipment(monitor=Monitor((1366, 768), True, 31.0, 2.2)))
    clip = json.dumps(str(shared_data / "eye-videos" / "core400.avi"))
    (home / "kiosk.toml").write_text(f"[headset]\nleft_eye = {clip}\n", encoding="utf-8")
    report = json.loads(kiosk("doctor", "--json").stdout)
    assert report["cameras"][0]["size"] == [400, 400]
    assert (report["screen"]["width_px"], report["screen"]["height_px"]) == (1920, 1080)
    assert any("not the screen that was measured" in each["text"] for each in report["findings"])


async def test_the_guided_check_saves_the_screens_width_and_gamma_for_later_tests(display):
    app = DoctorApp(Settings())
    async with app.run_test(size=(80, 24)) as pilot:
        await answer(pilot, "bank card", "enter")
        await answer(pilot, "five bars", "enter")
        await answer(pilot, "blue shape", "up", "up", "left", "enter")
        await answer(pilot, "stripes", "up", "enter")
        await until(
            pilot, lambda: "charger" in app.screen.instruction() or "hear" in app.screen.instruction()
        )
        if "hear" in app.screen.instruction():  # only on a machine with sound
            await pilot.press("enter")
        await answer(pilot, "charger", "n")
        await see(pilot, "! The brightness changes by itself")
    saved = equipment.load().display(DisplaySettings())
    assert saved.width_cm == pytest.approx(34.5 / 1.004**19, abs=0.01)
    assert saved.gamma == pytest.approx(2.4)


@pytest.mark.parametrize(("key", "words"), [("n", "pattern was not seen"), ("escape", "nothing was saved")])
async def test_a_black_screen_or_a_stop_is_answered_from_the_terminal_and_saves_nothing(display, key, words):
    async with DoctorApp(Settings()).run_test(size=(80, 24)) as pilot:
        await answer(pilot, "bank card", "enter")
        await answer(pilot, "five bars", key)
        await see(pilot, words)
    assert equipment.load() == Equipment()


READ_BACK = """
import pickle, sys
from kiosk.engine.setup.screen_steps import gamma_pattern
from tasks.settings import DisplaySettings
from tasks.window import Window
window = Window(DisplaySettings(width_cm=30, gamma=2.2), lambda screen: (), lambda screen: 55, str)
window.show(gamma_pattern(window.screen, 0.5))
pickle.dump(window.read_pixels(), sys.stdout.buffer)
"""


def test_the_gamma_stripes_are_pure_black_and_white_in_equal_parts(display):
    pixels = pickle.loads(
        subprocess.run([sys.executable, "-c", READ_BACK], capture_output=True, check=True).stdout
    )
    stripes = pixels[440:640, 960 - 200, 1]
    assert set(stripes) == {0, 255} and stripes.mean() == 127.5
    assert pixels[500:580, 920:1000, 1].mean() == pytest.approx(255 * 0.5 ** (1 / 2.2), abs=1)


SCALED_DESKTOP = """
import pyglet
from tasks.settings import DisplaySettings
from tasks.window import Window
pyglet.window.Window.get_size = lambda window: (1536, 864)
pyglet.window.Window.get_framebuffer_size = lambda window: (1920, 1080)
screen = Window(DisplaySettings(width_cm=30), lambda screen: (), lambda screen: 55, str).screen
print(screen.width_px, screen.height_px, round(screen.px_per_cm))
"""


def test_a_desktop_scaled_to_125_percent_is_measured_in_real_pixels(display):
    printed = subprocess.check_output([sys.executable, "-c", SCALED_DESKTOP], text=True)
    assert printed.split() == ["1920", "1080", "64"]


@pytest.mark.parametrize(
    ("refresh_hz", "synchronised", "ready"),
    [(59.9, True, True), (144, True, True), (30, True, False), (60, False, False)],
)
def test_a_slow_or_unsteady_screen_is_not_ready(refresh_hz, synchronised, ready):
    report = Report()
    screen_steps.check_refresh(report, Screen(refresh_hz=refresh_hz), synchronised)
    assert report.ready is ready


@pytest.mark.parametrize(("key", "ready", "words"), [("enter", True, "may come"), ("n", False, "volume")])
def test_three_beeps_must_be_heard_and_their_delay_is_stated(key, ready, words):
    wearer, report, cues = Wearer(RenderedHub(SCREEN, seed=3)), Report(), []
    show = wearer.show
    wearer.show = lambda scene: cues.append(scene.cue) or show(scene)
    wearer.keys = lambda: [key]
    screen_steps.check_sound(wearer.guide, report)
    assert (sum(cues), report.ready) == (3, ready)
    assert words in str(report.findings[0].text)


def test_a_check_whose_process_dies_says_so():
    with closing(CheckProcess(Depth.UNATTENDED, Settings())) as check_process:
        check_process.process.kill()
        while (report := check_process.poll()) is None:
            pass
    assert "broke off" in problems(report)["check"]
