import numpy as np
import pytest

from device.footage import video_frames
from device.pupil.search import find_pupil
from device.pupil.tracker import PupilTracker
from tests.device import pupil_damage
from tests.device.pupil_drawing import draw_eye, miss_px
from tests.device.pupil_sets import read_stills

CENTRE = (90.3, 101.6)
SHUT = draw_eye(CENTRE, 30, lid=192)


@pytest.mark.parametrize(
    ("shape", "diameter_px"),
    [((128, 128), 14), ((128, 128), 56), ((400, 400), 70), ((720, 1280), 45), ((720, 1280), 220)],
)
def test_one_set_of_defaults_places_a_pupil_of_any_size_within_a_fraction_of_a_pixel(shape, diameter_px):
    centre = (0.45 * shape[1] + 0.3, 0.55 * shape[0] + 0.1)
    pupil = find_pupil(draw_eye(centre, diameter_px, shape))
    assert miss_px(pupil, centre) < 0.3
    assert pupil.diameter_px == pytest.approx(diameter_px, rel=0.03)


@pytest.mark.parametrize("angle_deg", [20, 90, 140])
def test_a_slanted_pupil_keeps_its_diameter_and_shows_its_slant(angle_deg):
    pupil = find_pupil(draw_eye(CENTRE, 40, squash=0.6, angle_deg=angle_deg))
    assert miss_px(pupil, CENTRE) < 0.3
    assert (pupil.major_px, pupil.minor_px, pupil.angle_deg) == pytest.approx((40, 24, angle_deg), abs=1.5)


@pytest.mark.parametrize(
    ("shades", "noise"),
    [((25, 40, 200), 2), ((100, 110, 125), 1.5), ((40, 110, 170), 35)],
    ids=["dark iris", "low contrast", "heavy noise"],
)
def test_the_pupil_and_not_the_iris_is_found_in_a_poor_picture(shades, noise):
    for seed in range(5):
        pupil = find_pupil(draw_eye(CENTRE, 36, shades=shades, noise=noise, seed=seed))
        assert miss_px(pupil, CENTRE) < 1.5
        assert pupil.diameter_px == pytest.approx(36, rel=0.1)


@pytest.mark.parametrize("spoil", pupil_damage.DAMAGE)
def test_a_spoiled_picture_still_gives_the_centre(spoil):
    rng = np.random.default_rng(0)
    spoiled = [spoil(draw_eye(CENTRE, 36), np.array([*CENTRE, 36]), rng) for _ in range(10)]
    assert sum(miss_px(find_pupil(grey), truth) < 2 for grey, truth in spoiled) >= 8


def test_confidence_falls_as_the_lid_comes_down_and_half_a_pupil_is_no_position():
    clear, touched, halved = (find_pupil(draw_eye(CENTRE, 36, lid=CENTRE[1] - gap)) for gap in (40, 16, 0))
    assert clear.confidence > touched.confidence > halved.confidence
    assert miss_px(touched, CENTRE) < 0.5
    assert not halved.usable


@pytest.mark.parametrize(
    "grey",
    [
        SHUT,
        np.zeros((200, 200), np.uint8),
        np.full((128, 128), 255, np.uint8),
        np.random.default_rng(0).integers(0, 256, (240, 320), np.uint8),
        np.tile(np.arange(256, dtype=np.uint8), (200, 1)),
        np.zeros((1, 1), np.uint8),
        np.random.default_rng(0).integers(0, 256, (16, 4000), np.uint8),
    ],
    ids=["shut", "black", "white", "noise", "slope", "one pixel", "strip"],
)
def test_a_picture_without_a_pupil_has_no_position(grey):
    for pupil in (find_pupil(grey), PupilTracker().track(grey)):
        assert pupil is None or not pupil.usable


def test_the_tracker_follows_drift_and_saccades_without_lag():
    steps = np.tile([0.2] * 9 + [25] + [-0.2] * 9 + [-25], 4)
    tracker = PupilTracker()
    for seed, x_px in enumerate(80 + np.cumsum(steps)):
        assert miss_px(tracker.track(draw_eye((x_px, 96), 30, seed=seed)), (x_px, 96)) < 0.2


def test_the_tracker_follows_the_pupils_size():
    tracker = PupilTracker()
    for seed, diameter_px in enumerate(np.linspace(50, 20, 60)):
        pupil = tracker.track(draw_eye(CENTRE, diameter_px, seed=seed))
        assert pupil.diameter_px == pytest.approx(diameter_px, abs=1)


def test_a_blink_has_no_position_and_the_first_open_frame_has_one_wherever_the_eye_went():
    tracker = PupilTracker()
    tracker.track(draw_eye(CENTRE, 30))
    iris_alone = draw_eye(CENTRE, 30, lid=CENTRE[1] + 18)
    for grey in [iris_alone, *[SHUT] * 30, iris_alone]:
        assert miss_px(tracker.track(grey), CENTRE) == np.inf
    assert miss_px(tracker.track(draw_eye((130, 70), 30)), (130, 70)) < 0.3


def test_a_known_pupil_is_kept_under_a_low_lid():
    tracker = PupilTracker()
    for gap_px in range(30, 8, -1):
        assert miss_px(tracker.track(draw_eye(CENTRE, 36, lid=CENTRE[1] - gap_px)), CENTRE) < 1.5


def test_a_fit_made_under_a_lid_leaves_no_error_once_the_lid_has_lifted():
    tracker = PupilTracker()
    gaps_px = [40, -40, -40, *range(-4, 24, 2), 24, 24, 24, 24, 24]
    pupils = [tracker.track(draw_eye(CENTRE, 36, lid=CENTRE[1] - gap_px)) for gap_px in gaps_px]
    assert miss_px(pupils[-1], CENTRE) < 0.3


@pytest.mark.parametrize(("shape", "diameter_px"), [((192, 192), 60), ((400, 400), 24)])
def test_the_tracker_takes_up_another_eye_or_another_size_of_frame(shape, diameter_px):
    tracker = PupilTracker()
    tracker.track(draw_eye((140, 60), 24))
    pupils = [tracker.track(draw_eye(CENTRE, diameter_px, shape, seed=seed)) for seed in range(30)]
    assert miss_px(pupils[-1], CENTRE) < 0.3


@pytest.mark.parametrize(("name", "pure_misses"), [("meye", 0.032), ("low-contrast", 0.377)])
def test_real_open_eyes_are_missed_half_as_often_as_by_pure(shared_data, name, pure_misses):
    eyes = [still for still in read_stills(shared_data / "pupils" / name) if still.is_open]
    assert np.mean([miss_px(find_pupil(eye.grey), eye.pupil) > 5 for eye in eyes]) <= pure_misses / 2


def test_real_blinks_seldom_get_a_centre(shared_data):
    pupils = [
        find_pupil(still.grey) for still in read_stills(shared_data / "pupils" / "meye") if still.is_shut
    ]
    assert np.mean([bool(pupil and pupil.usable) for pupil in pupils]) <= 0.11


def test_a_real_clips_blinks_are_gaps_and_its_iris_is_never_taken_for_the_pupil(shared_data):
    tracker = PupilTracker()
    frames = video_frames(shared_data / "eye-videos" / "three-blinks.mp4", pytest.fail)
    pupils = [tracker.track(grey) for grey in frames]
    diameters_px = np.array([pupil.diameter_px if pupil and pupil.usable else np.nan for pupil in pupils])
    assert np.isnan(diameters_px[[23, 137, 209]]).all()
    assert np.isfinite(diameters_px).mean() > 0.75
    assert np.nanmax(diameters_px) < 1.4 * np.nanmedian(diameters_px)
