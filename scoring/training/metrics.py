"""How well scores tell people apart. Every figure is about people, and weighted."""

from dataclasses import dataclass

import numpy as np

from scoring.model.manifest import Performance
from scoring.statistics import at_prevalence, weighted_wilson
from store.types.arrays import Floats, Mask
from store.types.result import Estimate

RESAMPLES = 1000
CALIBRATION_BINS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Judgements by models that had not seen the person. Each array of them is (repeats, people)."""

    labels: Mask
    weights: Floats
    raw: Floats  # before calibration, which differs between folds and so would disturb a pooled ranking
    even_probability: Floats
    referred: Mask

    def only(self, people: Mask) -> "HeldOut":
        judgements = (self.raw[:, people], self.even_probability[:, people], self.referred[:, people])
        return HeldOut(self.labels[people], self.weights[people], *judgements)

    @property
    def probability(self) -> Floats:
        """At the weighted prevalence of these people."""
        return at_prevalence(self.even_probability, float(np.average(self.labels, weights=self.weights)))


def by_rank(scores: Floats, labels: Mask, weights: Floats) -> tuple[Floats, Floats]:
    """The weight of cases, and of controls, at each distinct score from the highest down.

    `weights` may have a leading axis of resamples.
    """
    order = np.argsort(-scores, kind="stable")
    starts = np.flatnonzero(np.diff(scores[order], prepend=np.inf))
    ordered = weights[..., order]
    return (
        np.add.reduceat(ordered * labels[order], starts, axis=-1),
        np.add.reduceat(ordered * ~labels[order], starts, axis=-1),
    )


def auc(scores: Floats, labels: Mask, weights: Floats) -> Floats:
    cases, controls = by_rank(scores, labels, weights)
    won = (controls * (cases.cumsum(axis=-1) - cases / 2)).sum(axis=-1)
    return np.asarray(won / (cases.sum(axis=-1) * controls.sum(axis=-1)))


def average_precision(scores: Floats, labels: Mask, weights: Floats) -> Floats:
    cases, controls = by_rank(scores, labels, weights)
    called = np.maximum((cases + controls).cumsum(axis=-1), np.finfo(float).tiny)
    return np.asarray((cases * cases.cumsum(axis=-1) / called).sum(axis=-1) / cases.sum(axis=-1))


def _resampled(held_out: HeldOut) -> Floats:
    """The true weights, then those of bootstrap samples of people, drawn within each class.

    The same people always get the same samples, which pairs any two models of them.
    """
    rng, counts = np.random.default_rng(0), np.ones((RESAMPLES + 1, len(held_out.labels)))
    for group in (held_out.labels, ~held_out.labels):
        size = int(group.sum())
        counts[1:, group] = rng.multinomial(size, np.full(size, 1 / size), RESAMPLES)
    return counts * held_out.weights


def _estimate(resampled: Floats) -> Estimate:
    low, high = np.quantile(resampled[1:], (0.025, 0.975))
    return Estimate(float(resampled[0]), float(low), float(high))


def _aucs(held_out: HeldOut) -> Floats:
    """Averaged over the repeats. Averaging the scores instead would judge an ensemble that nobody uses."""
    weights = _resampled(held_out)
    return np.asarray(np.mean([auc(scores, held_out.labels, weights) for scores in held_out.raw], axis=0))


def auc_estimate(held_out: HeldOut) -> Estimate:
    return _estimate(_aucs(held_out))


def auc_lead(held_out: HeldOut, rival: HeldOut) -> Estimate:
    """The paired difference in AUC. A rival that does worse than a coin counts as a coin."""
    return _estimate(_aucs(held_out) - np.maximum(_aucs(rival), 0.5))


def rate_right(held_out: HeldOut, case: bool) -> Estimate:
    """Sensitivity among the cases, or specificity among the controls."""
    group = held_out.labels == case
    right = (held_out.referred[:, group] == case).mean(axis=0)
    return weighted_wilson(right, held_out.weights[group], float(held_out.weights.max()))


def reliability(held_out: HeldOut) -> tuple[Floats, Floats, Floats]:
    """For each occupied bin of probability: its mean, the share of cases in it, and its share of people."""
    probability = held_out.probability.ravel()
    labels, weights = (
        np.resize(held_out.labels, len(probability)),
        np.resize(held_out.weights, len(probability)),
    )
    bins = np.minimum(probability * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    mass = np.bincount(bins, weights)
    predicted, observed = np.bincount(bins, weights * probability), np.bincount(bins, weights * labels)
    used = mass > 0
    return predicted[used] / mass[used], observed[used] / mass[used], mass[used] / mass.sum()


def performance(held_out: HeldOut) -> Performance:
    labels, shares = held_out.labels, held_out.weights / held_out.weights.sum()
    referred = held_out.referred.mean(axis=0)
    found, called, cases = (float(shares @ each) for each in (referred * labels, referred, labels))
    predicted, observed, mass = reliability(held_out)
    resampled = _resampled(held_out)
    precisions = [average_precision(scores, labels, resampled) for scores in held_out.raw]
    return Performance(
        cases=int(labels.sum()),
        controls=int((~labels).sum()),
        auc=auc_estimate(held_out),
        average_precision=_estimate(np.mean(precisions, axis=0)),
        sensitivity=rate_right(held_out, True),
        specificity=rate_right(held_out, False),
        accuracy=1 - cases - called + 2 * found,
        precision=found / called if called else None,
        f1=2 * found / (cases + called),
        brier=float(((held_out.probability - labels) ** 2).mean(axis=0) @ shares),
        calibration_error=float(mass @ np.abs(predicted - observed)),
    )
