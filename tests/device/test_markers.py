import subprocess

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.capture.frames import to_grey
from device.markers import CELLS, DICTIONARY, TILE_CELLS, corners_cm, layout
from device.scene import viewpoint
from device.scene.lens import intrinsics, measure_lens
from device.scene.search import search
from device.scene.tracker import MarkerTracker
from device.settings import Lens
from device.simulated.rendered import AT_REST, checked_hardware
from device.simulated.scene_camera import DISTORTION, MATRIX, SIZE, SceneCamera
from store.types.screen import Screen
from tests.conftest import program

SCREEN = Screen(distance_cm=49)
MARKERS = layout(SCREEN)
CAMERA = SceneCamera(SCREEN, MARKERS, seed=1)
POINTS_CM = np.array([(0.0, 0.0), (13, 6), (-13, 6), (13, -6), (-13, -6), (16, 0)])


def swayed(time_s):
    return AT_REST._replace(
        head_cm=tuple(3 * np.sin(time_s * np.array([1, 1.3, 0.7]))),
        head_deg=tuple(5 * np.sin(time_s * np.array([2, 1.7, 1.1]))),
    )


def hide(frame, quad):
    return cv2.circle(frame, quad.mean(axis=0).astype(int).tolist(), 45, 120, -1)


def placing_error_deg(homography, pose, camera=CAMERA, lens=None):
    """Of points on the screen, taken back from where the camera truly sees them."""
    pixels = camera.project(np.column_stack([POINTS_CM, np.zeros(len(POINTS_CM))]), pose)
    flat = cv2.undistortPoints(pixels[:, None], *intrinsics(lens or checked_hardware().lens, SIZE))[:, 0]
    directions = flat / np.sqrt(1 + np.sum(flat**2, axis=1, keepdims=True))
    found_cm = viewpoint.to_screen_cm(directions, np.array([homography] * len(flat)))
    return SCREEN.cm_to_deg(np.linalg.norm(found_cm - POINTS_CM, axis=1).max())


@given(st.floats(20, 120), st.sampled_from([(1920, 1080), (1366, 768), (1280, 1024)]))
def test_markers_and_their_margins_keep_to_the_corners_or_off_the_picture(width_cm, size_px):
    screen = Screen(*size_px, width_cm)
    for marker in layout(screen):
        half_cm = marker.size_cm / 2 * TILE_CELLS / CELLS
        for centre_cm, side_cm in ((marker.x_cm, screen.width_cm), (marker.y_cm, screen.height_cm)):
            assert abs(centre_cm) + half_cm == pytest.approx(side_cm / 2)
            assert abs(centre_cm) - half_cm == pytest.approx(side_cm / 2 - screen.marker_corner_cm)
    for marker in layout(screen, printed=True):
        assert abs(marker.x_cm) - marker.size_cm / 2 * TILE_CELLS / CELLS == pytest.approx(width_cm / 2)


def test_tracked_corners_are_true_to_a_tenth_of_a_pixel_while_the_head_sways():
    tracker = MarkerTracker(range(4))
    for pose in map(swayed, np.arange(40) / 30):
        found = tracker.track(CAMERA.render(pose))
        errors = [found[marker.id] - CAMERA.project(corners_cm(marker), pose) for marker in MARKERS]
        assert np.sqrt(np.mean(np.square(errors))) < 0.1


def test_markers_are_found_again_at_once_after_a_jerk_of_the_head():
    tracker = MarkerTracker(range(4))
    for _ in range(6):
        tracker.track(CAMERA.render(AT_REST))
    assert len(tracker.track(CAMERA.render(AT_REST._replace(head_deg=(9, -5, 8))))) == 4


def test_a_hidden_marker_is_not_reported_and_returns_with_the_frame_that_shows_it():
    tracker = MarkerTracker(range(4))
    for number, pose in enumerate(map(swayed, np.arange(25) / 30)):
        frame, hidden = CAMERA.render(pose), 3 <= number < 20
        if hidden:
            hide(frame, CAMERA.project(corners_cm(MARKERS[0]), pose))
        assert set(tracker.track(frame)) == ({1, 2, 3} if hidden else {0, 1, 2, 3})


@pytest.mark.parametrize("grey", [0, 128, 255])
def test_a_blank_frame_of_another_size_has_no_markers(grey):
    tracker = MarkerTracker(range(4))
    tracker.track(CAMERA.render(AT_REST))
    assert [tracker.track(np.full((240, 320), grey, np.uint8)) for _ in range(6)] == [{}] * 6


