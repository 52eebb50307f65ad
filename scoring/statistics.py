"""Proportions, predictive values and their 95% intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING, TypeVar

from store.types.result import Estimate

if TYPE_CHECKING:  # `kiosk predictive-values` does without NumPy
    from store.types.arrays import Floats

Z_95 = NormalDist().inv_cdf(0.975)
Share = TypeVar("Share", float, "Floats")


@dataclass(frozen=True)
class PredictiveValues:
    ppv: Estimate
    npv: Estimate


@dataclass(frozen=True)
class ClassFigures:
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate


def wilson(hits: float, count: float) -> Estimate:
    """A proportion with Wilson's score interval. Without any observation it could be anything."""
    if count <= 0:
        return Estimate(math.nan, 0.0, 1.0)
    share = hits / count
    centre = (hits + Z_95**2 / 2) / (count + Z_95**2)
    reach = Z_95 * math.sqrt(max(hits * (1 - share), 0) + Z_95**2 / 4) / (count + Z_95**2)
    return Estimate(share, min(max(centre - reach, 0.0), share), max(min(centre + reach, 1.0), share))


def weighted_wilson(hits: "Floats", weights: "Floats", heaviest: float) -> Estimate:
    """A weighted proportion of `hits` (each from 0 to 1). With equal weights, this is `wilson`.

    Each bound is Wilson's at the effective sample size that holds had one more person, of the
    `heaviest` weight, gone the other way. Finding no missed case among a thin sample of passes
    is weak evidence, and the usual effective size would not show it.
    """
    total, hit_weight = float(weights.sum()), float(weights @ hits)
    share = min(hit_weight / total, 1.0)

    def at_effective_size(extra_hit: float) -> Estimate:
        moved = (hit_weight + heaviest * extra_hit) / (total + heaviest)
        spread = float(weights**2 @ (hits * (1 - moved) ** 2 + (1 - hits) * moved**2))
        spread += (heaviest * (extra_hit - moved)) ** 2
        size = moved * (1 - moved) * (total + heaviest) ** 2 / spread - 1 if spread else len(hits)
        return wilson(share * size, size)

    return Estimate(share, min(at_effective_size(0).low, share), max(at_effective_size(1).high, share))


def at_prevalence(even_probability: Share, prevalence: float) -> Share:
    """Shift the odds of a probability that holds where half of all people are cases."""
    case = even_probability * prevalence
    return case / (case + (1 - even_probability) * (1 - prevalence))


def predictive_values(sensitivity: Estimate, specificity: Estimate, prevalence: float) -> PredictiveValues:
    """By Bayes' rule. A value is NaN if the test never gives that answer."""
    return PredictiveValues(
        ppv=_posterior(sensitivity, _complement(specificity), prevalence),
        npv=_posterior(specificity, _complement(sensitivity), 1 - prevalence),
    )


def per_class(confusion: Sequence[Sequence[int]]) -> list[ClassFigures]:
    """Each class against the rest, from counts with a row a true class and a column a predicted one."""
    total = sum(map(sum, confusion))
    figures = []
    for index, row in enumerate(confusion):
        hits, actual, called = row[index], sum(row), sum(other[index] for other in confusion)
        cleared = total - actual - called + hits
        figures.append(
            ClassFigures(
                sensitivity=wilson(hits, actual),
                specificity=wilson(cleared, total - actual),
                ppv=wilson(hits, called),
                npv=wilson(cleared, total - called),
            )
        )
    return figures


def _complement(share: Estimate) -> Estimate:
    return Estimate(1 - share.value, 1 - share.high, 1 - share.low)


def _posterior(rightly: Estimate, wrongly: Estimate, prior: float) -> Estimate:
    """The chance that an answer is true, from how often it is given rightly and wrongly."""

    def chance(true: float, false: float) -> float:
        given = true * prior + false * (1 - prior)
        return true * prior / given if given else math.nan

    return Estimate(
        chance(rightly.value, wrongly.value),
        chance(_lowest_ratio(rightly, wrongly), 1),
        chance(1, _lowest_ratio(wrongly, rightly)),
    )


def _lowest_ratio(top: Estimate, bottom: Estimate) -> float:
    """The lower limit of a ratio, recovered from its parts' limits (MOVER-R), which allows empty cells."""
    if top.low == 0:
        return 0.0
    product = top.value * bottom.value
    top_term = top.low * (2 * top.value - top.low)
    bottom_term = bottom.high * (2 * bottom.value - bottom.high)
    return top_term / (product + math.sqrt(max(product**2 - top_term * bottom_term, 0)))
