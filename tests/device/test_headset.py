from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device import advice
from device.gaze.fitting import fit_mapping
from device.gaze.history import KEPT_ROWS, Series, Sightings, homographies_at
from device.gaze.slip import SlipWatch
from device.gaze.validation import judge
from device.headset import Headset
from device.scene.viewpoint import to_directions
from device.settings import Role
from device.simulated.person import Person
from device.simulated.rendered import SETTINGS, VirtualFeed, checked_hardware
from device.simulated.traits import Traits
from device.tracker import Slip
from store.types.recording import Eye, Track
from store.types.scene import CENTRE, Ask, Dot, Scene
from store.types.screen import Screen
from tasks import calibration
from tasks.amblyopia.protocol import NEEDS
from tasks.attention.protocol import NEEDS as WIDEST
from tasks.script import Now, Step
from tests.device.sitting import CROSS, Sitting, attentive, swaying


def dot(at):
    return Scene((Dot(at, 0.5),), Ask.LOOK, at)


def path(script):
    now, rows = Now(), []
    for step in script(now, NEEDS):
        rows.append((now.time_s, *step.scene.target))
        now.time_s += 1 / 60
    return Track(*np.transpose(rows))


@pytest.mark.parametrize(("needs", "rate_hz"), [(NEEDS, 30), (WIDEST, 120)])
def test_gaze_is_where_the_eyes_truly_point_while_the_head_sways(needs, rate_hz):
    sitting = Sitting(swaying(attentive(rate_hz)), needs, rate_hz)
    assert sitting.calibrate().good_eyes == Eye.BOTH.sides
    sizes = []
    for x_deg in (-0.9 * needs.half_width_deg, 0.9 * needs.half_width_deg):
        sitting.show(dot((x_deg, 0)), 0.6)
        played = sitting.show(dot((x_deg, 0)), 0.6)
        assert (
            np.median([*sitting.errors_deg(played, Eye.LEFT), *sitting.errors_deg(played, Eye.RIGHT)]) < 0.5
        )
        left, _ = sitting.headset.samples(played.start_s, played.end_s)
        assert np.median(np.diff(left.time_s)) == pytest.approx(1 / rate_hz)
        sizes.append(
            np.nanmedian(left.pupil_mm / [sitting.person.pose(at_s).left.pupil_mm for at_s in left.time_s])
        )
    assert sizes == pytest.approx([1, 1], abs=0.1)
    assert sizes[0] == pytest.approx(sizes[1], abs=0.025)
    assert sitting.headset.latest(played.end_s) == pytest.approx((x_deg, 0), abs=1)


@pytest.mark.parametrize(
    "elsewhere",
    [lambda x, y: CENTRE, lambda x, y: (y, x / 2)],
    ids=["stares ahead", "looks at something else"],
)
def test_someone_who_looks_elsewhere_is_rejected(elsewhere):
    sitting = Sitting(attentive())

    def ignoring(script):
        def steps(now):
            for step in script(now, NEEDS):
                yield Step(dot(elsewhere(*step.scene.target)))

        shown = path(script)
        return replace(shown, time_s=shown.time_s + sitting.play(steps).start_s)

    # A stare fails in the fit; a fit that went well must still fail when the check is ignored.
    fit = ignoring(calibration.fit) if elsewhere(1, 1) == CENTRE else sitting.points(calibration.fit)
    outcome = sitting.headset.calibrate(fit, ignoring(calibration.check), Eye.BOTH)
    assert outcome.good_eyes == ()
    assert outcome.advice == advice.NOT_FOLLOWING
    played = sitting.show(CROSS, 0.3)
    assert sitting.headset.latest(played.end_s) is None
    assert all(np.isnan(track.x_deg).all() for track in sitting.headset.samples(played.start_s, played.end_s))


def test_one_good_eye_is_enough_and_a_covered_eye_is_noticed():
    sitting = Sitting(attentive())
    assert sitting.headset.view(Eye.BOTH).advice is None
    assert sitting.headset.view(Eye.RIGHT).advice == advice.COVER[Eye.LEFT]
    sitting.person.cover(Eye.RIGHT)
    outcome = sitting.calibrate()
    assert (outcome.good_eyes, outcome.advice) == ((Eye.RIGHT,), advice.AIM[Eye.LEFT])
    assert sitting.headset.view(Eye.RIGHT).advice is None
    assert sitting.headset.view(Eye.BOTH).advice == advice.AIM[Eye.LEFT]
    played = sitting.show(CROSS, 1.5)
    left, right = sitting.headset.samples(played.start_s + 0.7, played.end_s)
    assert np.isnan(left.x_deg).all() and len(left.time_s) > 20
    assert np.nanmedian(np.hypot(right.x_deg, right.y_deg)) < 0.6


