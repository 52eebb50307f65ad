"""Learning a stopping rule, on people whose rounds are noisy looks at one hidden trait."""

from dataclasses import replace

import numpy as np
import pytest

from kiosk.engine.training import validate
from scoring.model import file
from scoring.model.stopping import Boundary
from scoring.model.trees import NODE, Trees
from scoring.training import stopping
from scoring.training.metrics import HeldOut, rate_right
from scoring.training.stopping import Course, learn_rule, replay
from store.types.messages import UserError
from tests.kiosk.shipped import shipped
from tests.training.cohorts import QUICK, clinical, enrolled

ROUNDS = 6
FEATURES = 6  # enough that a split is never offered the number of rounds alone


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(stopping, "FORECAST", replace(stopping.FORECAST, trees=40))


def recorded(people_a_class, seed=0, round_noise=0.7, weights=None):
    rng = np.random.default_rng(seed)
    labels = np.arange(2 * people_a_class) % 2 == 1
    traits = rng.normal(2.5 * labels - 1.25)[:, None]
    rounds = np.arange(1, ROUNDS + 1)
    means = rng.normal(traits, round_noise, (len(labels), ROUNDS)).cumsum(axis=1) / rounds
    courses = [
        Course(person, np.column_stack([*[own] * FEATURES, rounds])[:-1], bool(own[-1] > 0))
        for person, own in enumerate(means)
    ]
    final = means[np.newaxis, :, -1]
    return courses, HeldOut(
        labels, np.ones(len(labels)) if weights is None else weights, final, final, final > 0
    )


def under(rule, courses, held_out):
    forecasts = [rule.forecast.predict(course.glances)[:, 0] for course in courses]
    return replay(courses, forecasts, rule.boundary, held_out), np.array(forecasts)


@pytest.mark.parametrize(("round_noise", "stopped"), [(0.3, 0.7), (1.0, 0.3), (5.0, 0)])
def test_a_rule_costs_new_people_at_most_a_point_however_noisy_the_rounds(round_noise, stopped):
    rule, _ = learn_rule(*recorded(500, round_noise=round_noise), seed=0)
    courses, full = recorded(1500, seed=1, round_noise=round_noise)
    short, forecasts = under(rule, courses, full)
    for case in (True, False):
        assert rate_right(full, case).value - rate_right(short, case).value <= 0.01
    assert rule.boundary.sound() and rule.curve.sound()
    assert rule.boundary.crossed(forecasts).any(axis=1).mean() >= stopped


@pytest.mark.parametrize("people_a_class", [30, 190])
def test_few_people_give_no_rule(people_a_class):
    assert learn_rule(*recorded(people_a_class), seed=0) is None
    assert clinical().rule is None


def test_a_rule_that_would_stop_nobody_is_not_kept():
    courses, held_out = recorded(300, round_noise=0.3)
    blind = [replace(course, glances=np.ones_like(course.glances)) for course in courses]
    assert learn_rule(blind, held_out, seed=0) is None


def test_a_few_heavy_people_count_as_few():
    weights = np.where(np.arange(1000) < 20, 20.0, 1.0)
    assert learn_rule(*recorded(500, weights=weights), seed=0) is None


def test_a_rule_that_costs_held_out_people_more_than_a_point_is_not_kept():
    courses, held_out = recorded(500, round_noise=0.3)
    assert learn_rule(courses, held_out, seed=0)
    assert learn_rule(courses, replace(held_out, referred=np.ones_like(held_out.referred)), seed=0) is None


@pytest.mark.parametrize(
    ("right", "left", "referred"),
    [
        ([0.0, 1.0], [0.5, 0.0], False),  # the first crossing counts
        ([0.5, 0.5], [0.0, 0.0], True),  # the right eye goes on, and refers
        ([0.0, 0.0], [0.5, 0.5], False),  # the eye that would have referred was passed
        ([0.0, 0.0], [1.0, 0.0], True),
        ([], [], True),
    ],
)
def test_a_replay_follows_each_eye(right, left, referred):
    courses = [Course(0, np.empty(0), True), Course(0, np.empty(0), False)]
    full = HeldOut(np.array([True]), np.ones(1), np.ones((1, 1)), np.ones((1, 1)), np.array([[True]]))
    short = replay(courses, [np.array(right), np.array(left)], Boundary(0.05, 0.9), full)
    assert short.referred.tolist() == [[referred]]


def test_validation_judges_the_shortened_procedure():
    passes_all = Trees(np.zeros(1, NODE), np.array([0]), np.zeros((1, 1)), boosted=False)
    model = replace(clinical(), rule=replace(shipped("amblyopia").rule, forecast=passes_all))
    people = enrolled(20, offset_deg=(0, 3))
    assert validate(QUICK, clinical(), people).held_out.referred.any()
    assert not validate(QUICK, model, people).held_out.referred.any()


def test_the_rule_is_frozen_with_the_model_and_changes_its_identity():
    model = shipped("amblyopia")
    stricter = replace(model, rule=replace(model.rule, boundary=Boundary(0.001, 0.95)))
    back = file.from_bytes(file.to_bytes(stricter))
    assert back.id == stricter.id != model.id
    assert back.rule.boundary == Boundary(0.001, 0.95)


@pytest.mark.parametrize("boundary", [Boundary(0.1, 0.9), Boundary(0.05, 0.99), Boundary(0.01, 0.5)])
def test_a_file_with_a_loose_boundary_is_refused(boundary):
    model = shipped("amblyopia")
    with pytest.raises(UserError, match="damaged"):
        file.from_bytes(file.to_bytes(replace(model, rule=replace(model.rule, boundary=boundary))))
