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

LONGEST_WAIT_S = 1.9  # the next jump comes at 2 s; no response counts as this long
NEAREST_DEG = 4.0  # a blob that lands nearer has been reached already
REACHED_DEG = 3.0
REACHED_SHARE = 0.35  # of the jump, where that is more: long saccades fall short
MAX_UNSEEN_S = 0.1  # of the wait; with more gaze missing, a slow response may only be a blink

COLUMNS, ROWS = 4, 4
HALF_WIDTH_DEG, HALF_HEIGHT_DEG = 24.0, 16.0  # landings beyond count in the outer cells
FEWEST_IN_CELL = 2
FEWEST_IN_REGION = 5
CLEAR_T = 3.5  # Student's t, high because eight regions are tried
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

    def holds(self, place_deg: complex) -> bool:
        right, up = self.value
        return right * place_deg.real >= 0 and up * place_deg.imag >= 0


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
        # A blink in a long wait explains little of it, and dropping such jumps would hide the blind places.
        if np.count_nonzero(~trial.measured[start : start + wait]) <= max(MAX_UNSEEN_S * RATE_HZ, wait / 4):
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
    log_waits = np.log([each.wait_s for each in found])
    best, best_t = None, CLEAR_T
    for region in Region:
        holds = np.array([region.holds(each.landed_deg) for each in found], dtype=bool)
        inside, outside = log_waits[holds], log_waits[~holds]
        if min(len(inside), len(outside)) < FEWEST_IN_REGION:
            continue
        slower = inside.mean() - outside.mean()
        variance = (len(inside) * inside.var() + len(outside) * outside.var()) / (len(found) - 2)
        t = slower / math.sqrt(variance * (1 / len(inside) + 1 / len(outside)) + 1e-12)
        if t > best_t and slower > math.log(CLEAR_RATIO):
            best, best_t = region, t
    return best
