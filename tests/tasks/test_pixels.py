"""Pixels read back from the real window, measured with geometry that is worked out afresh here."""

import cv2
import numpy as np
import pytest
from scipy.optimize import curve_fit

from device.markers import DICTIONARY, layout
from store.types.keys import ARROWS
from store.types.messages import say
from store.types.recording import Eye
from store.types.scene import CENTRE, Blob, Box, Cross, Dot, Gabor, Optotype, Picture, Scene, Words
from tasks.acuity import protocol as acuity
from tasks.amblyopia import protocol as amblyopia
from tasks.attention import protocol as attention
from tasks.visual_field import protocol as visual_field
from tests.tasks.playing import play

PX_PER_CM = 1920 / 34.5


def look(window, *items, gamma=2.2, background=0.5):
    """The light at every pixel, from 0 to 1."""
    window.show(Scene(items, background=background))
    return ((np.arange(256) / 255) ** gamma)[window.read_pixels()[..., 1]]


def patch(light, distance_cm, at, reach_deg):
    """The pixels around a place, and their degrees from it."""
    x_deg, y_deg = (
        np.degrees(np.arctan(offset_px / PX_PER_CM / distance_cm)) - centre
        for offset_px, centre in zip((np.arange(1920) - 959.5, 539.5 - np.arange(1080)), at, strict=True)
    )
    columns, rows = np.abs(x_deg) < reach_deg, np.abs(y_deg) < reach_deg
    return light[np.ix_(rows, columns)], *np.meshgrid(x_deg[columns], y_deg[rows])


def gabor(xy, contrast, sigma_deg, phase_rad, across, up):
    x, y = xy
    carrier = np.cos(2 * np.pi * (across * x + up * y) + phase_rad)
    return contrast * np.exp(-(x**2 + y**2) / (2 * sigma_deg**2)) * carrier


def test_gratings_have_their_size_frequency_orientation_and_contrast(open_window):
    window = open_window(49)
    for orientation_deg, contrast in zip(range(0, 180, 15), [0.2, 0.4, 0.8] * 4, strict=True):
        light = look(window, Gabor(CENTRE, 3.0, 6.0, orientation_deg, contrast, 1.0))
        shown, x, y = patch(light, 49, CENTRE, 2)
        ripple = shown / light[0, 0] - 1
        spectrum = np.abs(np.fft.rfft2(ripple[::-1], (1024, 1024)))
        row, column = np.unravel_index(spectrum.argmax(), spectrum.shape)
        across, up = np.fft.fftfreq(1024, x[0, 1] - x[0, 0])[[column, row]]
        assert np.hypot(across, up) == pytest.approx(6, abs=0.05)
        assert (np.degrees(np.arctan2(up, across)) - orientation_deg) % 180 == pytest.approx(90, abs=0.5)
        guess = 0.5, 0.4, 0.5, across, up
        fit, _ = curve_fit(gabor, (x.ravel(), y.ravel()), ripple.ravel(), guess)
        assert np.abs(fit[:2]) == pytest.approx([contrast, 0.5], rel=0.005)
        assert 2 * np.hypot(x, y)[ripple != 0].max() == pytest.approx(3, abs=0.05)
        assert ripple.mean() == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("gamma", [1.8, 2.2])
def test_the_blob_has_its_width_and_contrast_anywhere_on_the_screen(open_window, gamma):
    def gaussian(xy, rise, fwhm_deg, x_deg, y_deg):
        return rise * 0.5 ** (4 * ((xy[0] - x_deg) ** 2 + (xy[1] - y_deg) ** 2) / fwhm_deg**2)

    window = open_window(39, gamma=gamma)
    for at in (CENTRE, (0.013, -0.007), (-18.0, 11.0)):
        light = look(window, Blob(at, 0.43, 0.05), gamma=gamma)
        shown, x, y = patch(light, 39, at, 1)
        background = light[540, 1900]
        fit, _ = curve_fit(
            gaussian, (x.ravel(), y.ravel()), shown.ravel() - background, (0.03, 0.3, 0.1, 0.1)
        )
        rise, fwhm_deg, *centre = fit
        assert background == pytest.approx(0.5, abs=0.003)
        assert rise / (rise + 2 * background) == pytest.approx(0.05, rel=0.01)
        assert fwhm_deg == pytest.approx(0.43, rel=0.01)
        assert centre == pytest.approx([0, 0], abs=0.002)


