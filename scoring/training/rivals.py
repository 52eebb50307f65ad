"""What can be reached without gaze: by confounders, and by the clinic's own measures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.jobs import Tick, quietly
from scoring.model.manifest import Confounding
from scoring.recipe import FOREST, LOGISTIC
from scoring.training.evaluation import Columns, Evaluation
from scoring.training.metrics import HeldOut, auc_estimate, auc_lead
from store.types.arrays import Floats
from store.types.result import Estimate

MAX_LEVELS = 100  # of a site or headset; rarer ones share the rest


@dataclass(frozen=True)
class Confounders:
    alone: dict[str, Estimate]  # the AUC of each that varies
    verdict: Confounding


@dataclass(frozen=True, eq=False)
class Addition:
    """Some measures alone, and the same with gaze."""

    without_gaze: HeldOut
    with_gaze: HeldOut
    gain: Estimate


def confounders(evaluation: Evaluation, tick: Tick = quietly) -> Confounders:
    """Each confounder gets both a linear and a non-linear learner, and the better result stands."""
    cohort, people = evaluation.cohort, evaluation.cohort.people
    groups = {
        "data quality": _varying(evaluation.quality),
        "site": _indicators([person.site for person in people]),
        "headset": _indicators([person.headset for person in people]),
        "glasses": _indicators([person.glasses for person in people]),
    }
    groups = {name: columns for name, columns in groups.items() if columns}
    if len(groups) > 1:
        groups["those together"] = {
            f"{name}.{key}": column for name, columns in groups.items() for key, column in columns.items()
        }
    # Gaze changes with age, so cases who are older or younger than the controls are told apart too.
    if ages := _varying({"age": np.array([person.age_years for person in people])}):
        groups["age"] = ages
    learners = (LOGISTIC, FOREST)
    tried = evaluation.compare(
        {
            f"{name}/{recipe.learner}": (cohort.described_by(columns), recipe)
            for name, columns in groups.items()
            for recipe in learners
        },
        tick,
    )
    aucs = {label: auc_estimate(rival) for label, rival in tried.items()}
    best = {
        name: max((f"{name}/{recipe.learner}" for recipe in learners), key=lambda label: aucs[label].value)
        for name in groups
    }
    coin = replace(evaluation.held_out, raw=np.zeros_like(evaluation.held_out.raw))
    strongest = tried[max(aucs, key=lambda label: aucs[label].value)] if aucs else coin
    return Confounders(
        {name: aucs[label] for name, label in best.items()},
        Confounding(max(auc_estimate(strongest).value, 0.5), auc_lead(evaluation.held_out, strongest)),
    )


def gaze_added_to(evaluation: Evaluation, known: Columns) -> Addition | None:
    """Both are logistic models, so the gain comes from the data and not from the learner."""
    if not (known := _varying(known)):
        return None
    describe = evaluation.cohort.described_by
    gaze = {f"gaze.{name}": column for name, column in evaluation.measures.items()}
    alone, both = evaluation.compare(
        {"alone": (describe(known), LOGISTIC), "both": (describe(known | gaze), LOGISTIC)}
    ).values()
    return Addition(alone, both, auc_lead(both, alone))


def as_columns(records: Sequence[Mapping[str, float]]) -> dict[str, Floats]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: np.array([record.get(name, np.nan) for record in records], dtype=float) for name in names}


def _varying(columns: Columns) -> dict[str, Floats]:
    return {
        name: column for name, column in columns.items() if len(np.unique(column[np.isfinite(column)])) > 1
    }


def _indicators(values: Sequence[str]) -> dict[str, Floats]:
    levels = [level for level, _ in Counter(values).most_common(MAX_LEVELS)]
    return _varying({level: np.array([value == level for value in values], dtype=float) for level in levels})
