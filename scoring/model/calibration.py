"""From a learner's output for each row to one probability for a person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.statistics import at_prevalence
from store.types.arrays import Floats, Ints
from store.types.recording import Eye


@dataclass(frozen=True)
class Curve:
    """A strictly rising map from raw scores to the probability where half of all people are cases."""

    raw: tuple[float, ...]
    probability: tuple[float, ...]

    def __call__(self, raw: Floats) -> Floats:
        return np.interp(raw, self.raw, self.probability)

    def sound(self) -> bool:
        return (
            len(self.raw) == len(self.probability) >= 2
            and bool(np.all(np.diff(self.raw) > 0) and np.all(np.diff(self.probability) > 0))
            and self.probability[0] > 0
            and self.probability[-1] < 1
        )


def person_scores(row_scores: Floats, row_person: Ints, row_eye: Ints) -> Floats:
    """The median of each eye's rows, then the person's worse eye. People are numbered from 0."""
    groups = row_person * len(Eye) + row_eye
    order = np.lexsort((row_scores, groups))
    present, starts, counts = np.unique(groups[order], return_index=True, return_counts=True)
    medians = (row_scores[order[starts + (counts - 1) // 2]] + row_scores[order[starts + counts // 2]]) / 2
    scores = np.full(row_person.max() + 1, -np.inf)
    np.maximum.at(scores, present // len(Eye), medians)
    return scores


def eye_numbers(eyes: Sequence[Eye]) -> Ints:
    number = {eye: index for index, eye in enumerate(Eye)}
    return np.array([number[eye] for eye in eyes], dtype=np.int64)


def class_shares(leaves: Floats, curves: Sequence[Curve]) -> Floats:
    """(rows, classes): each class calibrated against the rest, as if all were equally common."""
    chances = [
        at_prevalence(curve(leaf), 1 / len(curves)) for curve, leaf in zip(curves, leaves.T, strict=True)
    ]
    shares: Floats = np.transpose(chances / np.sum(chances, axis=0))
    return shares
