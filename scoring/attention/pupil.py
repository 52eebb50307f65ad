"""The paper's five steps from raw pupil diameters to four measures."""

import math
from typing import NamedTuple

import numpy as np

from scoring.signals import mean, median, standard_deviation
from store.types.arrays import Floats
from store.types.recording import Track
from store.types.sampling import sample_period_s

FEASIBLE_MM = (1.5, 9.0)
OUTLIER_MADS = 1.5
RESAMPLED_HZ = 500
WINDOW_SAMPLES = 20  # 40 ms
LONGEST_GAP_S = 0.05


class PupilSize(NamedTuple):
    pupil_mean_mm: float = math.nan
    pupil_max_mm: float = math.nan
    pupil_min_mm: float = math.nan
    pupil_sd_mm: float = math.nan


def feasible(diameter_mm: Floats) -> Floats:
    """Step 1."""
    return np.where((diameter_mm >= FEASIBLE_MM[0]) & (diameter_mm <= FEASIBLE_MM[1]), diameter_mm, np.nan)


def without_jumps(time_s: Floats, diameter_mm: Floats) -> Floats:
    """Step 2. As published, it also drops about a fifth of clean samples, so it says nothing of quality."""
    known = np.flatnonzero(~np.isnan(diameter_mm))
    if len(known) < 2:
        return diameter_mm
    steps = np.abs(np.diff(diameter_mm[known]) / np.diff(time_s[known]))
    speed = np.maximum(np.append(steps, 0), np.append(0, steps))
    usual = median(speed)
    limit = usual + OUTLIER_MADS * median(np.abs(speed - usual))
    kept = diameter_mm.copy()
    # Equal speeds must not be told apart by rounding.
    kept[known[(speed > limit) & ~np.isclose(speed, limit)]] = np.nan
    return kept


def both_eyes(eyes: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """Step 3. The mean of each sample and the other eye's nearest; NaN unless both are there."""
    (time_s, total_mm), *others = eyes
    for other_s, other_mm in others:
        nearest = np.interp(time_s, other_s, np.arange(len(other_s))).round().astype(np.int64)
        in_time = np.abs(other_s[nearest] - time_s) <= sample_period_s(other_s)
        total_mm = total_mm + np.where(in_time, other_mm[nearest], np.nan)
    return time_s, total_mm / len(eyes)


def resampled(time_s: Floats, diameter_mm: Floats) -> tuple[Floats, Floats]:
    """Step 4. An exponential moving average at 500 Hz, with NaN where 50 ms or more were missing."""
    period_s = sample_period_s(time_s)
    known = ~np.isnan(diameter_mm)
    time_s, diameter_mm = time_s[known], diameter_mm[known]
    if len(time_s) < 2:
        return time_s, diameter_mm
    even_s = np.arange(time_s[0], time_s[-1], 1 / RESAMPLED_HZ)
    missing_s = np.diff(time_s, append=time_s[-1]) - period_s
    seen = missing_s[time_s.searchsorted(even_s, side="right") - 1] < LONGEST_GAP_S
    weights = (1 - 2 / (WINDOW_SAMPLES + 1)) ** np.arange(WINDOW_SAMPLES)
    total = np.convolve(np.interp(even_s, time_s, diameter_mm) * seen, weights)[: len(even_s)]
    weight = np.convolve(seen, weights)[: len(even_s)]
    return even_s, total / np.where(seen, weight, np.nan)


def pupil_size(left: Track, right: Track, start_s: float, end_s: float) -> PupilSize:
    """Step 5. An eye that was never tracked is left out, so that a child with one good eye is measured."""
    eyes = [
        (eye.time_s, without_jumps(eye.time_s, feasible(eye.pupil_mm)))
        for eye in (left, right)
        if eye.pupil_mm is not None and np.count_nonzero(np.isfinite(eye.pupil_mm)) > 1
    ]
    if not eyes:
        return PupilSize()
    time_s, diameter_mm = resampled(*both_eyes(eyes))
    sizes = diameter_mm[(time_s >= start_s) & (time_s < end_s) & ~np.isnan(diameter_mm)]
    if not len(sizes):
        return PupilSize()
    return PupilSize(mean(sizes), float(sizes.max()), float(sizes.min()), standard_deviation(sizes))
