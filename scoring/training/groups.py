"""Cases against controls, measure by measure, and the range among the healthy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from scoring.model.manifest import Reference
from scoring.training.evaluation import Columns, task_of
from store.types.arrays import Floats, Mask

MIN_VALUES = 3  # that the Shapiro-Wilk test takes
MAX_NORMALITY_VALUES = 5000  # beyond which it is unreliable
NORMAL_ABOVE_P = 0.05
MIN_REFERENCE_PEOPLE = 10
LEAST_SPREAD = 1e-6  # as a share of the median


@dataclass(frozen=True)
class Difference:
    name: str
    cases: tuple[float, float, float]  # the quartiles
    controls: tuple[float, float, float]
    normal: bool  # then Welch's t and Cohen's d; otherwise Mann-Whitney and the rank-biserial r
    effect: float  # positive where cases are higher
    p: float
    q: float = np.nan  # Benjamini-Hochberg, within the measure's task


def differences(measures: Columns, labels: Mask) -> list[Difference]:
    """A measure that hardly anybody has, or on which all agree, is left out."""
    found = [each for name, column in measures.items() if (each := _difference(name, column, labels))]
    adjusted = []
    for task in dict.fromkeys(task_of(each.name) for each in found):
        family = [each for each in found if task_of(each.name) == task]
        q_values = stats.false_discovery_control([each.p for each in family])
        adjusted += [replace(each, q=float(q)) for each, q in zip(family, q_values, strict=True)]
    return adjusted


def _difference(name: str, column: Floats, labels: Mask) -> Difference | None:
    known = np.isfinite(column)
    cases, controls = column[known & labels], column[known & ~labels]
    if min(len(cases), len(controls)) < MIN_VALUES or _constant(column[known]):
        return None
    normal = all(
        not _constant(group) and stats.shapiro(group[:MAX_NORMALITY_VALUES]).pvalue > NORMAL_ABOVE_P
        for group in (cases, controls)
    )
    if normal:
        squares = len(cases) * cases.var() + len(controls) * controls.var()
        effect = (cases.mean() - controls.mean()) / np.sqrt(squares / (len(cases) + len(controls) - 2))
        p = stats.ttest_ind(cases, controls, equal_var=False).pvalue
    else:
        u, p = stats.mannwhitneyu(cases, controls)
        effect = 2 * u / (len(cases) * len(controls)) - 1
    return Difference(name, _quartiles(cases), _quartiles(controls), normal, float(effect), float(p))


def _constant(values: Floats) -> bool:
    return bool(np.allclose(values, values[0], rtol=1e-9, atol=0))


def _quartiles(values: Floats) -> tuple[float, float, float]:
    lower, median, upper = np.quantile(values, (0.25, 0.5, 0.75)).tolist()
    return lower, median, upper


def association_p(levels: Sequence[str], labels: Mask) -> float:
    """The chi-square test of a category against being a case."""
    counts = stats.contingency.crosstab(levels, labels).count
    return float(stats.chi2_contingency(counts).pvalue)


def references(measures: Columns, people: Mask, weights: Floats) -> dict[str, Reference]:
    """Weighted, because healthy people who were referred are examined far more often than the rest."""
    found = {}
    for name, column in measures.items():
        known = people & np.isfinite(column)
        if known.sum() >= MIN_REFERENCE_PEOPLE:
            median = _weighted_median(column[known], weights[known])
            mad = _weighted_median(np.abs(column[known] - median), weights[known])
            # Where most people share one value, such as a whole frame's latency, the rest is rounding.
            if mad > LEAST_SPREAD * abs(median):
                found[name] = Reference(median, mad)
    return found


def _weighted_median(values: Floats, weights: Floats) -> float:
    """From below and from above, which with equal weights gives the ordinary median."""
    lower, upper = (
        np.quantile(sign * values, 0.5, weights=weights, method="inverted_cdf") for sign in (1, -1)
    )
    return float(lower - upper) / 2