def test_dithering_shows_a_blob_fainter_than_half_a_grey_level(open_window):
    light = look(open_window(39), Blob(CENTRE, 2.0, 0.002))
    shown, x, y = patch(light, 39, CENTRE, 3)
    expected = light[0, 0] * 2 * 0.002 / 0.998 * 0.5 ** (x**2 + y**2)
    assert len(np.unique(shown)) == 2
    assert np.sum(shown - light[0, 0]) == pytest.approx(expected.sum(), rel=0.03)


def test_places_and_sizes_follow_the_tangent(open_window):
    window = open_window(42)
    for item, width_deg, height_deg in (
        (Dot((20.0, -5.0), 0.5), 0.5, 0.5),
        (Box((-20.0, 5.0), 4.0, 1.0), 4.0, 1.0),
        (Cross((15.0, 0.0), 2.0), 2.0, 2.0),
    ):
        rows, columns = np.nonzero(look(window, item) < 0.11)
        edges_px = columns.min() - 960, columns.max() + 1 - 960, 540 - rows.max() - 1, 540 - rows.min()
        (x, y), half = item.at, np.array([-0.5, 0.5])
        edges_deg = np.concatenate([x + half * width_deg, y + half * height_deg])
        assert edges_px == pytest.approx(42 * PX_PER_CM * np.tan(np.radians(edges_deg)), abs=1)


def ink(window, logmar, name, symbols=False):
    """The letter's ink in pixels, and each pixel's place in strokes."""
    stroke_deg = 10**logmar / 60
    light = look(window, Optotype(CENTRE, logmar, name, symbols), background=1.0)
    shown, x, y = patch(light, 300, CENTRE, 8 * stroke_deg)
    return 1 - shown, x / stroke_deg, y / stroke_deg


def test_letters_have_their_size_from_the_smallest_to_the_largest(open_window):
    window = open_window(300)
    for logmar in (-0.2, 0.0, 0.2, 0.3, 0.45, 0.7, 1.0):
        shown, x, y = ink(window, logmar, "right")
        stroke_px = 300 * PX_PER_CM * np.tan(np.radians(10**logmar / 60))
        letter = np.where(np.maximum(np.abs(x), np.abs(y)) < 3.75, shown, 0)
        assert letter.sum(axis=0).max() == pytest.approx(5 * stroke_px, rel=0.01)
        assert letter.sum(axis=1).max() == pytest.approx(5 * stroke_px, rel=0.01)
        assert letter.sum() == pytest.approx(17 * stroke_px**2, rel=0.02)
        assert (shown - letter).sum() == pytest.approx(4 * 5 * stroke_px**2, rel=0.02)
        assert np.average(x[x > 3.75], weights=shown[x > 3.75]) == pytest.approx(5.5, abs=0.05)


def sketch(shown, x, y):
    """Whether there is ink at the middle of each of the letter's 5 by 5 cells."""
    cells = [[np.argmin(np.hypot(x - across, y - up)) for across in range(-2, 3)] for up in range(2, -3, -1)]
    return " ".join("".join(".#"[round(shown.flat[cell])] for cell in row) for row in cells)


