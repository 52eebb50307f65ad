"""One scikit-learn estimator, with its imputation, scaling and selection, from some people's rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit
from scipy.stats import mannwhitneyu
from sklearn import config_context
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from scoring.model.trees import Features
from scoring.recipe import Learner, Recipe, Setting
from scoring.training.cohort import Cohort, column_medians
from store.types.arrays import Floats, Ints, Mask

# One person's trials say much the same, so a fit takes a sample of each person's.
ROWS_A_FIT = 2000
MIN_ROWS_A_PERSON = 5
# The same in every fit. Were it to grow with the people, a penalised model's scores would spread wider in
# the outer fit than in the inner ones, and the threshold would miss its mark.
CLASS_WEIGHT = 50.0


@dataclass(frozen=True, eq=False)
class Fitted:
    estimator: Any
    columns: Ints
    medians: Features  # of those columns, among the rows it learned from

    def prepared(self, rows: Features) -> Features:
        chosen = rows if len(self.columns) == rows.shape[1] else rows[:, self.columns]
        return np.ascontiguousarray(np.where(np.isnan(chosen), self.medians, chosen))

    def shares(self, rows: Features) -> Floats:
        """(rows, classes) from a single tree."""
        shares: Floats = self.estimator.predict_proba(self.prepared(rows), check_input=False)
        return shares

    def predict(self, rows: Features) -> Floats:
        """From 0 to 1, higher for cases."""
        if isinstance(self.estimator, DecisionTreeClassifier):
            return self.shares(rows)[:, 1]
        scores: Floats = expit(self.estimator.decision_function(self.prepared(rows)).astype(np.float64))
        return scores


def fit(
    cohort: Cohort,
    people: Mask,
    recipe: Recipe,
    setting: Setting,
    rng: np.random.Generator,
    classes: Ints | None = None,
) -> Fitted:
    """Reads nothing of anybody outside `people`. Classes count equally, and so do the people in a class."""
    taken = _sample_rows(cohort, people, rng)
    person = cohort.row_person[taken]
    targets = (cohort.labels.astype(np.int64) if classes is None else classes)[person]
    weights = 1 / np.bincount(person)[person]
    weights *= CLASS_WEIGHT / np.bincount(targets, weights)[targets]

    rows = cohort.rows[taken]
    medians = np.nan_to_num(column_medians(rows))
    columns = _select(cohort, people, medians, recipe.select_below_p)
    fitted = Fitted(_estimator(recipe, setting, int(rng.integers(2**31))), columns, medians[columns])
    weighting = "learner__sample_weight" if isinstance(fitted.estimator, Pipeline) else "sample_weight"
    unchecked = {"check_input": False} if isinstance(fitted.estimator, DecisionTreeClassifier) else {}
    with config_context(assume_finite=True, skip_parameter_validation=True):
        fitted.estimator.fit(fitted.prepared(rows), targets, **{weighting: weights}, **unchecked)
    return fitted


def _sample_rows(cohort: Cohort, people: Mask, rng: np.random.Generator) -> Ints:
    """All of a person's rows, or a bootstrap sample of them if they exceed a fair share."""
    available = np.flatnonzero(cohort.learned & people[cohort.row_person])
    counts = np.bincount(cohort.row_person[available])
    counts = counts[counts > 0]
    quota = max(ROWS_A_FIT // len(counts), MIN_ROWS_A_PERSON)
    crowded = counts > quota
    drawn = (np.cumsum(counts) - counts)[crowded, None] + rng.integers(
        counts[crowded, None], size=(int(crowded.sum()), quota)
    )
    return np.concatenate([available[~np.repeat(crowded, counts)], available[drawn.ravel()]])


def _select(cohort: Cohort, people: Mask, medians: Features, below_p: float | None) -> Ints:
    if below_p is None:
        return np.arange(len(cohort.names))
    values, cases = cohort.medians[people], cohort.labels[people]
    values = np.where(np.isnan(values), medians, values)
    p_values = np.nan_to_num(mannwhitneyu(values[cases], values[~cases], method="asymptotic").pvalue, nan=1)
    return np.flatnonzero(p_values < below_p) if p_values.min() < below_p else p_values.argmin(keepdims=True)


def _estimator(recipe: Recipe, setting: Setting, seed: int) -> Any:
    match recipe.learner:
        case Learner.FOREST:
            return DecisionTreeClassifier(random_state=seed, **{"max_features": "sqrt", **setting})
        case Learner.TREE:
            return DecisionTreeClassifier(random_state=seed, **setting)
        case Learner.BOOSTED:
            # The classes are weighted equally, so the odds start even.
            return GradientBoostingClassifier(
                n_estimators=recipe.trees, init="zero", random_state=seed, **setting
            )
        case Learner.LOGISTIC:
            linear = LogisticRegression(solver="liblinear", random_state=seed, **setting)
        case Learner.SVM:
            linear = LinearSVC(dual=False, **setting)
    return Pipeline([("scale", StandardScaler()), ("learner", linear)])
