import os
import subprocess
import sys
import time
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import ImageGrab

from store.types.messages import UserError
from store.types.scene import CENTRE, Dot, Picture, Scene
from tasks import refresh
from tests.conftest import program

PANDA = Scene((Picture(CENTRE, 6.0, "panda"),))


def on_the_glass(display):
    return np.asarray(ImageGrab.grab(xdisplay=display))


def keys_until(window, last):
    pressed, limit_s = [], time.monotonic() + 20
    while last not in pressed and time.monotonic() < limit_s:
        window.show(PANDA)
        pressed += window.keys()
    return pressed


def test_what_is_read_back_is_what_the_display_shows(open_window, display):
    window = open_window()
    window.show(PANDA)
    assert (window.screen.width_px, window.screen.height_px, window.screen.distance_cm) == (1920, 1080, 49)
    assert np.array_equal(on_the_glass(display), window.read_pixels())


def test_one_screen_is_handed_back_and_taken_over_again(open_window, display):
    window = open_window()
    window.show(PANDA)
    shown = on_the_glass(display)
    window.hand_back()
    window.show(PANDA)
    assert window.shares_screen and window.keys() == []
    assert not np.array_equal(on_the_glass(display), shown)
    window.take_over()
    window.show(PANDA)
    assert np.array_equal(on_the_glass(display), shown)


@pytest.fixture
def monitors(open_window, monkeypatch):
    """Splits the virtual display into monitors that begin at the given columns."""
    from pyglet.display.xlib import XlibDisplay, XlibScreen

    def split(*columns):
        def screens(self):
            return [XlibScreen(self, x, 0, 960, 1080) for x in columns]

        monkeypatch.setattr(XlibDisplay, "get_screens", screens)
        monkeypatch.setattr(XlibDisplay, "get_default_screen", lambda self: screens(self)[0])

    return split


def test_a_second_screen_is_the_persons_own_and_is_never_handed_back(open_window, display, monitors):
    monitors(0, 960)
    window = open_window()
    window.hand_back()
    window.show(PANDA)
    assert not window.shares_screen
    assert np.array_equal(on_the_glass(display)[:, 960:], window.read_pixels())
    assert open_window(screen=1).shares_screen


def test_a_mirror_is_not_a_second_screen(open_window, monitors):
    monitors(0, 0)
    assert open_window().shares_screen
    with pytest.raises(UserError, match="Screen 2 is not connected"):
        open_window(screen=2)


def test_a_preview_is_a_small_copy_that_leaves_the_terminal_in_view(open_window):
    window = open_window(preview=True, width_cm=60)
    window.show(Scene((Dot((10.0, 0.0), 1.0),)))
    pixels = window.read_pixels()
    assert (window.screen.width_px, window.screen.width_cm, window.shares_screen) == (1920, 34.5, False)
    assert pixels.shape == (540, 960, 3)
    assert pixels[270, 480 + 240, 0] == 0


def test_real_key_presses_arrive_by_name(open_window):
    window = open_window()
    window.take_over()
    window.show(PANDA)
    typed = {
        **{"Left": "left", "Right": "right", "Up": "up", "Down": "down", "KP_Up": "up", "space": "space"},
        **{"7": "7", "KP_4": "4", "Return": "enter", "KP_Enter": "enter", "p": "p", "R": "r", "n": "n"},
        **{"x": None, "Escape": "escape"},
    }
    subprocess.run([program("xdotool"), "key", *typed], check=True)
    assert keys_until(window, "escape") == [name for name in typed.values() if name]


def test_closing_the_window_counts_as_stop(open_window):
    import pyglet

    window = open_window()
    (native,) = pyglet.app.windows
    native.dispatch_event("on_close")
    assert keys_until(window, "escape") == ["escape"]


def test_frames_keep_to_sixty_a_second_where_the_screen_sets_no_pace(open_window):
    window = open_window()
    first_s = window.show(PANDA)
    for _ in range(30):
        expected_s = window.next_flip_s()
        assert expected_s - time.perf_counter() <= 1 / 60
        flip_s = window.show(PANDA)
    assert not window.synchronised
    assert 28 / 60 < flip_s - first_s < time.perf_counter() - first_s


@pytest.mark.parametrize(
    ("refresh_hz", "drawing_s"),
    [(60, 0.001), (59.94, 0.01), (144, 0.001), (240, 0.001), (None, 0.001), (None, 1 / 60)],
)
def test_the_refresh_rate_is_believed_only_where_flips_wait_for_the_screen(
    monkeypatch, refresh_hz, drawing_s
):
    rng, clock = Random(0), SimpleNamespace(now_s=0.0)

    def sleep(duration_s):
        clock.now_s += duration_s

    def flip():
        sleep(drawing_s)
        if refresh_hz:
            sleep(-clock.now_s % (1 / refresh_hz))
        sleep(rng.uniform(0, 0.0002))

    monkeypatch.setattr(refresh, "time", SimpleNamespace(sleep=sleep, perf_counter=lambda: clock.now_s))
    assert refresh.measure_refresh_hz(flip) == (refresh_hz and pytest.approx(refresh_hz, rel=0.005))


def in_a_new_process(code, **environment):
    opening = (
        "from store.types.scene import Scene\n"
        "from tasks.window import Window; from tasks.settings import DisplaySettings\n"
        "window = Window(DisplaySettings(), lambda screen: (), lambda screen: 50, str)\n"
    )
    command = [sys.executable, "-c", opening + code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")


def test_no_display_is_a_plain_error():
    assert "UserError: There is no screen to draw on" in in_a_new_process("", DISPLAY="").stderr


def test_a_silent_driver_is_noticed(display):
    code = "window.show(Scene(cue=True)); window.close(); print(window.has_sound)"
    done = in_a_new_process(code, PYGLET_AUDIO="silent")
    assert (done.stdout, done.stderr) == ("False\n", "")
