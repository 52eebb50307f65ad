"""Learns a stopping rule from full recordings, and checks it by replaying them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.jobs import Tick, in_parallel, quietly
from scoring.model.stopping import LOOSEST_REFERRAL, Boundary, Rule, loosest_pass
from scoring.recipe import FOREST
from scoring.training import forest
from scoring.training.cohort import Participant, enough, from_rows
from scoring.training.decision import calibrate
from scoring.training.final import freeze
from scoring.training.metrics import HeldOut, rate_right
from store.types.arrays import Floats, Ints, Mask

# Entropy and a wide choice of features sharpen the forecasts near 0, where the passes are decided.
FORECAST = replace(
    FOREST, trees=300, grid=({"min_samples_leaf": 0.004, "criterion": "entropy", "max_features": 0.3},)
)
MAX_CASES_LOST = 0.005  # found by the full protocol, and passed early
MAX_CONTROLS_LOST = 0.0075  # referred early
MAX_CONTROLS_CLEARED = 0.0125  # referred by the full protocol, and passed early
MAX_FALL = 0.01  # in held-out sensitivity or specificity


@dataclass(frozen=True, eq=False)
class Course:
    """One eye, or both where neither is covered, through one full recording."""

    person: int
    glances: Floats  # a row for each early round after which the data could be judged
    refers: bool  # the model's verdict on all its rounds


def learn_rule(
    courses: Sequence[Course], held_out: HeldOut, seed: int, tick: Tick = quietly
) -> tuple[Rule, HeldOut] | None:
    """The rule, and the held-out verdicts as they come out under it. None unless it is shown to be safe."""
    labels, weights = held_out.labels, held_out.weights
    seen = [course for course in courses if len(course.glances)]
    if not (
        _affordable(weights[labels], MAX_CASES_LOST) >= 0
        and _affordable(weights[~labels], MAX_CONTROLS_LOST) >= 0
        and enough(np.array([course.refers for course in seen], dtype=bool))
    ):
        return None
    pool, unseen = _grow(seen, seed, tick)
    forecasts = np.split(unseen, np.cumsum([len(course.glances) for course in courses])[:-1])
    boundary = _boundary(courses, forecasts, held_out)

    shortened = replay(courses, forecasts, boundary, held_out)
    # A rule that stops nobody would still keep every recording made under it out of training.
    if not boundary.crossed(unseen).any() or any(
        rate_right(held_out, case).value - rate_right(shortened, case).value > MAX_FALL
        for case in (True, False)
    ):
        return None
    at_stop = _worse_eye(courses, [_last(each, boundary) for each in forecasts])
    trees = freeze([tree for grove in pool for tree in grove.trees])
    return Rule(trees, boundary, calibrate(at_stop, labels, weights)), shortened


def replay(
    courses: Sequence[Course], forecasts: Sequence[Floats], boundary: Boundary, held_out: HeldOut
) -> HeldOut:
    """`held_out`, with the rule's verdict wherever the rule settles it or changes it."""
    stops = np.array([boundary.crossed(np.array(_last(each, boundary))) for each in forecasts])
    in_full = np.array([course.refers for course in courses])
    referred = _worse_eye(courses, np.where(stops == 0, in_full, stops > 0)) > 0
    settled = (_worse_eye(courses, stops) != 0) | (referred != _worse_eye(courses, in_full))
    return replace(held_out, referred=np.where(settled, referred, held_out.referred))


def _grow(courses: Sequence[Course], seed: int, tick: Tick) -> tuple[list[forest.Grove], Floats]:
    """The forecasting trees, and for every glance the forecast of those that never saw its person."""
    rows = np.concatenate([course.glances for course in courses])
    cohort = from_rows(
        [Participant(course.refers) for course in courses],
        [""] * rows.shape[1],
        rows,
        np.repeat(np.arange(len(courses)), [len(course.glances) for course in courses]),
    )
    persons = _persons(courses)
    jobs = forest.groves(cohort, persons, FORECAST, FORECAST.grid[0], np.random.default_rng(seed))
    pool = list(in_parallel(jobs, tick))
    return pool, forest.out_of_bag(pool, persons[cohort.row_person])


def _boundary(courses: Sequence[Course], forecasts: Sequence[Floats], held_out: HeldOut) -> Boundary:
    """The loosest limits allowed, drawn in until few enough verdicts would have changed."""
    labels, weights = held_out.labels, held_out.weights
    in_full = np.array([course.refers for course in courses])
    found = _worse_eye(courses, in_full) > 0
    # A case who is found only by a model that learned from them is not one that screening would find.
    at_stake = found & (~labels | (held_out.referred.mean(axis=0) >= 0.5))
    # A referral is undone only if every eye that would refer is passed; a pass, if either is referred.
    lowest = _worse_eye(courses, np.where(in_full, [each.min(initial=1) for each in forecasts], 0))
    highest = _worse_eye(courses, [each.max(initial=0) for each in forecasts])
    pass_below = min(
        _limit(np.where(at_stake, lowest, 1)[group], weights[group], share)
        for group, share in ((labels, MAX_CASES_LOST), (~labels, MAX_CONTROLS_CLEARED))
    )
    refer_above = -_limit(-np.where(found, 0, highest)[~labels], weights[~labels], MAX_CONTROLS_LOST)
    refer_above = max(refer_above, LOOSEST_REFERRAL)
    return Boundary(min(pass_below, loosest_pass(refer_above)), refer_above)


def _affordable(weights: Floats, share: float) -> float:
    """The weight of people who may be lost, had one more of the heaviest come and been lost too."""
    return float(share * (weights.sum() + weights.max()) - weights.max())


def _limit(values: Floats, weights: Floats, share: float) -> float:
    """The highest value with no more than an affordable weight of people strictly below it."""
    order = np.argsort(values)
    return float(
        values[order][np.searchsorted(weights[order].cumsum(), _affordable(weights, share), "right")]
    )


def _last(forecasts: Floats, boundary: Boundary) -> float:
    """The forecast that stops the test, or else the last one made."""
    stopping = forecasts[boundary.crossed(forecasts) != 0]
    return float(next(iter([*stopping, *forecasts[::-1]]), 0.5))


def _persons(courses: Sequence[Course]) -> Ints:
    return np.array([course.person for course in courses])


def _worse_eye(courses: Sequence[Course], values: Sequence[float] | Floats | Mask) -> Floats:
    worst = np.full(courses[-1].person + 1, -np.inf)
    np.maximum.at(worst, _persons(courses), values)
    return worst
