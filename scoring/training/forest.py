"""A forest whose trees each learn from a random share of the folds.

The trees that never saw a fold are a forest trained without it. Those among them that also missed
a second fold give that forest's inner validation. So one pool of trees serves every outer and inner
fold, where a plain nested loop would grow a forest for each.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from scoring.model.trees import Features
from scoring.recipe import Recipe, Setting
from scoring.training.cohort import Cohort
from scoring.training.learners import Fitted, fit
from store.types.arrays import Floats, Ints, Mask

SEEN_SHARE = 1 - np.exp(-1)  # as in a bootstrap sample
TREES_A_JOB = 50


@dataclass(frozen=True, eq=False)
class Grove:
    trees: list[Fitted]
    unseen: Mask  # (trees, folds)
    votes: Features  # (trees, rows); 0 where the tree learned from that row's fold


def groves(
    cohort: Cohort, folds: Ints, recipe: Recipe, setting: Setting, rng: np.random.Generator
) -> "list[partial[Grove]]":
    """The jobs that grow `recipe.trees` trees."""
    seeds = rng.integers(2**63, size=recipe.trees)
    return [
        partial(_grow, cohort, folds, recipe, setting, seeds[start : start + TREES_A_JOB])
        for start in range(0, recipe.trees, TREES_A_JOB)
    ]


def _grow(cohort: Cohort, folds: Ints, recipe: Recipe, setting: Setting, seeds: Ints) -> Grove:
    trees, unseen = [], np.empty((len(seeds), folds.max() + 1), dtype=bool)
    votes = np.zeros((len(seeds), len(cohort.rows)), dtype=np.float32)
    for index, seed in enumerate(seeds):
        rng = np.random.default_rng(seed)
        while True:
            unseen[index] = rng.random(unseen.shape[1]) >= SEEN_SHARE
            seen = ~unseen[index, folds]
            if 0 < cohort.labels[seen].sum() < seen.sum():
                break
        trees.append(fit(cohort, seen, recipe, setting, rng))
        if (asked := cohort.judged & ~seen[cohort.row_person]).any():
            votes[index, asked] = trees[-1].predict(cohort.rows[asked])
    return Grove(trees, unseen, votes)


def without_each_fold(pool: Iterable[Grove], row_folds: Ints) -> Floats:
    """(folds, rows): the mean vote of the trees that saw neither that fold nor the row's own."""
    count = row_folds.max() + 1
    totals, voters = np.zeros((count, len(row_folds))), np.zeros((count, count))
    for grove in pool:
        unseen = grove.unseen.astype(np.float64)
        totals += unseen.T @ grove.votes
        voters += unseen.T @ unseen
    for fold in range(count):
        totals[fold] = _mean_vote(totals[fold], voters[fold, row_folds])
    return totals


def out_of_bag(pool: list[Grove], row_folds: Ints) -> Floats:
    """For each row, the mean vote of the trees that did not see its fold."""
    totals = np.sum([grove.votes.sum(axis=0, dtype=np.float64) for grove in pool], axis=0)
    return _mean_vote(totals, np.sum([grove.unseen.sum(axis=0) for grove in pool], axis=0)[row_folds])


def _mean_vote(totals: Floats, voters: Floats) -> Floats:
    return np.where(voters > 0, totals / np.maximum(voters, 1), 0.5)
