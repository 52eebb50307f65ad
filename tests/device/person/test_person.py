import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.simulated.field import INTACT, from_points, loss
from device.simulated.person import Person
from device.simulated.traits import EyeTraits, Traits
from store.types.recording import Eye
from store.types.scene import CENTRE, Ask, Blob, Gabor, Optotype, Picture, Scene
from tests.device.person.showing import CROSS, Showing, dot

ATTENTIVE = Traits(lapse_hz=0, mistake_chance=0)


def seated(refresh_hz=60, seed=1, **traits):
    showing = Showing(Person(replace(ATTENTIVE, **traits), seed), refresh_hz)
    showing.show(CROSS, 1)
    return showing


@pytest.mark.parametrize("refresh_hz", [30, 60, 144])
def test_latency_is_the_trait_at_any_display_rate(refresh_hz):
    showing, latencies_s = seated(refresh_hz, latency_s=0.25), []
    for _ in range(150):
        latencies_s.append(showing.first_saccade(showing.show(dot((10, 0)), 0.7))[0])
        showing.show(CROSS, 1)
    assert np.mean(latencies_s) == pytest.approx(0.25, abs=0.012)


@pytest.mark.parametrize(("amplitude_deg", "peak_deg_s"), [(5, 230), (10, 340), (20, 450)])
def test_saccades_keep_to_the_main_sequence_and_are_corrected(amplitude_deg, peak_deg_s):
    showing = seated()
    _, x_deg, _ = showing.gaze(showing.show(dot((amplitude_deg, 0)), 1.5))
    assert np.diff(x_deg).max() * 1000 == pytest.approx(peak_deg_s, rel=0.15)
    assert x_deg[-1] == pytest.approx(amplitude_deg, abs=0.7)


@pytest.mark.parametrize("refresh_hz", [30, 144])
def test_a_low_pursuit_gain_is_made_up_by_saccades(refresh_hz):
    def pursue(gain):
        showing = seated(refresh_hz, pursuit_gain=gain)
        times_s, x_deg, _ = showing.gaze(showing.show(lambda t: dot((15 * math.sin(0.6 * t), 0)), 30))
        speeds, wanted = np.diff(x_deg) * 1000, 9 * np.cos(0.6 * times_s[1:])
        assert np.abs(x_deg - 15 * np.sin(0.6 * times_s)).mean() < 0.8
        return np.median(speeds / wanted), np.count_nonzero(np.diff(np.abs(speeds) > 30)) / 2

    (high, few), (low, many) = pursue(0.95), pursue(0.6)
    assert (high, low) == pytest.approx((0.95, 0.6), abs=0.06)
    assert many > 2 * few