@pytest.mark.parametrize(("seated_cm", "words"), [(62, "closer"), (38, "further")])
def test_the_markers_tell_how_far_to_move(seated_cm, words):
    feed = VirtualFeed(Person(Traits(sway_cm=0), 0), Screen(distance_cm=seated_cm), 30)
    headset = Headset(feed, Screen(distance_cm=50), SETTINGS, checked_hardware())
    for time_s in np.arange(0, 0.5, 0.05):
        headset.latest(time_s)
    told = headset.view(Eye.BOTH).screen_advice
    assert words in str(told) and told.values["cm"] == pytest.approx(12, abs=1)


@pytest.mark.parametrize("exchanged", [False, True])
def test_each_eye_is_named_rightly_and_shown_upright_even_if_the_cameras_began_exchanged(exchanged):
    person = attentive(2)
    sitting = Sitting(person, order=(Role.RIGHT, Role.LEFT, Role.SCENE) if exchanged else Role)
    person.cover(Eye.RIGHT)
    assert sitting.calibrate(Eye.RIGHT).good_eyes == (Eye.RIGHT,)
    heights = []
    for y_deg in (7, -7):
        sitting.show(dot((0, y_deg)), 0.8)
        view = sitting.headset.view(Eye.RIGHT)
        x, y = np.multiply(view.right.pupil[:2], view.right.picture.shape[1]).astype(int)
        assert view.advice is None and view.right.picture[y, x] < 60
        heights.append(y)
    assert heights[1] > heights[0] + 4


def test_the_cameras_delay_is_taken_off_every_stamp():
    stamps_s = []
    for delay_s in (0, 0.07):
        hardware = replace(checked_hardware(), delay_s=delay_s)
        headset = Headset(VirtualFeed(attentive(), Screen(), 30), Screen(), SETTINGS, hardware)
        for time_s in (1.0, 1.3):
            headset.latest(time_s)
        stamps_s.append(headset.samples(0, 2)[0].time_s)
    assert len(stamps_s[0]) == 9 and stamps_s[0] - stamps_s[1] == pytest.approx(0.07)


def test_gaze_is_missing_while_the_screen_is_not_seen():
    sitting = Sitting(attentive())
    sitting.calibrate()
    sitting.hub.stalled.add(Role.SCENE)
    played = sitting.show(CROSS, 0.45)
    assert sitting.headset.latest(played.end_s) is None
    assert np.isnan(sitting.headset.samples(played.start_s + 0.15, played.end_s)[0].x_deg).all()


@pytest.mark.parametrize("slip_mm", [(0, -2), (1.4, 1.4)])
def test_a_slip_of_two_millimetres_is_noticed_and_mended(slip_mm):
    sitting = Sitting(attentive(3))
    sitting.calibrate()
    assert sitting.cross() is Slip.NONE
    sitting.person.slip(*slip_mm)
    assert sitting.cross() is Slip.SUSPECTED
    outcome = sitting.validate()
    assert outcome.slipped and outcome.good_eyes == Eye.BOTH.sides
    assert sitting.cross() is Slip.NONE
    assert np.median(sitting.errors_deg(sitting.show(CROSS, 0.5), Eye.LEFT)) < 0.6


def test_a_slip_too_large_to_correct_leaves_no_calibration():
    sitting = Sitting(attentive(3))
    sitting.calibrate()
    sitting.person.slip(4.5, 0)
    outcome = sitting.validate()
    assert outcome.slipped and not outcome.good_eyes
    assert sitting.headset.latest(sitting.show(CROSS, 0.3).end_s) is None


def test_crosses_and_a_passed_validation_change_no_sample():
    sitting = Sitting(attentive(4))
    sitting.calibrate()
    played = sitting.show(dot((1.0, 0.0)), 1.5)
    before = sitting.headset.samples(played.start_s, played.end_s - 0.2)[0].x_deg
    sitting.headset.slip(CENTRE, played.start_s, played.end_s)
    assert not sitting.validate().slipped
    np.testing.assert_array_equal(
        sitting.headset.samples(played.start_s, played.end_s - 0.2)[0].x_deg, before
    )


