"""A coarse map of one eye's field, from how long the gaze took to reach the blob after each jump."""

import math
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from scoring.signals import median
from scoring.visual_field.blinks import RATE_HZ
from scoring.visual_field.tracking import Tracking
from store.types.arrays import Floats
from store.types.sampling import Points

LONGEST_WAIT_S = 1.9  # the next jump comes at 2 s; no response counts as this long
NEAREST_DEG = 4.0  # a blob that lands nearer has been reached already
REACHED_DEG = 3.0
REACHED_SHARE = 0.35  # of the jump, where that is more: long saccades fall short
PROMPT_S = 0.45
MAX_UNSEEN_SHARE = 1 / 3  # of a longer wait

COLUMNS, ROWS = 4, 4
HALF_WIDTH_DEG, HALF_HEIGHT_DEG = 24.0, 16.0  # landings beyond count in the outer cells
FEWEST_IN_CELL = 2
FEWEST_IN_REGION = 5
BORDER_DEG = 3.0
CLEAR_T = 3.0  # Student's t, high because eight regions are tried
CLEAR_RATIO = 1.4  # of the typical waits inside and outside


class Response(NamedTuple):
    landed_deg: complex  # in the visual field: from the gaze to the blob
    wait_s: float


class Region(Enum):
    """The sides of the field that a region lies on: right and up are 1, and 0 takes both."""

    LEFT = (-1, 0)
    RIGHT = (1, 0)
    UPPER = (0, 1)
    LOWER = (0, -1)
    UPPER_LEFT = (-1, 1)
    UPPER_RIGHT = (1, 1)
    LOWER_LEFT = (-1, -1)
    LOWER_RIGHT = (1, -1)

    def depth(self, places_deg: Points) -> Floats:
        """0 outside and 1 well inside. A blob that lands near the border soon wanders across it."""
        right, up = self.value
        inwards_deg = [
            side * along for side, along in ((right, places_deg.real), (up, places_deg.imag)) if side
        ]
        depth: Floats = np.clip(np.min(inwards_deg, axis=0) / BORDER_DEG, 0, 1)
        return depth


def responses(trial: Tracking, jumps_s: Sequence[float]) -> list[Response]:
    """For the jumps whose response could be watched."""
    found = []
    watched = round(LONGEST_WAIT_S * RATE_HZ)
    for start in trial.time_s.searchsorted(np.asarray(jumps_s) - 1e-6).tolist():
        span = slice(start, start + watched)
        offsets_deg = trial.blob_deg[span] - trial.gaze_deg[span]
        if len(offsets_deg) < watched or not abs(offsets_deg[0]) >= NEAREST_DEG:
            continue
        near = np.abs(offsets_deg) < max(REACHED_DEG, REACHED_SHARE * abs(offsets_deg[0]))
        wait = int(near.argmax()) if near.any() else watched
        # A wait that a blink may explain says nothing, but a prompt response is prompt with or without one.
        unseen = np.count_nonzero(~trial.measured[start : start + wait])
        if wait <= PROMPT_S * RATE_HZ or unseen <= MAX_UNSEEN_SHARE * wait:
            found.append(Response(complex(offsets_deg[0]), wait / RATE_HZ))
    return found


def wait_map(found: Sequence[Response]) -> Floats:
    """The median wait in each cell, top row first. NaN where too few jumps landed."""
    places_deg = np.array([each.landed_deg for each in found], dtype=complex)
    waits_s = np.array([each.wait_s for each in found])
    columns = np.clip((places_deg.real / HALF_WIDTH_DEG + 1) * COLUMNS // 2, 0, COLUMNS - 1)
    rows = np.clip((1 - places_deg.imag / HALF_HEIGHT_DEG) * ROWS // 2, 0, ROWS - 1)
    cells = [waits_s[rows * COLUMNS + columns == cell] for cell in range(ROWS * COLUMNS)]
    medians_s = [median(cell) if len(cell) >= FEWEST_IN_CELL else math.nan for cell in cells]
    return np.array(medians_s).reshape(ROWS, COLUMNS)


def slowest_region(found: Sequence[Response]) -> Region | None:
    """The half or quarter of the field that best accounts for the slow responses, if one clearly does."""
    places_deg = np.array([each.landed_deg for each in found], dtype=complex)
    log_waits = np.log([each.wait_s for each in found])
    best, best_t = None, CLEAR_T
    for region in Region:
        depth = region.depth(places_deg)
        if not FEWEST_IN_REGION <= np.count_nonzero(depth) <= len(found) - FEWEST_IN_REGION:
            continue
        (depth_variance, covariance), (_, wait_variance) = np.cov(depth, log_waits)
        slowing = covariance / depth_variance
        unexplained = max(wait_variance - slowing * covariance, 1e-12)
        t = slowing * math.sqrt((len(found) - 2) * depth_variance / unexplained)
        if t > best_t and slowing > math.log(CLEAR_RATIO):
            best, best_t = region, t
    return best
