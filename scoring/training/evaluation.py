"""A cohort's main evaluation, and the lighter ones that it is compared with."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from scoring.jobs import Tick, in_parallel, quietly
from scoring.model.manifest import Performance
from scoring.recipe import Learner, Recipe
from scoring.training.cohort import Cohort, enough
from scoring.training.final import learn
from scoring.training.metrics import HeldOut, performance
from scoring.training.nested import Protocol, evaluate
from store.types.arrays import Floats, Mask

Columns = Mapping[str, Floats]  # one value a person
LIGHT_FOREST_TREES = 200
LIGHT_FOLDS = 5


def light(recipe: Recipe) -> Recipe:
    """For comparisons, of which a report makes dozens."""
    trees = min(recipe.trees, LIGHT_FOREST_TREES) if recipe.learner is Learner.FOREST else recipe.trees
    return replace(recipe, trees=trees, folds=LIGHT_FOLDS, inner_folds=LIGHT_FOLDS, repeats=1)


def task_of(name: str) -> str:
    return name.partition(".")[0] if "." in name else ""


@dataclass(frozen=True, eq=False)
class Evaluation:
    cohort: Cohort
    recipe: Recipe
    protocol: Protocol
    held_out: HeldOut
    measures: Columns  # each person's summary of each feature
    quality: Columns

    @cached_property
    def performance(self) -> Performance:
        return performance(self.held_out)

    def compare(
        self, rivals: Mapping[str, tuple[Cohort, Recipe]], tick: Tick = quietly
    ) -> dict[str, HeldOut]:
        """Nested, and on the same folds for the same people. A rival with too few people is left out."""
        protocol = replace(self.protocol, leave_one_out=False)
        jobs = {
            label: partial(evaluate, cohort, light(recipe), protocol)
            for label, (cohort, recipe) in rivals.items()
            if enough(cohort.labels)
        }
        return dict(zip(jobs, in_parallel(list(jobs.values()), tick), strict=True))

    def transfer(self, source: Mask, target: Mask) -> HeldOut | None:
        """Learn from one group of people and judge another. None if either has too few."""
        if not (enough(self.cohort.labels[source]) and enough(self.cohort.labels[target & ~source])):
            return None
        learned = learn(self.cohort.only(source), light(self.recipe), self.protocol)
        judged = self.cohort.only(target & ~source)
        raw = judged.scores(learned.predict(judged.rows))[np.newaxis]
        probability = learned.decision.curve(raw)
        return HeldOut(
            judged.labels, judged.weights, raw, probability, probability >= learned.decision.threshold
        )
