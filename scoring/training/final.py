"""The model that is kept: learned from everybody, and turned into plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from scoring.jobs import Tick, in_parallel, quietly
from scoring.model.trees import NODE, Features, Trees
from scoring.recipe import Learner, Recipe
from scoring.training import forest
from scoring.training.cohort import Cohort
from scoring.training.decision import Decision, decide
from scoring.training.learners import Fitted, fit
from scoring.training.nested import Protocol, inner_scores
from store.types.arrays import Floats


@dataclass(frozen=True, eq=False)
class Learned:
    members: list[Fitted]  # a forest's trees, or the one estimator of another learner
    decision: Decision

    def predict(self, rows: Features) -> Floats:
        """scikit-learn's own row scores."""
        return np.asarray(sum(member.predict(rows) for member in self.members) / len(self.members))


def learn(cohort: Cohort, recipe: Recipe, protocol: Protocol, tick: Tick = quietly) -> Learned:
    """The very procedure that `evaluate` applies to each training fold."""
    rng, everybody = np.random.default_rng(protocol.seed), np.ones(len(cohort.people), dtype=bool)

    def decided(row_scores: Sequence[Floats]) -> Decision:
        scores = np.array([cohort.scores(each) for each in row_scores])
        return decide(scores, cohort.labels, cohort.weights, protocol.min_sensitivity)

    if recipe.learner is not Learner.FOREST:
        jobs = [partial(inner_scores, cohort, everybody, recipe, each, protocol.seed) for each in recipe.grid]
        decision = decided(list(in_parallel(jobs, tick)))
        return Learned([fit(cohort, everybody, recipe, recipe.grid[decision.setting], rng)], decision)

    alone = np.arange(len(cohort.people))
    groves = [job for setting in recipe.grid for job in forest.groves(cohort, alone, recipe, setting, rng)]
    grown, size = list(in_parallel(groves, tick)), len(groves) // len(recipe.grid)
    pools = [grown[start : start + size] for start in range(0, len(grown), size)]
    decision = decided([forest.out_of_bag(pool, cohort.row_person) for pool in pools])
    return Learned([tree for grove in pools[decision.setting] for tree in grove.trees], decision)


def freeze(members: Sequence[Fitted], outputs: slice = slice(1, 2)) -> Trees:
    """`outputs` picks the classes whose shares are kept: by default, the cases."""
    nodes, values = [], []
    boosted = hasattr(members[0].estimator, "estimators_")
    for member in members:
        estimator = member.estimator
        for stage in estimator.estimators_[:, 0] if boosted else [estimator]:
            nodes.append(_nodes(stage.tree_, member))
            value = stage.tree_.value[:, 0]
            value = value * estimator.learning_rate if boosted else value[:, outputs]
            values.append(np.where(nodes[-1]["left"][:, None] == 0, value, 0.0))
    sizes = np.array([len(each) for each in nodes])
    return Trees(np.concatenate(nodes), np.cumsum(sizes) - sizes, np.concatenate(values), boosted)


def _nodes(tree: Any, member: Fitted) -> np.ndarray:
    nodes = np.zeros(tree.node_count, NODE)
    forks = np.flatnonzero(tree.children_left >= 0)
    column, limit = tree.feature[forks], tree.threshold[forks]
    # Rounded down, a limit sorts every single-precision value as the exact one does.
    nearest = limit.astype(np.float32)
    nodes["limit"][forks] = np.where(nearest > limit, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    nodes["feature"][forks] = member.columns[column]
    nodes["left"][forks] = tree.children_left[forks] - forks
    nodes["right"][forks] = tree.children_right[forks] - forks
    nodes["missing_left"][forks] = member.medians[column] <= limit
    return nodes
