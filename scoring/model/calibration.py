"""From a learner's output for each row to one probability for a person."""

from dataclasses import dataclass

import numpy as np

from store.types.arrays import Floats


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


def worse_eye(row_scores: Floats, row_eyes: np.ndarray) -> Floats:
    """The median of each eye's rows, then the higher. Rows run along the last axis."""
    medians = [np.median(row_scores[..., row_eyes == eye], axis=-1) for eye in np.unique(row_eyes)]
    return np.asarray(np.max(medians, axis=0))