def test_each_letter_is_the_one_that_its_arrow_answers(open_window):
    window = open_window(300)
    assert {name: sketch(*ink(window, 0.5, name)) for name in ARROWS} == {
        "left": "##### ....# ##### ....# #####",
        "right": "##### #.... ##### #.... #####",
        "up": "#.#.# #.#.# #.#.# #.#.# #####",
        "down": "##### #.#.# #.#.# #.#.# #.#.#",
    }
    assert {name: sketch(*ink(window, 0.5, name, symbols=True)) for name in ARROWS} == {
        "left": "#...# #...# ##### #...# #...#",
        "right": "##### ..#.. ..#.. ..#.. ..#..",
        "up": ".###. #...# #...# #...# .###.",
        "down": "#...# .#.#. .#.#. .#.#. ..#..",
    }


def test_the_printed_card_has_each_symbol_on_the_side_of_its_arrow(open_window):
    import resvg_py

    png = resvg_py.svg_to_bytes(svg_path=str(acuity.CARD), width=1200, dpi=96, skip_system_fonts=True)
    card = 1 - cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE) / 255
    x, y = np.meshgrid(np.linspace(-15, 15, 1200), np.linspace(15, -15, 1200))
    window = open_window(300)
    for name, (across, up) in zip(ARROWS, ((-9.5, 0), (9.5, 0), (0, 9.5), (0, -9.5)), strict=True):
        near = np.maximum(np.abs(x - across), np.abs(y - up)) < 3
        assert sketch(card[near], x[near] - across, y[near] - up) == sketch(*ink(window, 0.5, name, True))


def test_a_detector_finds_every_marker_where_the_layout_puts_it(open_window):
    window = open_window(markers=layout)
    corners, ids, _ = cv2.aruco.ArucoDetector(DICTIONARY).detectMarkers(window.read_pixels().copy())
    found = dict(zip(ids.ravel(), corners, strict=True))
    assert len(found) == len(layout(window.screen))
    for marker in layout(window.screen):
        square_cm = marker.size_cm / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        expected_px = (square_cm + np.array([marker.x_cm, -marker.y_cm])) * PX_PER_CM + (959.5, 539.5)
        assert found[marker.id][0] == pytest.approx(expected_px, abs=1.1)


def test_every_picture_that_a_task_names_is_drawn_at_its_size(open_window):
    window = open_window(49)
    plans = [battery.plan(0, window.screen, Eye.BOTH) for battery in (amblyopia, visual_field, attention)]
    trials = [trial for plan in plans for trial in plan]
    scenes = [trial.briefing.scene for trial in trials if trial.briefing]
    scenes += [scene for trial in trials for scene in play(trial.script, frame_s=1).scenes]
    names = {item.name for scene in scenes for item in scene.items if isinstance(item, Picture)}
    places = {name: (index % 7 * 5.0 - 15, index // 7 * 5.0 - 8) for index, name in enumerate(sorted(names))}
    light = look(window, *(Picture(at, 4.0, name) for name, at in places.items()))
    for name, at in places.items():
        shown, x, y = patch(light, 49, at, 2.5)
        assert 1.7 < np.maximum(np.abs(x), np.abs(y))[shown != light[0, 0]].max() < 2.03, name


@pytest.mark.parametrize(
    "text", ["Look at the cross. " * 8, "请看屏幕中间的十字" * 9], ids=["spaces", "no spaces"]
)
def test_words_are_translated_and_wrap_between_the_markers(open_window, text):
    window = open_window(49, translate=lambda message: text)
    light = look(window, Words((0.0, -5.0), 0.7, say("A short rest")), Dot((0.0, 5.0), 1.0))
    rows, columns = np.nonzero(light[540:] < 0.2)
    assert 216 <= columns.min() < 400 and 1520 < columns.max() <= 1704
    assert np.ptp(rows) > 50
    assert light[540 - 239, 960] == 0  # what follows words is still drawn


def test_chinese_letters_are_not_empty_boxes(open_window):
    window = open_window(49)
    assert not np.array_equal(look(window, Words(CENTRE, 1.0, "左")), look(window, Words(CENTRE, 1.0, "右")))
