"""The paper's ten spatio-temporal properties, along one axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scoring.signals import mean
from scoring.visual_field.blinks import RATE_HZ
from scoring.visual_field.gaussian import Gaussian, fit_gaussian
from scoring.visual_field.tracking import Tracking
from store.types.arrays import Floats

AXES = ("x", "y")
MAX_LAG_SAMPLES = round(RATE_HZ)
LAGS_S = np.arange(-MAX_LAG_SAMPLES, MAX_LAG_SAMPLES + 1) / RATE_HZ
ERROR_BIN_DEG = 0.1
ERROR_BINS_A_SIDE = 300
ERRORS_DEG = ERROR_BIN_DEG * np.arange(-ERROR_BINS_A_SIDE, ERROR_BINS_A_SIDE + 1, dtype=np.float64)
SETTLING_SAMPLES = round(RATE_HZ)  # left out of the Kalman fit
RESPONSE_DELAY_S = 0.2
STILL_DEG = 1e-6

Pair = tuple[Floats, Floats]  # one trial's gaze and blob along the axis, at 60 Hz


@dataclass(frozen=True)
class Properties:
    """Of the position-error distribution (ped), the velocity cross-correlogram (ccg), and both at once."""

    ped_amplitude: float
    ped_mean_deg: float
    ped_sd_deg: float
    ped_adjusted_r2: float
    ccg_amplitude: float
    ccg_lag_s: float
    ccg_sd_s: float
    ccg_adjusted_r2: float
    observation_noise_deg2: float
    cosine_similarity: float


class Curve(NamedTuple):
    x: Floats
    y: Floats
    fit: Gaussian


def along(trials: Sequence[Tracking], axis: str) -> list[Pair]:
    """Leaves out trials in which the blob did not move along that axis, since they measure nothing."""
    part = np.real if axis == "x" else np.imag
    pairs = [(part(trial.gaze_deg), part(trial.blob_deg)) for trial in trials]
    return [(gaze, blob) for gaze, blob in pairs if (np.abs(np.diff(blob)) > STILL_DEG).any()]


def properties(pairs: Sequence[Pair]) -> Properties:
    errors, velocities = error_distribution(pairs).fit, correlogram(pairs).fit
    noise_deg2 = observation_noise_deg2(pairs, velocities.mean)
    return Properties(
        *errors._replace(mean=abs(errors.mean)), *velocities, noise_deg2, cosine_similarity(pairs)
    )


def error_distribution(pairs: Sequence[Pair]) -> Curve:
    """The share of all samples in each bin of gaze minus blob."""
    gaze, blob = _joined(pairs)
    bins = np.rint((gaze - blob) / ERROR_BIN_DEG)
    inside = bins[np.abs(bins) <= ERROR_BINS_A_SIDE].astype(np.int64) + ERROR_BINS_A_SIDE
    shares = np.bincount(inside, minlength=len(ERRORS_DEG)) / max(len(bins), 1)
    return Curve(ERRORS_DEG, shares, fit_gaussian(ERRORS_DEG, shares))


def correlogram(pairs: Sequence[Pair]) -> Curve:
    """The trials' mean correlation between the blob's velocity and the gaze's at each later time."""
    average = np.zeros(len(LAGS_S))
    margin = np.zeros(MAX_LAG_SAMPLES)
    for gaze, blob in pairs:
        lagged = np.concatenate([margin, _unit_velocity(gaze), margin])
        average += np.correlate(lagged, _unit_velocity(blob), mode="valid") / len(pairs)
    return Curve(LAGS_S, average, fit_gaussian(LAGS_S, average))


def cosine_similarity(pairs: Sequence[Pair]) -> float:
    """Of the positions, from the screen's centre."""
    gaze, blob = _joined(pairs)
    # Not `@`, which on arrays this long wakes threads that cost far more than the sum.
    lengths = math.sqrt(np.sum(gaze**2) * np.sum(blob**2))
    return float(np.sum(gaze * blob)) / lengths if lengths else math.nan


def observation_noise_deg2(pairs: Sequence[Pair], lag_s: float) -> float:
    """The noise R of the Kalman filter that would most likely have moved the gaze so (Bonnen et al. 2015).

    With gain K the residuals y[t] - (1-K) y[t-1] - K x[t] have variance K²R, and in the steady state
    K²R = Q (1-K). The likelihood's maximum is then the root of a quadratic in 1-K, so nothing is searched.
    """
    delay = round(RATE_HZ * (max(lag_s, 0.0) if lag_s < RESPONSE_DELAY_S else RESPONSE_DELAY_S))
    errors, leads, steps = [np.empty(0)], [np.empty(0)], [np.empty(0)]
    for gaze, blob in pairs:
        y, x = gaze[SETTLING_SAMPLES + delay :], blob[SETTLING_SAMPLES : len(blob) - delay]
        y, x = y - mean(y), x - mean(x)
        errors.append(y - x)
        leads.append(x - np.append(0.0, y[:-1]))
        steps.append(np.diff(x))
    error, lead = _joined(list(zip(errors, leads, strict=True)))
    step_deg2, error_deg2, lead_deg2 = mean(np.concatenate(steps) ** 2), mean(error**2), mean(lead**2)
    if not (step_deg2 > 0 and error_deg2 > STILL_DEG**2):
        return math.nan
    memory = 2 * error_deg2 / (step_deg2 + math.sqrt(step_deg2**2 + 4 * lead_deg2 * error_deg2))
    return step_deg2 * memory / (1 - memory) ** 2 if memory < 1 else math.nan


def _joined(pairs: Sequence[Pair]) -> Pair:
    """All trials end to end, where both values are known."""
    first, second = (np.concatenate([np.empty(0), *(pair[index] for pair in pairs)]) for index in range(2))
    known = ~np.isnan(first + second)
    return first[known], second[known]


def _unit_velocity(position: Floats) -> Floats:
    """Centred and of length one. Missing velocities become zero, and so add nothing to a correlation."""
    velocity = np.diff(position)
    velocity -= mean(velocity)
    velocity[np.isnan(velocity)] = 0
    return velocity / max(math.sqrt(velocity @ velocity), STILL_DEG)
