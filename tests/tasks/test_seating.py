import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.types.messages import UserError
from store.types.recording import Eye
from store.types.scene import Blob, Box, Cross, Dot, Gabor, Picture, Words
from store.types.screen import Screen
from tasks import calibration
from tasks.amblyopia import protocol as amblyopia
from tasks.attention import protocol as attention
from tasks.seating import seat
from tasks.settings import DisplaySettings
from tasks.visual_field import protocol as visual_field
from tests.tasks.playing import play

BATTERIES = [amblyopia, visual_field, attention]


def half_size_deg(item):
    match item:
        case Box(_, width, height):
            return width / 2, height / 2
        case Blob(_, fwhm):
            return 1.5 * fwhm, 1.5 * fwhm
        case Dot(_, size) | Cross(_, size) | Gabor(_, size) | Picture(_, size) | Words(_, size):
            return size / 2, size / 2


@pytest.mark.parametrize(("battery", "distance_cm"), [(amblyopia, 49), (visual_field, 39), (attention, 42)])
def test_a_laptop_brings_the_person_nearer(battery, distance_cm):
    assert seat(Screen(), battery.NEEDS).distance_cm == distance_cm


def test_the_papers_monitor_keeps_the_papers_distance():
    assert seat(Screen(width_cm=53.1), amblyopia.NEEDS).distance_cm == 60


def test_a_large_coarse_screen_moves_the_person_back():
    assert seat(Screen(1366, 768, width_cm=70), amblyopia.NEEDS).distance_cm == 71


@pytest.mark.parametrize(
    ("screen", "cause"), [(Screen(width_cm=18), "too small"), (Screen(800, 450), "too few pixels")]
)
def test_a_screen_that_cannot_show_the_battery_is_refused(screen, cause):
    with pytest.raises(UserError, match=cause):
        seat(screen, amblyopia.NEEDS)


@given(st.integers(1280, 3840), st.sampled_from([9 / 16, 10 / 16, 2 / 3, 3 / 4]), st.floats(28, 120))
def test_a_seat_shows_the_whole_span_with_four_pixels_a_cycle(width_px, shape, width_cm):
    screen = seat(Screen(width_px, round(width_px * shape), width_cm), amblyopia.NEEDS)
    assert screen.px_per_deg / 6 >= 4
    assert screen.half_span_deg[0] > 15.25 and screen.half_span_deg[1] > 7.75


@pytest.mark.parametrize("battery", BATTERIES)
def test_everything_shown_is_on_the_screen_and_clear_of_the_markers(battery):
    screen = seat(Screen(), battery.NEEDS)
    plan = battery.plan(3, screen, Eye.BOTH)
    scripts = [trial.script for trial in plan]
    scripts += [partial(script, needs=battery.NEEDS) for script in (calibration.fit, calibration.check)]
    scenes = [scene for script in scripts for scene in play(script, frame_s=0.1).scenes]
    scenes += [trial.briefing.scene for trial in plan if trial.briefing]
    items = {item for scene in scenes for item in scene.items}
    reach_cm = screen.deg_to_cm(np.array([np.abs(item.at) + half_size_deg(item) for item in items]))
    spare_cm = np.array([screen.width_cm, screen.height_cm]) / 2 - reach_cm
    assert spare_cm.min() >= 0
    assert spare_cm.max(axis=1).min() >= screen.marker_corner_cm


def held_points(script):
    path = play(partial(script, needs=amblyopia.NEEDS)).targets()[:, 1:]
    points, frames = np.unique(path, axis=0, return_counts=True)
    return path, points[frames >= 48]


def test_calibration_holds_five_points_and_its_glides_settle_the_sixth_term():
    def rank(points):
        x, y = points.T
        return np.linalg.matrix_rank(np.column_stack([x**0, x, y, x * x, x * y, y * y]))

    path, held = held_points(calibration.fit)
    assert (len(held), rank(held), rank(path)) == (5, 5, 6)
    assert np.hypot(*np.diff(path, axis=0).T).max() * 60 < 25


def test_validation_points_are_away_from_everything_that_was_fitted():
    path, _ = held_points(calibration.fit)
    _, held = held_points(calibration.check)
    assert len(held) == 4
    assert min(math.dist(point, fitted) for point in held for fitted in path) > 2


@pytest.mark.parametrize(
    ("key", "value"),
    [("width_cm", 345), ("gamma", 0), ("gamma", math.nan), ("screen", 0), ("acuity_distance_cm", 3)],
)
def test_a_setting_out_of_range_is_named(key, value):
    with pytest.raises(UserError, match=f"display.{key}"):
        DisplaySettings(**{key: value})
