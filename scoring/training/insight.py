"""Which features a model leans on, and how much more people would help."""

from dataclasses import replace
from functools import partial

import numpy as np

from scoring.jobs import Tick, in_parallel, quietly
from scoring.recipe import Recipe
from scoring.training.cohort import Cohort, deal, enough
from scoring.training.evaluation import LIGHT_FOLDS, Evaluation, light
from scoring.training.final import Learned, learn
from scoring.training.metrics import auc
from scoring.training.nested import Protocol
from store.types.arrays import Floats, Mask

SHUFFLES = 3
CURVE_POINTS = 4
FEWEST_TAUGHT = 3  # in each class, so that inner folds still have both
PROBE_TREES = 100


def permutation_importance(evaluation: Evaluation, tick: Tick = quietly) -> Floats:
    """For each feature, the rise in held-out people's squared error when its values are shuffled.

    Squared error rather than AUC, which does not move while the groups stay apart.
    """
    jobs = [
        partial(_shuffled_errors, evaluation.cohort, tested, _probe(evaluation), evaluation.protocol)
        for tested in _folds(evaluation)
    ]
    return np.asarray(np.mean(list(in_parallel(jobs, tick)), axis=0))


def gain_importance(learned: Learned, feature_count: int) -> Floats:
    """Each feature's share of the gain over all splits."""
    gains = np.zeros(feature_count)
    for member in learned.members:
        gains[member.columns] += member.estimator.feature_importances_
    return gains / len(learned.members)


def learning_curve(evaluation: Evaluation, tick: Tick = quietly) -> tuple[Floats, Floats]:
    """The mean number of people learned from, and the held-out AUC."""
    cohort, folds, recipe = evaluation.cohort, _folds(evaluation), _probe(evaluation)
    rng = np.random.default_rng(evaluation.protocol.seed)
    # Each fold draws its own people, so that one lucky handful does not bend the whole curve.
    parts = [np.full(len(tested), CURVE_POINTS) for tested in folds]
    for part, tested in zip(parts, folds, strict=True):
        part[~tested] = deal(cohort.labels[~tested], CURVE_POINTS, rng)
    sizes = [[part <= last for part in parts] for last in range(CURVE_POINTS)]
    sizes = [size for size in sizes if all(enough(cohort.labels[people], FEWEST_TAUGHT) for people in size)]
    jobs = [partial(_held_out_auc, cohort, size, folds, recipe, evaluation.protocol) for size in sizes]
    return np.array([np.sum(size) / len(folds) for size in sizes]), np.array(list(in_parallel(jobs, tick)))


def _probe(evaluation: Evaluation) -> Recipe:
    return replace(light(evaluation.recipe), trees=min(evaluation.recipe.trees, PROBE_TREES))


def _folds(evaluation: Evaluation) -> list[Mask]:
    folds = deal(evaluation.cohort.labels, LIGHT_FOLDS, np.random.default_rng(evaluation.protocol.seed))
    return [folds == fold for fold in range(LIGHT_FOLDS)]


def _held_out_auc(
    cohort: Cohort, taught: list[Mask], folds: list[Mask], recipe: Recipe, protocol: Protocol
) -> float:
    scores = np.empty(len(cohort.people))
    for people, tested in zip(taught, folds, strict=True):
        judged = cohort.only(tested)
        scores[tested] = judged.scores(learn(cohort.only(people), recipe, protocol).predict(judged.rows))
    return float(auc(scores, cohort.labels, cohort.weights))


def _shuffled_errors(cohort: Cohort, tested: Mask, recipe: Recipe, protocol: Protocol) -> Floats:
    learned, judged = learn(cohort.only(~tested), recipe, protocol), cohort.only(tested)
    rng = np.random.default_rng(protocol.seed)

    def error(row_scores: Floats) -> float:
        return float(np.average((judged.scores(row_scores) - judged.labels) ** 2, weights=judged.weights))

    intact, rises = error(learned.predict(judged.rows)), np.zeros(len(cohort.names))
    for column in np.unique(np.concatenate([member.columns for member in learned.members])):
        copies = np.tile(judged.rows, (SHUFFLES, 1))
        copies[:, column] = np.concatenate([rng.permutation(judged.rows[:, column]) for _ in range(SHUFFLES)])
        rises[column] = (
            np.mean([error(each) for each in learned.predict(copies).reshape(SHUFFLES, -1)]) - intact
        )
    return rises
