"""How a battery's model is learned, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

Setting = Mapping[str, int | float | str]  # arguments of the learner's scikit-learn class


class Learner(StrEnum):
    FOREST = "random forest"
    TREE = "decision tree"
    BOOSTED = "boosted trees"
    # The linear learners are baselines: they can be evaluated but not frozen.
    LOGISTIC = "logistic regression"
    SVM = "linear SVM"


@dataclass(frozen=True)
class Recipe:
    learner: Learner
    grid: tuple[Setting, ...]  # tried inside the training folds; the first wins a tie
    trees: int = 1  # in a forest, or rounds of boosting
    select_below_p: float | None = None  # keep only the features whose Mann-Whitney p is lower
    folds: int = 10
    inner_folds: int = 5
    repeats: int = 3
    by_eye: bool = False  # rows are eyes, and a patient's sound eye is not learned from
    hint_classes: tuple[str, ...] = ()  # of a second tree: the healthy first, then kinds of diagnosis


# Leaves are a share of the rows, so that a tree's size does not grow with the cohort.
FOREST = Recipe(Learner.FOREST, ({"min_samples_leaf": 0.02}, {"min_samples_leaf": 0.004}), trees=500)
TREE = Recipe(
    Learner.TREE,
    tuple(
        {"max_leaf_nodes": leaves, "max_depth": depth, "min_samples_leaf": 3}
        for leaves, depth in ((2, 1), (3, 2), (4, 3), (6, 3), (6, 5), (9, 4), (9, 6), (14, 6))
    ),
    inner_folds=10,
)
BOOSTED = Recipe(
    Learner.BOOSTED,
    ({"learning_rate": 0.1, "max_depth": 3, "min_samples_leaf": 5, "max_features": "sqrt"},),
    trees=100,
    folds=5,
)
LOGISTIC = Recipe(Learner.LOGISTIC, ({"C": 0.01}, {"C": 1.0}))
SVM = Recipe(Learner.SVM, ({"C": 0.001}, {"C": 0.1}))
