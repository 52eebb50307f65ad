"""What is learned from inner validation: the setting, the calibration and the threshold."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtr

from scoring.model.calibration import Curve
from scoring.training.metrics import auc, by_rank
from store.types.arrays import Floats, Mask

DIGITS = 9  # figures that differ only beyond this are ties
MAX_KNOTS = 200  # at which a smoothed distribution is worked out
END_SLOPE = 1e-3  # keeps the curve rising beyond the scores seen, so that it never ties two people


@dataclass(frozen=True)
class Decision:
    setting: int
    curve: Curve
    threshold: float  # on the calibrated scale


def decide(scores: Floats, labels: Mask, weights: Floats, min_sensitivity: float) -> Decision:
    """`scores` is (settings, people), each from a model that had not seen the person."""
    setting = int(np.argmax([auc(each, labels, weights).round(DIGITS) for each in scores]))
    curve = calibrate(scores[setting], labels, weights)
    cut = youden_cut(scores[setting], labels, weights, min_sensitivity)
    return Decision(setting, curve, float(curve(np.array(cut))))


def youden_cut(scores: Floats, labels: Mask, weights: Floats, min_sensitivity: float) -> float:
    """Midway between two neighbouring scores. Of equally good cuts, the one that misses fewest cases.

    Youden's index is taken from smoothed distributions. The plain one has near-equal peaks far apart,
    and one person more or less would throw the threshold from one to another.
    """
    scores = scores.round(DIGITS)
    distinct = np.unique(scores)[::-1]
    cuts = np.append((distinct[:-1] + distinct[1:]) / 2, 0)
    youden = _share_above(scores[labels], weights[labels], cuts) - _share_above(
        scores[~labels], weights[~labels], cuts
    )
    youden[-1] = 0  # everybody is referred
    cases, _ = by_rank(scores, labels, weights)
    youden = np.where(
        (cases.cumsum() / cases.sum()).round(DIGITS) < min_sensitivity, -np.inf, youden.round(DIGITS)
    )
    return float(cuts[np.flatnonzero(youden == youden.max())[-1]])


def _share_above(scores: Floats, weights: Floats, cuts: Floats) -> Floats:
    """By a Gaussian kernel of Silverman's width."""
    spread = np.sqrt(np.cov(scores, aweights=weights, ddof=0))
    width = max(0.9 * float(spread) * _effective_size(weights) ** -0.2, 10.0 ** -(DIGITS + 1))
    knots = np.unique(cuts[np.linspace(0, len(cuts) - 1, MAX_KNOTS).round().astype(int)])
    shares = np.average(ndtr((scores - knots[:, np.newaxis]) / width), axis=1, weights=weights)
    return np.asarray(np.interp(cuts, knots, shares))


def _effective_size(weights: Floats) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum())


def calibrate(scores: Floats, labels: Mask, weights: Floats) -> Curve:
    """Isotonic regression with the classes weighted equally, made strictly rising and kept off 0 and 1."""
    scores = scores.round(DIGITS)
    distinct = np.unique(scores)
    cases, controls = (each[::-1] / each.sum() for each in by_rank(scores, labels, weights))
    # As many people as an even cohort would need to say as much.
    people = 4 / sum(1 / _effective_size(weights[group]) for group in (labels, ~labels))
    mass = (cases + controls) * people / 2
    plain = isotonic_regression(cases / (cases + controls), weights=mass).x.round(DIGITS)

    # Each level gains half a case and half a control (Jeffreys' prior), so few people never give certainty.
    level = np.unique(plain, return_inverse=True)[1]
    level_mass = np.bincount(level, mass)[level]
    bounded = isotonic_regression((plain * level_mass + 0.5) / (level_mass + 1), weights=mass).x.round(DIGITS)

    # The curve passes through each level's centre, but stays flat across the first and the last.
    probability, level = np.unique(bounded, return_inverse=True)
    raw = np.bincount(level, mass * distinct) / np.bincount(level, mass)
    raw[0], raw[-1] = distinct[level == 0].max(), distinct[level == level[-1]].min()
    knots = dict(zip(raw.tolist(), probability.tolist(), strict=True))
    knots.setdefault(0.0, float(probability[0] * (1 - END_SLOPE)))
    knots.setdefault(1.0, float(probability[-1] + (1 - probability[-1]) * END_SLOPE))
    return Curve(tuple(sorted(knots)), tuple(knots[each] for each in sorted(knots)))
