"""A second tree that hints at the kind of disease. It never touches a verdict."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from scoring.jobs import in_parallel
from scoring.model.calibration import Curve, class_shares
from scoring.recipe import Recipe, Setting
from scoring.training.cohort import MIN_PEOPLE_A_CLASS, Cohort, deal
from scoring.training.decision import calibrate
from scoring.training.learners import Fitted, fit
from scoring.training.nested import Protocol
from store.types.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Hint:
    tree: Fitted
    curves: tuple[Curve, ...]
    confusion: tuple[tuple[int, ...], ...]  # of held-out people: a row a true class, a column a hinted one


def learn_hint(cohort: Cohort, recipe: Recipe, protocol: Protocol) -> Hint | None:
    """None unless every class has enough people. Patients with other kinds of diagnosis are left out."""
    numbers = {kind: number for number, kind in enumerate(recipe.hint_classes)}
    classes = np.array([numbers.get(person.kind) or -1 if person.case else 0 for person in cohort.people])
    cohort, classes = cohort.only(classes >= 0), classes[classes >= 0]
    if not numbers or np.bincount(classes, minlength=len(numbers)).min() < MIN_PEOPLE_A_CLASS:
        return None
    rng = np.random.default_rng(protocol.seed)
    folds = np.arange(len(classes)) if protocol.leave_one_out else deal(classes, recipe.folds, rng)
    # No fold is numbered -1, so the first job learns from everybody.
    jobs = [
        partial(_tuned, cohort, classes, folds != fold, recipe, protocol.seed)
        for fold in range(-1, folds.max() + 1)
    ]
    final, *others = in_parallel(jobs)
    confusion = np.zeros((len(numbers), len(numbers)), dtype=np.int64)
    for fold, (tree, curves) in enumerate(others):
        hinted = _of_worse_eye(cohort, class_shares(tree.shares(cohort.rows), curves)).argmax(axis=1)
        np.add.at(confusion, (classes[folds == fold], hinted[folds == fold]), 1)
    return Hint(*final, tuple(map(tuple, confusion.tolist())))


def _tuned(
    cohort: Cohort, classes: Ints, people: Mask, recipe: Recipe, seed: int
) -> tuple[Fitted, tuple[Curve, ...]]:
    """The setting with the best mean sensitivity over the classes, calibrated on its inner scores."""
    cohort, classes = cohort.only(people), classes[people]
    rng = np.random.default_rng(seed)
    folds = deal(classes, recipe.inner_folds, rng)

    def validated(setting: Setting) -> Floats:
        shares = np.empty((len(cohort.rows), len(recipe.hint_classes)))
        for fold in np.unique(folds):
            rows = folds[cohort.row_person] == fold
            shares[rows] = fit(cohort, folds != fold, recipe, setting, rng, classes).shares(cohort.rows[rows])
        return _of_worse_eye(cohort, shares)

    tried = [validated(setting) for setting in recipe.grid]
    rates = [np.bincount(classes, each.argmax(axis=1) == classes) / np.bincount(classes) for each in tried]
    best = int(np.argmax(np.mean(rates, axis=1)))
    curves = tuple(
        calibrate(share, classes == number, cohort.weights) for number, share in enumerate(tried[best].T)
    )
    return fit(cohort, folds >= 0, recipe, recipe.grid[best], rng, classes), curves


def _of_worse_eye(cohort: Cohort, shares: Floats) -> Floats:
    """(people, classes): the shares of each person's row that looks least healthy."""
    order = np.lexsort((shares[:, 0], ~cohort.judged, cohort.row_person))
    return shares[order[np.searchsorted(cohort.row_person, np.arange(len(cohort.people)))]]