def test_the_past_never_changes_and_one_moment_agrees_with_many():
    showing, early = seated(), []
    for frame in range(300):
        showing.show(dot((10 * math.sin(frame / 20), 5.0 * (frame // 50 % 2))), 1 / 60)
        early.append((showing.time_s + 0.03, showing.person.pose(showing.time_s + 0.03)))
    assert all(showing.person.pose(time_s) == pose for time_s, pose in early)
    times_s = np.array([time_s for time_s, _ in early])
    path = showing.person.path
    assert np.allclose(path.trace(times_s).T, [path.at(time_s) for time_s in times_s])


def test_a_pickled_twin_behaves_alike_and_another_visit_does_not():
    person = Person(Traits(), 5)
    people = [person, pickle.loads(pickle.dumps(person)), Person(Traits(), 5, visit=1)]
    for each in people:
        Showing(each).show(dot((5, 5)), 2)
    first, twin, later = (each.pose(1.5) for each in people)
    assert first == twin != later


def test_blinks_and_sway_have_the_size_of_their_traits():
    person = Person(Traits(blink_hz=0.3, sway_cm=3, sway_deg=5), 2)
    times_s = np.arange(0, 1000, 0.02)
    assert np.count_nonzero(np.diff(person.body.opening(times_s) < 0.5)) / 2 == pytest.approx(300, rel=0.12)
    offset_cm, rotation_deg = person.body.head(times_s)
    assert 2.7 < np.abs(offset_cm).max() <= 3
    assert 4.5 < np.abs(rotation_deg).max() <= 5


def test_a_squinting_eye_takes_up_fixation_when_the_other_is_covered():
    showing = seated(left=EyeTraits(squint_deg=(5, 0)))
    assert showing.person.pose(0.9).left.x_deg == pytest.approx(5, abs=0.6)
    showing.person.cover(Eye.LEFT)
    pose = showing.person.pose(0.9)
    assert pose.left.x_deg == pytest.approx(0, abs=0.6)
    assert pose.right.covered and not pose.left.covered


def test_counts_the_pictures_by_looking_at_each():
    names = ["cat", "owl", "cat", "fox", "owl", "cat"]
    pictures = tuple(Picture((5.0 * index - 12, 3.0), 2.8, name) for index, name in enumerate(names))
    showing = seated()
    _, x_deg, _ = showing.gaze(showing.show(Scene(pictures, Ask.COUNT, subject="cat"), 4.5))
    assert showing.keys == ["3"]
    assert all(np.mean(np.abs(x_deg - picture.at[0]) < 2) > 0.02 for picture in pictures)


def right_share(showing, scene, times=150):
    showing.keys.clear()
    for _ in range(times):
        showing.show(scene, 2.5)
        showing.show(Scene(), 0.2)
    assert len(showing.keys) == times
    return showing.keys.count("up") / times


@pytest.mark.parametrize(
    ("viewing", "logmar", "share"),
    [
        (Eye.LEFT, 0.1, 0.25),
        (Eye.LEFT, 0.4, 0.8),
        (Eye.LEFT, 0.7, 1),
        (Eye.RIGHT, 0.2, 1),
        (Eye.BOTH, 0.2, 1),
    ],
)
def test_letters_are_read_with_the_uncovered_eye(viewing, logmar, share):
    showing = seated(30, left=EyeTraits(acuity_logmar=0.4))
    showing.person.cover(viewing)
    scene = Scene((Optotype(CENTRE, logmar, "up"),), Ask.NAME_OPTOTYPE)
    assert right_share(showing, scene) == pytest.approx(share, abs=0.1)


@pytest.mark.parametrize(("contrast", "share"), [(0.001, 0.25), (0.2, 1)])
def test_a_grating_is_named_only_if_it_is_seen(contrast, share):
    scene = Scene((Gabor(CENTRE, 3, 6, 90, contrast, 0),), Ask.NAME_ORIENTATION, CENTRE, "up")
    assert right_share(seated(30), scene) == pytest.approx(share, abs=0.1)


@pytest.mark.parametrize(("hears", "keys"), [(True, ["space"]), (False, [])])
def test_a_cue_is_answered_by_those_who_hear(hears, keys):
    showing, waiting = seated(hears=hears), Scene(ask=Ask.PRESS_ON_CUE)
    showing.show(waiting, 2)
    showing.show(waiting._replace(cue=True), 1 / 60)
    showing.show(waiting, 2)
    assert showing.keys == keys


def test_waits_for_the_cue_and_then_looks():
    showing, waiting = seated(early_look_chance=0), dot((15, 0), Ask.WAIT_FOR_CUE)
    assert showing.first_saccade(showing.show(waiting, 1)) is None
    cue_s = showing.show(waiting._replace(cue=True), 1 / 60)
    showing.show(waiting, 1)
    assert showing.first_saccade(cue_s) == pytest.approx((0.21, 1), abs=0.12)


@pytest.mark.parametrize(
    ("place", "contrast", "seen"),
    [((-10, 4), 0.05, True), ((10, 4), 0.05, False), ((-15, -1.5), 0.05, False), ((10, 4), 1.0, True)],
    ids=["seeing half", "lost half", "blind spot", "bold in the lost half"],
)
def test_a_blob_draws_the_eye_only_where_it_is_seen(place, contrast, seen):
    showing, found = seated(left=EyeTraits(field=loss("hemianopic", 18, right=1))), 0
    showing.person.cover(Eye.LEFT)
    for _ in range(30):
        _, x_deg, _ = showing.gaze(showing.show(Scene((Blob(place, 0.43, contrast),), Ask.LOOK, place), 0.6))
        found += abs(x_deg[-1] - place[0]) < 3
        showing.show(CROSS, 1)
    assert found > 24 if seen else found < 6


def test_a_perimeter_grid_is_read_with_its_meridians_and_mirrored_for_the_other_eye():
    x_deg, y_deg = np.array([-3.0, 3, -3, 3]), np.array([3.0, 3, -3, -3])
    field = from_points(x_deg, y_deg, np.array([-20.0, 0, 0, 0]))
    assert [field.at(*place) for place in [(-0.1, 9), (0.1, 9), (-50, 50), (-9, -0.1)]] == [-20, 0, -20, 0]
    assert field.at(-0.5, 0.5) == INTACT.at(0, 0) == 0
    assert field.mirrored().at(9, 9) == -20


places = st.tuples(st.floats(-30, 30), st.floats(-20, 20))
items = st.one_of(
    places.map(lambda at: Blob(at, 0.43, 0.05)),
    places.map(lambda at: Picture(at, 2, "cat")),
    places.map(lambda at: Optotype(at, 0.3, "up")),
    places.map(lambda at: Gabor(at, 3, 6, 45, 0.4, 0)),
)
scenes = st.builds(
    Scene, st.lists(items, max_size=3).map(tuple), st.sampled_from(Ask), st.none() | places, cue=st.booleans()
)


@given(st.lists(st.tuples(scenes, st.sampled_from([1 / 60, 0.1, 1.5])), min_size=1, max_size=12))
def test_no_run_of_scenes_makes_the_eyes_teleport_or_run_away(run):
    showing = Showing(Person(Traits(), 0))
    for scene, duration_s in run:
        showing.show(scene, duration_s)
    _, x_deg, y_deg = showing.gaze(0)
    assert np.hypot(np.diff(x_deg), np.diff(y_deg)).max() * 1000 < 700
    assert np.hypot(x_deg, y_deg).max() < 70
