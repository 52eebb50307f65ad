"""Looking at a grating: how soon and how steadily the eyes hold on it."""

import cmath
import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scoring.amblyopia.viewing import Viewing
from scoring.signals import median, spread
from store.types.sampling import Points

REGION_DEG = 2.0  # radius
SMALL_SACCADE_DEG = (0.3, 1.0)
DRIFT_END_S = 0.1  # each end of the drift is a mean over this, as one sample would mostly be noise
LOOKING_WITHIN_DEG = 4.0


class GratingFeatures(NamedTuple):
    fixation_latency_s: float
    drift_deg: float
    dispersion_deg2: float
    small_saccades_per_min: float
    eye_gap_sd_deg: float
    eye_spread_difference_deg: float


def attended(viewing: Viewing) -> bool:
    return median(np.abs(viewing.gaze.at_deg)) <= LOOKING_WITHIN_DEG


def features(viewing: Viewing) -> GratingFeatures:
    gaze = viewing.gaze
    inside = gaze.at_deg[np.abs(gaze.at_deg) <= REGION_DEG]
    arrivals_s = (
        each.start_s - viewing.onset_s for each in viewing.fixations if abs(each.at_deg) <= REGION_DEG
    )
    small = sum(
        SMALL_SACCADE_DEG[0] <= saccade.amplitude_deg <= SMALL_SACCADE_DEG[1]
        and abs(saccade.to_deg) <= REGION_DEG
        for saccade in viewing.movements.saccades
    )
    orientation_deg = float(viewing.trial.conditions["orientation_deg"] or 0)
    # The eyes are compared on the same samples, or a loss in one would pass for a difference.
    gap = viewing.right.at_deg - viewing.left.at_deg
    both = ~np.isnan(gap)
    return GratingFeatures(
        # Never settling is the longest latency, not a missing one.
        fixation_latency_s=next(arrivals_s, viewing.duration_s),
        drift_deg=drift_deg(inside, orientation_deg, max(round(DRIFT_END_S * gaze.rate_hz), 1)),
        dispersion_deg2=hull_area(inside),
        small_saccades_per_min=viewing.per_minute(small),
        eye_gap_sd_deg=spread(gap),
        eye_spread_difference_deg=abs(spread(viewing.left.at_deg[both]) - spread(viewing.right.at_deg[both])),
    )


def drift_deg(positions: Points, orientation_deg: float, end_samples: int) -> float:
    """How far gaze ended from where it began, along the stripes. They have no forward, so it has no sign."""
    if len(positions) < 2 * end_samples:
        return math.nan
    net = complex((positions[-end_samples:] - positions[:end_samples]).sum()) / end_samples
    return abs((net / cmath.rect(1, math.radians(orientation_deg))).real)


def hull_area(positions: Points) -> float:
    """Of the convex hull, by Andrew's monotone chain. Importing SciPy's would delay the verdict."""
    if len(positions) < 3:
        return math.nan
    ordered = np.sort(positions).tolist()
    twice_area = 0.0
    for side in (ordered, ordered[::-1]):
        chain: list[complex] = []
        for point in side:
            while len(chain) > 1 and ((chain[-1] - chain[-2]).conjugate() * (point - chain[-1])).imag <= 0:
                chain.pop()
            chain.append(point)
        twice_area += sum((a.conjugate() * b).imag for a, b in pairwise(chain))
    return twice_area / 2
