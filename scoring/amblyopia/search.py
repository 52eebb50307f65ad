"""Counting animals: how steady the fixations are, and how orderly the path between them."""

from typing import NamedTuple

import numpy as np

from scoring.amblyopia.viewing import Viewing
from scoring.signals import entropy_bits, mean, spread, standard_deviation
from store.types.sampling import Points
from store.types.screen import Point

SAME_PLACE_DEG = 1.5  # about half an animal
MIN_SIDEWAYS_DEG = 1.0  # I-DT splits a drifting fixation into steps smaller than this
GRID = (8, 6)
MIN_SCANNED_DEG = 3.0


class SearchFeatures(NamedTuple):
    fixation_duration_mean_s: float
    fixation_duration_sd_s: float
    fixation_dispersion_deg: float
    refixations: float
    saccade_amplitude_deg: float
    regressions: float
    scan_path_entropy_bits: float
    eye_gap_sd_deg: float


def attended(viewing: Viewing) -> bool:
    """Nobody counts an array without moving the eyes over it."""
    return len(viewing.fixations) > 1 and spread(viewing.gaze.at_deg) > MIN_SCANNED_DEG / 2


def features(viewing: Viewing) -> SearchFeatures:
    fixations = viewing.fixations
    durations_s = np.array([fixation.duration_s for fixation in fixations])
    path = np.array([fixation.at_deg for fixation in fixations], dtype=complex)
    spreads = [spread(viewing.gaze.at_deg[fixation.first : fixation.stop]) for fixation in fixations]
    return SearchFeatures(
        fixation_duration_mean_s=mean(durations_s),
        fixation_duration_sd_s=standard_deviation(durations_s),
        fixation_dispersion_deg=mean(np.array(spreads)),
        refixations=refixations(path),
        saccade_amplitude_deg=mean(np.abs(np.diff(path))),
        regressions=regressions(path),
        scan_path_entropy_bits=scan_path_entropy_bits(path, viewing.half_span_deg),
        eye_gap_sd_deg=spread(viewing.right.at_deg - viewing.left.at_deg),
    )


def refixations(path: Points) -> int:
    """Fixations that come back to a place which gaze had left."""
    near_earlier = np.tril(np.abs(path[:, None] - path) < SAME_PLACE_DEG, -1)
    moved = np.abs(np.diff(path)) >= SAME_PLACE_DEG
    return int(np.count_nonzero(near_earlier[1:].any(axis=1) & moved))


def regressions(path: Points) -> int:
    """Steps against the direction that most sideways steps take."""
    steps = np.diff(path.real)
    return int(min(np.count_nonzero(steps >= MIN_SIDEWAYS_DEG), np.count_nonzero(steps <= -MIN_SIDEWAYS_DEG)))


def scan_path_entropy_bits(path: Points, half_span_deg: Point) -> float:
    """Of the (from, to) pairs of cells, on a grid that is even across the flat screen."""
    column, row = (
        np.clip((np.tan(np.radians(axis)) / np.tan(np.radians(half)) + 1) * count // 2, 0, count - 1)
        for axis, half, count in zip((path.real, path.imag), half_span_deg, GRID, strict=True)
    )
    cells = row * GRID[0] + column
    _, counts = np.unique(cells[:-1] * GRID[0] * GRID[1] + cells[1:], return_counts=True)
    return entropy_bits(counts / counts.sum())