@pytest.mark.parametrize("name", ["initial_1", "initial_2", "final_2_2"])
def test_real_frames_lose_no_marker_against_the_default_search(shared_data, name):
    colour = cv2.imread(str(shared_data / "markers" / f"episode_coder_{name}.png"))
    by_default = set(cv2.aruco.ArucoDetector(DICTIONARY).detectMarkers(colour)[1].ravel())
    tracker = MarkerTracker(range(250))
    assert len(search(to_grey(colour))) >= {"initial_1": 35, "initial_2": 25, "final_2_2": 12}[name]
    for shift_px in (0, 0, 3, 9, 18, 22):
        assert by_default <= set(tracker.track(np.roll(to_grey(colour), shift_px, axis=1)))


@pytest.mark.parametrize("seen", [(0, 1, 2, 3), (0, 1, 2), (0, 2), (0, 1), (1, 2)])
def test_the_screen_is_placed_from_any_two_markers(seen):
    pose = swayed(1.0)
    corners = MarkerTracker(seen).track(CAMERA.render(pose))
    homography = viewpoint.locate(MARKERS, corners, checked_hardware().lens, SIZE)
    assert placing_error_deg(homography, pose) < (0.08 if len(seen) > 2 else 0.4)


def test_one_marker_or_a_misplaced_one_places_nothing():
    corners = MarkerTracker(range(4)).track(CAMERA.render(AT_REST))
    lens = checked_hardware().lens
    assert viewpoint.locate(MARKERS, {0: corners[0]}, lens, SIZE) is None
    assert viewpoint.locate(MARKERS, corners | {0: corners[0] + 60}, lens, SIZE) is None


def test_the_lens_is_measured_and_without_it_the_screen_is_misplaced():
    lens = checked_hardware().lens
    assert lens.focal_widths == pytest.approx(MATRIX[0, 0] / SIZE[0], rel=0.01)
    assert lens.k1 == pytest.approx(DISTORTION[0], abs=0.03)
    pose = AT_REST._replace(head_deg=(5, 5, 0))
    corners = MarkerTracker(range(4)).track(CAMERA.render(pose))
    unbent = viewpoint.locate(MARKERS, corners, Lens(lens.focal_widths), SIZE)
    corrected_deg = placing_error_deg(viewpoint.locate(MARKERS, corners, lens, SIZE), pose)
    assert placing_error_deg(unbent, pose, lens=Lens(lens.focal_widths)) > 3 * corrected_deg


def test_views_that_are_all_alike_measure_no_lens():
    views = [MarkerTracker(range(4)).track(CAMERA.render(AT_REST)) for _ in range(8)]
    assert measure_lens(MARKERS, views, SIZE, Lens.nominal(80)) is None


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("away_cm", [-10, 15])
def test_distance_and_uprightness_hold_however_the_camera_is_mounted(turns, away_cm):
    frame = np.rot90(CAMERA.render(AT_REST._replace(head_cm=(0, 0, away_cm))), turns).copy()
    size, lens = frame.shape[::-1], checked_hardware().lens
    lens = Lens(lens.focal_widths * SIZE[0] / size[0], lens.k1)
    homography = viewpoint.locate(MARKERS, MarkerTracker(range(4)).track(frame), lens, size)
    assert viewpoint.distance_cm(homography) == pytest.approx(SCREEN.distance_cm + away_cm, abs=1)
    assert homography[0, 0] > 0.95 and homography[1, 1] < -0.95


def test_printed_markers_place_the_screen_too():
    markers = layout(SCREEN, printed=True)
    camera, pose = SceneCamera(SCREEN, markers, seed=2), swayed(2.0)
    corners = MarkerTracker(range(4)).track(camera.render(pose))
    homography = viewpoint.locate(markers, corners, checked_hardware().lens, SIZE)
    assert placing_error_deg(homography, pose, camera) < 0.1


def test_the_printed_page_shows_each_marker_in_its_place_at_its_true_size(kiosk, tmp_path):
    page, picture = tmp_path / "markers.html", tmp_path / "page.png"
    assert kiosk("markers", page).returncode == 0
    flags = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path}/profile", "--window-size=900,1000"]
    subprocess.run(
        [program("chromium"), *flags, f"--screenshot={picture}", page.as_uri()], capture_output=True
    )
    found = search(cv2.imread(str(picture), cv2.IMREAD_GRAYSCALE))
    middle = np.mean(list(found.values()), axis=(0, 1))
    for marker in layout(SCREEN, printed=True):
        quad = found[marker.id]
        assert (quad[1] - quad[0]) * 2.54 / 96 == pytest.approx((marker.size_cm, 0), abs=0.05)
        assert tuple(np.sign(quad.mean(axis=0) - middle)) == (np.sign(marker.x_cm), -np.sign(marker.y_cm))