def at_cross(watch, left_deg, right_deg):
    time_s = np.arange(45) / 30
    tracks = (Track(time_s, *np.broadcast_to(eye_deg, (45, 2)).T) for eye_deg in (left_deg, right_deg))
    return watch.cross(tuple(tracks), CENTRE, 0.0) is Slip.SUSPECTED


@given(st.integers(0, 10_000))
def test_an_unsteady_eye_beside_a_steady_one_is_never_taken_for_a_slip(seed):
    rng, watch = np.random.default_rng(seed), SlipWatch()
    for _ in range(12):
        wandering = rng.normal(0, 0.8, 2) + rng.normal(0, 0.2, (45, 2)).cumsum(axis=0) / 2
        assert not at_cross(watch, wandering, rng.normal(0, 0.3, 2))


def test_a_small_drift_or_one_knocked_camera_is_noticed_when_it_persists():
    for left_deg, right_deg in [((1.5, 0), (1.4, 0.2)), ((0, 6), (0, 0))]:
        watch = SlipWatch()
        assert [at_cross(watch, left_deg, right_deg) for _ in range(3)] == [False, False, True]


def test_someone_who_keeps_looking_away_stops_raising_alarms_but_a_slip_still_does():
    watch, alarms = SlipWatch(), 0
    for away_deg in [(8, 0), (0, 8), (-8, 0), (0, -8)] * 3:
        if at_cross(watch, away_deg, away_deg):
            alarms += 1
            watch.settle(had_slipped=False)
    assert alarms == 2
    assert [at_cross(watch, (0, 11), (0, 11)) for _ in range(2)] == [False, True]


@given(st.floats(0, 2), st.floats(0, 1))
def test_validation_passes_up_to_its_limits_of_error_and_of_frames_that_never_came(error_deg, lost_share):
    check = path(calibration.check)
    came = (np.arange(len(check.time_s)) % 20 >= 20 * lost_share) | (check.time_s < 0.5)
    outcome = judge(
        Eye.LEFT, Track(check.time_s[came], check.x_deg[came] + error_deg, check.y_deg[came]), check
    )
    if error_deg > 0.81 or lost_share > 0.45:
        assert not outcome.accepted
    elif error_deg < 0.79 and lost_share < 0.3:
        assert outcome.accepted and outcome.error_deg == pytest.approx(error_deg, abs=1e-9)


@pytest.mark.parametrize("lag_s", [0, 0.15])
def test_the_glides_settle_the_sixth_term_however_late_the_eye_follows(lag_s):
    screen, target = Screen(distance_cm=49), path(calibration.fit)
    square_on = np.array([[1, 0, 0], [0, -1, 0], [0, 0, screen.distance_cm]], float)

    def seen(x_deg, y_deg):
        homographies = np.array([square_on] * len(x_deg))
        right, down = to_directions(screen.deg_to_cm(np.column_stack([x_deg, y_deg])), homographies).T
        centres = 0.5 + np.column_stack([right, down + 0.3 * right**2]) / 3
        return Sightings(target.time_s[: len(x_deg)], centres, np.ones_like(centres), homographies)

    followed = (
        np.interp(target.time_s - lag_s, target.time_s, axis) for axis in (target.x_deg, target.y_deg)
    )
    gaze = fit_mapping(seen(*followed), target, screen).track(seen([0, 14], [7, 0]), screen)
    assert [*gaze.x_deg, *gaze.y_deg] == pytest.approx([0, 14, 7, 0], abs=0.1)


def test_history_is_bounded_keeps_time_rising_and_does_not_bridge_long_gaps():
    poses = Series(9)
    for time_s in [*range(-KEPT_ROWS, 0), 0.0, 0.1, 0.05, 1.0]:
        poses.add(time_s, *[time_s] * 9)
    assert len(poses.rows) == KEPT_ROWS
    found = homographies_at(poses, np.array([0.05, 0.5, 1.05, 1.2]))[:, 0, 0]
    assert found == pytest.approx([0.05, np.nan, 1.0, np.nan], nan_ok=True)
