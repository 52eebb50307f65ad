from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold, cross_val_predict

from kiosk.engine.feature_table import evaluate_table
from scoring.measurements import Measurements
from scoring.model.calibration import person_scores
from scoring.recipe import BOOSTED, LOGISTIC, SVM, TREE
from scoring.training.cohort import Participant, deal, from_rows, from_visits
from scoring.training.final import learn
from scoring.training.hint import learn_hint
from scoring.training.insight import gain_importance, learning_curve, permutation_importance
from scoring.training.metrics import auc, auc_estimate, rate_right
from scoring.training.nested import Protocol, evaluate
from store.types.recording import Eye
from tests.training.cohorts import SMALL_FOREST, people_and_rows

FEW = {"repeats": 1, "folds": 4, "inner_folds": 3}
SELECTING = replace(BOOSTED, select_below_p=0.05, trees=20, **FEW)
RECIPES = [
    SMALL_FOREST,
    SELECTING,
    replace(TREE, grid=TREE.grid[:3], **FEW),
    replace(LOGISTIC, **FEW),
    replace(SVM, **FEW),
]


def test_recognisable_people_with_chance_labels_stay_at_chance_unless_trials_are_split():
    cohort = people_and_rows(people=200, rows=10, trial_noise=0.1)
    for protocol in (Protocol(), Protocol(leave_one_out=True)):
        assert auc_estimate(evaluate(cohort, SMALL_FOREST, protocol)).value == pytest.approx(0.5, abs=0.1)

    forest, by_trial = RandomForestClassifier(10, random_state=0), KFold(3, shuffle=True, random_state=0)
    leaked = cross_val_predict(
        forest, cohort.rows, cohort.labels[cohort.row_person], cv=by_trial, method="predict_proba"
    )
    assert auc(cohort.scores(leaked[:, 1]), cohort.labels, cohort.weights) > 0.95


def test_selecting_from_183_noise_variables_stays_at_chance():
    cohorts = [people_and_rows(people=216, rows=1, features=183, seed=seed) for seed in range(3)]
    for recipe in (SELECTING, replace(LOGISTIC, select_below_p=0.05, **FEW)):
        aucs = [auc_estimate(evaluate(cohort, recipe, Protocol())).value for cohort in cohorts]
        assert np.mean(aucs) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.learner)
def test_every_learner_finds_a_real_difference(recipe):
    held_out = evaluate(people_and_rows(effect=2.5), recipe, Protocol())
    assert auc_estimate(held_out).value > 0.88
    assert min(rate_right(held_out, case).value for case in (True, False)) > 0.75


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.learner)
def test_nothing_of_a_held_out_person_reaches_those_held_out_with_them(recipe):
    """Their values could only get there through imputation, scaling, selection, tuning or calibration."""
    cohort = people_and_rows(effect=1)
    cohort.rows[::3, :2] = np.nan
    folds = deal(cohort.labels, recipe.folds, np.random.default_rng(0))
    changed, *others = np.flatnonzero(folds == 0)
    scrambled = replace(cohort, rows=np.where((cohort.row_person == changed)[:, None], 1000, cohort.rows))

    before, after = (evaluate(each, recipe, Protocol()) for each in (cohort, scrambled))
    assert np.array_equal(before.even_probability[:, others], after.even_probability[:, others])
    assert np.array_equal(before.referred[:, others], after.referred[:, others])
    assert not np.array_equal(before.raw[:, folds != 0], after.raw[:, folds != 0])


def test_a_persons_own_label_never_reaches_the_pooled_trees_that_judge_them():
    cohort, recipe = people_and_rows(people=30, effect=1), replace(SMALL_FOREST, grid=({"max_depth": 1}, {}))
    flipped = replace(cohort, people=(Participant(True), *cohort.people[1:]))
    before, after = (evaluate(each, recipe, Protocol(leave_one_out=True)) for each in (cohort, flipped))
    assert before.even_probability[0, 0] == after.even_probability[0, 0]
    assert not np.array_equal(before.raw[0, 1:], after.raw[0, 1:])


def test_a_minimum_sensitivity_is_bought_with_specificity():
    cohort, recipe = people_and_rows(people=300, rows=1, effect=1), replace(LOGISTIC, **FEW)
    youden, careful = (evaluate(cohort, recipe, Protocol(min_sensitivity=floor)) for floor in (0, 0.95))
    assert rate_right(youden, True).value < 0.88 < 0.92 < rate_right(careful, True).value
    assert rate_right(careful, False).value < rate_right(youden, False).value


def test_a_score_is_the_median_of_the_worse_eye():
    scores = np.array([0.1, 0.2, 0.9, 0.4, 0.6, 0.3])
    found = person_scores(scores, np.array([0, 0, 0, 0, 0, 1]), np.array([0, 0, 0, 1, 1, 1]))
    assert found == pytest.approx([0.5, 0.3])


def test_later_visits_teach_but_are_not_judged_and_a_sound_eye_is_judged_but_does_not_teach():
    def visit(left, right):
        return Measurements(("a",), np.array([[left], [right]]), Eye.BOTH.sides, None)

    people = [Participant(number < 5, eye=Eye.LEFT if number < 5 else None) for number in range(10)]
    cohort = from_visits(people, [[visit(1.0, 2.0), visit(3.0, 4.0)]] * 10, by_eye=True)
    assert cohort.scores(cohort.rows[:, 0].astype(float)).tolist() == [2] * 10
    assert cohort.medians[:, 0].tolist() == [2] * 5 + [2.5] * 5


def test_importance_names_the_feature_that_differs_and_more_people_help():
    cohort = people_and_rows(people=80, rows=2, features=12, effect=2, informative=1)
    evaluation = evaluate_table(cohort, replace(SMALL_FOREST, trees=20), Protocol())
    assert permutation_importance(evaluation).argmax() == 0
    assert gain_importance(learn(cohort, SELECTING, Protocol()), 12).argmax() == 0
    sizes, aucs = learning_curve(evaluation)
    assert sizes.tolist() == [16, 32, 48, 64] and aucs[-1] > aucs[0]


def test_the_hint_tells_kinds_apart_and_leaves_out_other_diagnoses():
    kinds = np.repeat([0, 1, 2, 3], 12)
    people = [Participant(bool(kind), kind=("", "a", "b", "other")[kind]) for kind in kinds]
    rows = np.random.default_rng(0).normal(size=(48, 4)) + 20 * np.eye(4)[kinds]
    cohort = from_rows(people, "wxyz", rows, np.arange(48))
    recipe = replace(TREE, grid=TREE.grid[:3], hint_classes=("control", "a", "b"), **FEW)
    assert learn_hint(cohort, recipe, Protocol()).confusion == ((12, 0, 0), (0, 12, 0), (0, 0, 12))
    assert learn_hint(cohort, replace(recipe, hint_classes=("control", "a", "c")), Protocol()) is None
