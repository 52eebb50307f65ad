"""A model's rule for ending a test after a round, once more rounds are unlikely to change the verdict."""

from dataclasses import dataclass

import numpy as np

from scoring.measurements import Measurements
from scoring.model.calibration import Curve
from scoring.model.trees import Trees
from scoring.signals import median
from store.types.arrays import Floats

LOOSEST_REFERRAL = 0.9
PASS_DOUBT = 0.8  # at most, as a share of the doubt that a referral may leave


@dataclass(frozen=True)
class Boundary:
    """On the forecast that the full protocol would refer. Between the two limits the test goes on."""

    pass_below: float
    refer_above: float

    def crossed(self, forecasts: Floats) -> Floats:
        """1 where a forecast stops for a referral, -1 where for a pass, and otherwise 0."""
        return 1.0 * (forecasts > self.refer_above) - (forecasts < self.pass_below)

    def sound(self) -> bool:
        return self.refer_above >= LOOSEST_REFERRAL and 0 <= self.pass_below <= loosest_pass(self.refer_above)


@dataclass(frozen=True, eq=False)
class Rule:
    forecast: Trees  # of a `glance`
    boundary: Boundary
    curve: Curve  # from the forecast at a stop to the probability of being a case


def loosest_pass(refer_above: float) -> float:
    return PASS_DOUBT * (1 - refer_above)


def glance(measurements: Measurements, rounds: int) -> Floats:
    """All that a forecast is made from: each feature's median so far, then the number of rounds."""
    return np.array([*map(median, measurements.rows.T), rounds], dtype=np.float64)
