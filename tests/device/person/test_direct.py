from dataclasses import replace

import numpy as np
import pytest

from device import advice
from device.simulated.adults import field_adult
from device.simulated.children import amblyopia_child, attention_child
from device.simulated.direct import NOISE_DEG, DirectTracker
from device.simulated.person import Person
from device.simulated.traits import EyeTraits, Traits
from device.tracker import Slip
from store.types.recording import Eye, Track
from store.types.scene import CENTRE
from store.types.screen import Screen
from tests.device.person.showing import CROSS, Showing, dot

POINTS = np.array([(-9.0, 5), (9, 5), (9, -5), (-9, -5)])
ATTENTIVE = Traits(lapse_hz=0)


def show_points(showing, shown=POINTS):
    """Gives the path of `POINTS`, whatever the person was shown."""
    start_s = showing.time_s
    for point in shown.tolist():
        showing.show(dot(tuple(point)), 1.2)
    return Track(start_s + np.arange(4 * 72) / 60, *np.repeat(POINTS, 72, axis=0).T)


def calibrated(traits=ATTENTIVE, rate_hz=30, viewing=Eye.BOTH, checked=POINTS, seed=3):
    showing = Showing(Person(traits, seed))
    showing.person.cover(viewing)
    tracker = DirectTracker(showing.person, Screen(), rate_hz)
    return showing, tracker, tracker.calibrate(show_points(showing), show_points(showing, checked), viewing)


@pytest.mark.parametrize("rate_hz", [30, 120, 250])
def test_samples_come_at_the_cameras_rate_and_none_in_blinks(rate_hz):
    showing, tracker, _ = calibrated(rate_hz=rate_hz)
    left, _ = tracker.samples(showing.show(CROSS, 60) + 1, showing.time_s)
    assert np.diff(left.time_s) == pytest.approx(1 / rate_hz)
    shut = showing.person.body.opening(left.time_s) < 0.1
    assert shut.any() and np.isnan(left.x_deg[shut]).all() and np.isnan(left.pupil_mm[shut]).all()
    assert tracker.latest(left.time_s[shut][0] + 1e-6) is None
    assert tracker.latest(left.time_s[~np.isnan(left.x_deg)][0]) == pytest.approx(CENTRE, abs=1)


def test_the_typical_eye_has_the_stated_noise():
    noises_deg = []
    for seed in range(100):
        showing, tracker, _ = calibrated(seed=seed)
        left, _ = tracker.samples(showing.show(CROSS, 5) + 1, showing.time_s)
        noises_deg.append(np.nanstd(left.x_deg - showing.person.gaze_deg(left.time_s)[0, 0]))
    assert np.median(noises_deg) == pytest.approx(NOISE_DEG, rel=0.12)


def test_someone_who_looks_elsewhere_is_not_calibrated_and_gives_no_gaze():
    showing, tracker, outcome = calibrated(checked=POINTS / 2)
    assert (outcome.good_eyes, outcome.advice) == ((), advice.NOT_FOLLOWING)
    assert tracker.latest(showing.time_s) is None
    assert all(np.isnan(track.x_deg).all() for track in tracker.samples(0, showing.time_s))


@pytest.mark.parametrize(("wander_deg", "good"), [(0.05, Eye.BOTH), (2.0, Eye.RIGHT)])
def test_a_constant_squint_is_hidden_by_calibration_and_an_unstable_one_fails_it(wander_deg, good):
    _, _, outcome = calibrated(replace(ATTENTIVE, left=EyeTraits(wander_deg=wander_deg, squint_deg=(6, 0))))
    assert outcome.good_eyes == good.sides


def test_a_covered_eye_gives_nothing_and_an_uncovered_one_is_noticed():
    showing, tracker, _ = calibrated(viewing=Eye.RIGHT)
    left, right = tracker.samples(0, showing.time_s)
    assert np.isnan(left.x_deg).all() and np.isfinite(right.x_deg).mean() > 0.9
    assert tracker.view(Eye.RIGHT).advice is None
    showing.person.cover(Eye.BOTH)
    assert tracker.view(Eye.RIGHT).advice == advice.COVER[Eye.LEFT]


def test_a_slip_is_noticed_and_mended_by_a_new_calibration():
    showing, tracker, _ = calibrated()
    assert tracker.slip(CENTRE, showing.show(CROSS, 2), showing.time_s) is Slip.NONE
    showing.person.slip(2, 0)
    assert tracker.slip(CENTRE, showing.show(CROSS, 2), showing.time_s) is Slip.SUSPECTED
    assert tracker.validate(show_points(showing)).slipped
    assert tracker.calibrate(show_points(showing), show_points(showing), Eye.BOTH).good_eyes == Eye.BOTH.sides


@pytest.mark.parametrize("make", [amblyopia_child, attention_child, field_adult])
def test_what_decides_data_quality_is_the_same_in_both_groups(make):
    def manner(kind):
        people = [make(kind, seed).traits for seed in range(500)]
        return np.mean(
            [(each.blink_hz, each.blink_s, each.lapse_hz, each.sway_cm, each.pupil_mm) for each in people],
            axis=0,
        )

    assert manner("affected") == pytest.approx(manner("typical"), rel=0.07)


@pytest.mark.parametrize("make", [amblyopia_child, attention_child, field_adult])
def test_a_second_visit_is_the_same_person_on_another_day(make):
    first, second = ([make("affected", seed, visit) for seed in range(300)] for visit in (0, 1))
    lasting = [
        [(each.age_years, each.diagnosis, each.traits.left.acuity_logmar) for each in visit]
        for visit in (first, second)
    ]
    assert lasting[0] == lasting[1]
    assert (
        0.25
        < np.corrcoef([[each.traits.latency_s for each in visit] for visit in (first, second)])[0, 1]
        < 0.7
    )


def test_the_diagnosis_names_the_eye_that_is_affected():
    for seed in range(100):
        child, adult = amblyopia_child("affected", seed), field_adult("affected", seed)
        assert [side for side in Eye.BOTH.sides if child.traits.eye(side).acuity_logmar >= 0.2] == [
            child.diagnosis.eye
        ]
        damaged = tuple(
            side for side in Eye.BOTH.sides if np.min(adult.traits.eye(side).field.deviation_db) < 0
        )
        assert damaged == adult.diagnosis.eye.sides
