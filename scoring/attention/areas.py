"""The areas of the screen that fixations are sorted into. They are drawn in docs/attention.md."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from scoring.signals import entropy_bits

SIDE_DEG = 4.4  # of the centre, target and stimulus areas: 5 cm at the paper's 65 cm
SEARCH_RADIUS_DEG = 1.5 * SIDE_DEG


class Area(Enum):
    CENTRE = auto()
    TARGET = auto()
    STIMULUS = auto()  # antisaccades only
    AROUND_TARGET = auto()  # antisaccades only
    TARGET_SIDE = auto()  # the rest of the strip that holds the centre and the target
    OTHER_SIDE = auto()
    ABOVE = auto()
    BELOW = auto()


@dataclass(frozen=True)
class Layout:
    stimulus_deg: float  # right of the centre
    mirrored: bool  # the target is opposite the stimulus

    @property
    def target_deg(self) -> float:
        return -self.stimulus_deg if self.mirrored else self.stimulus_deg

    @property
    def area_count(self) -> int:
        return len(Area) if self.mirrored else len(Area) - 2

    def on_target_side(self, at_deg: complex) -> bool:
        return at_deg.real * self.target_deg > 0

    def area(self, at_deg: complex) -> Area:
        in_strip = abs(at_deg.imag) <= SIDE_DEG / 2
        squares = ((0, Area.CENTRE), (self.target_deg, Area.TARGET), (self.stimulus_deg, Area.STIMULUS))
        for middle_deg, square in squares:
            if in_strip and abs(at_deg.real - middle_deg) <= SIDE_DEG / 2:
                return square
        if self.mirrored and abs(at_deg - self.target_deg) <= SEARCH_RADIUS_DEG:
            return Area.AROUND_TARGET
        if in_strip:
            return Area.TARGET_SIDE if self.on_target_side(at_deg) else Area.OTHER_SIDE
        return Area.ABOVE if at_deg.imag > 0 else Area.BELOW


def stationary_entropy(visited: Sequence[Area], area_count: int) -> float:
    """How evenly fixations are spread over the areas, from 0 to 1."""
    return _entropy_bits(visited) / math.log2(area_count) if visited else math.nan


def transition_entropy(visited: Sequence[Area], area_count: int) -> float:
    """How little one fixation's area tells of the next one's, from 0 to 1."""
    bits = sum(
        count / len(visited) * _entropy_bits([to for source, to in pairwise(visited) if source is area])
        for area, count in Counter(visited).items()
    )
    return bits / math.log2(area_count) if visited else math.nan


def _entropy_bits(areas: Sequence[Area]) -> float:
    return entropy_bits(np.array([count / len(areas) for count in Counter(areas).values()]))
