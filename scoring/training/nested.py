"""Nested, person-wise evaluation: all that is learned is learned without the people it is judged on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from scoring.jobs import Tick, in_parallel, quietly
from scoring.recipe import Learner, Recipe, Setting
from scoring.training import forest
from scoring.training.cohort import Cohort, deal
from scoring.training.decision import decide
from scoring.training.learners import fit
from scoring.training.metrics import HeldOut
from store.types.arrays import Floats, Ints, Mask
from store.types.messages import UserError

MAX_FOLDS_BY_ROWS = 50_000_000  # 400 MB of scores


@dataclass(frozen=True)
class Protocol:
    seed: int = 0
    leave_one_out: bool = False
    min_sensitivity: float = 0.0  # the threshold is Youden's among those that reach it

    def __post_init__(self) -> None:
        if not 0 <= self.min_sensitivity <= 1:
            raise UserError("The minimum sensitivity must lie between 0 and 1; write 90% as 0.9.")


def evaluate(cohort: Cohort, recipe: Recipe, protocol: Protocol, tick: Tick = quietly) -> HeldOut:
    rng, count = np.random.default_rng(protocol.seed), len(cohort.people)
    if protocol.leave_one_out:
        if count * len(cohort.rows) > MAX_FOLDS_BY_ROWS:
            raise UserError("This cohort is too large to leave one person out at a time; use grouped folds.")
        splits = [np.arange(count)]
        if recipe.learner is Learner.FOREST:
            # With nothing to repeat, the repeats' trees all join the one pool.
            recipe = replace(recipe, trees=recipe.trees * recipe.repeats)
    else:
        splits = [deal(cohort.labels, recipe.folds, rng) for _ in range(recipe.repeats)]

    score = _from_pools if recipe.learner is Learner.FOREST else _from_refits
    row_scores = score(cohort, splits, recipe, rng, tick)
    scores = [[cohort.scores(fold) for fold in each] for each in row_scores]
    by_split = np.reshape(scores, (len(splits), len(recipe.grid), -1, count))

    raw, probability = np.empty((2, len(splits), count))
    referred = np.empty(raw.shape, dtype=bool)
    for repeat, folds in enumerate(splits):
        for fold in np.unique(folds):
            tested, by_setting = folds == fold, by_split[repeat, :, fold]
            decision = decide(
                by_setting[:, ~tested],
                cohort.labels[~tested],
                cohort.weights[~tested],
                protocol.min_sensitivity,
            )
            raw[repeat, tested] = by_setting[decision.setting, tested]
            probability[repeat, tested] = decision.curve(raw[repeat, tested])
            referred[repeat, tested] = probability[repeat, tested] >= decision.threshold
    return HeldOut(cohort.labels, cohort.weights, raw, probability, referred)


# Both of these yield, for each split and then each setting, row scores of shape (folds, rows). They are
# made without that fold: outer scores for its own rows, and inner validation scores for all other rows.


def _from_pools(
    cohort: Cohort, splits: list[Ints], recipe: Recipe, rng: np.random.Generator, tick: Tick
) -> Iterator[Floats]:
    pools = [
        (folds, forest.groves(cohort, folds, recipe, each, rng)) for folds in splits for each in recipe.grid
    ]
    grown = in_parallel([job for _, jobs in pools for job in jobs], tick)
    for folds, jobs in pools:
        yield forest.without_each_fold(islice(grown, len(jobs)), folds[cohort.row_person])


def _from_refits(
    cohort: Cohort, splits: list[Ints], recipe: Recipe, rng: np.random.Generator, tick: Tick
) -> Iterator[Floats]:
    jobs = [
        partial(_without, cohort, folds == fold, recipe, setting, seed + fold)
        for folds, seed in zip(splits, rng.integers(2**62, size=len(splits)), strict=True)
        for setting in recipe.grid
        for fold in np.unique(folds)
    ]
    scored = in_parallel(jobs, tick)
    while batch := list(islice(scored, int(splits[0].max()) + 1)):
        yield np.array(batch)


def _without(cohort: Cohort, tested: Mask, recipe: Recipe, setting: Setting, seed: int) -> Floats:
    row_scores = inner_scores(cohort, ~tested, recipe, setting, seed)
    rows = tested[cohort.row_person]
    row_scores[rows] = fit(cohort, ~tested, recipe, setting, np.random.default_rng(seed)).predict(
        cohort.rows[rows]
    )
    return row_scores


def inner_scores(cohort: Cohort, people: Mask, recipe: Recipe, setting: Setting, seed: int) -> Floats:
    """Cross-validated scores for the rows of `people`, and 0 for all others."""
    rng, folds = np.random.default_rng(seed), np.full(len(people), -1)
    folds[people] = deal(cohort.labels[people], recipe.inner_folds, rng)
    row_scores = np.zeros(len(cohort.rows))
    for fold in np.unique(folds[people]):
        rows = folds[cohort.row_person] == fold
        row_scores[rows] = fit(cohort, people & (folds != fold), recipe, setting, rng).predict(
            cohort.rows[rows]
        )
    return row_scores
