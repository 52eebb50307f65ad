"""Decision trees as flat arrays, walked with NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from store.types.arrays import Floats, Ints

Features = NDArray[np.float32]

# A child is given as a step forward from its node, and a leaf steps by 0, so no walk can loop.
NODE = np.dtype(
    [("feature", "<u2"), ("limit", "<f4"), ("left", "<u4"), ("right", "<u4"), ("missing_left", "?")]
)
MAX_DEPTH = 100
LARGEST_FEATURE = 1e30  # leaves room to add two in single precision


def as_features(rows: Floats) -> Features:
    """Single precision, in which scikit-learn's trees compare. Whatever is not finite is missing."""
    return np.where(np.isfinite(rows), rows.clip(-LARGEST_FEATURE, LARGEST_FEATURE), np.nan).astype(
        np.float32
    )


@dataclass(frozen=True)
class Step:
    """One question on the way through a tree."""

    feature: str
    value: float  # NaN if it could not be measured, and the training median stood in
    limit: float
    at_most: bool


@dataclass(frozen=True, eq=False)
class Trees:
    nodes: NDArray[np.void]
    roots: Ints
    values: Floats  # (nodes, outputs)
    boosted: bool  # the leaves add up to log odds; otherwise they are shares, and are averaged

    def predict(self, rows: Floats) -> Floats:
        """(rows, outputs), each from 0 to 1."""
        features = as_features(rows)
        at = np.repeat(self.roots, len(rows))
        row = np.tile(np.arange(len(rows)), len(self.roots))
        walking = np.arange(len(at))
        while len(walking):
            nodes = self.nodes.take(at[walking])
            steps = np.where(
                _goes_left(nodes, features[row[walking], nodes["feature"]]), nodes["left"], nodes["right"]
            )
            at[walking] += steps
            walking = walking[steps > 0]
        leaves = self.values[at].reshape(len(self.roots), len(rows), self.values.shape[1])
        outputs: Floats = (1 + np.tanh(leaves.sum(axis=0) / 2)) / 2 if self.boosted else leaves.mean(axis=0)
        return outputs

    def path(self, row: Floats, names: tuple[str, ...]) -> tuple[Step, ...]:
        """The questions that the first tree asks of one row."""
        features, at, steps = as_features(row), 0, []
        while (node := self.nodes[at])["left"]:
            column = node["feature"]
            left = bool(_goes_left(node, features[column]))
            steps.append(Step(names[column], float(features[column]), float(node["limit"]), left))
            at += int(node["left" if left else "right"])
        return tuple(steps)

    def sound(self, feature_count: int) -> bool:
        """Whether every walk ends soon, at a leaf with a usable value."""
        nodes, count = self.nodes, len(self.nodes)
        lowest, highest = (-1e3, 1e3) if self.boosted else (0, 1)
        if not (
            len(self.roots)
            and self.roots[0] == 0
            and np.all((self.roots >= 0) & (self.roots < count))
            and np.all(np.arange(count) + np.maximum(nodes["left"], nodes["right"]) < count)
            and np.array_equal(nodes["left"] == 0, nodes["right"] == 0)
            and np.all(nodes["feature"] < feature_count)
            and not np.isnan(nodes["limit"]).any()
            and np.all((self.values >= lowest) & (self.values <= highest))
        ):
            return False
        level, visited = self.roots, 0
        for _ in range(MAX_DEPTH + 1):
            visited += len(level)
            if visited > count:
                return False
            level = level[nodes["left"][level] > 0]
            level = np.concatenate([level + nodes["left"][level], level + nodes["right"][level]])
        return not len(level)


def _goes_left(nodes: NDArray[np.void], values: Features) -> NDArray[np.bool_]:
    return np.where(np.isnan(values), nodes["missing_left"], values <= nodes["limit"])
