"""Least-squares fit of a Gaussian curve. SciPy's takes longer to import than a session to score."""

import math
from typing import NamedTuple

import numpy as np

from store.types.arrays import Floats

PARAMETERS = 3
MAX_STEPS = 300
SETTLED = 1e-7  # the share of the misfit that a step must remove to be worth another
START_WIDTHS = 2.0 ** np.arange(0, 6.5, 0.75)  # in steps of x


class Gaussian(NamedTuple):
    amplitude: float
    mean: float
    sd: float
    adjusted_r2: float

    def at(self, x: Floats) -> Floats:
        values: Floats = self.amplitude * np.exp(-0.5 * ((x - self.mean) / self.sd) ** 2)
        return values


NO_FIT = Gaussian(math.nan, math.nan, math.nan, math.nan)


def fit_gaussian(x: Floats, y: Floats) -> Gaussian:
    """`x` is evenly spaced. A fit that fails or ends on a bound is all NaN.

    The bounds are an amplitude above 0, a mean inside `x` and a width under half of `x`. A peak narrower
    than half a step has no measurable width, but its place and height are still known.
    """
    total = float(np.sum((y - y.mean()) ** 2))
    if not total > 0:
        return NO_FIT
    narrowest, widest = (x[1] - x[0]) / 2, (x[-1] - x[0]) / 2
    fit, damping = _start(x, y), 1e-3
    residuals = y - fit.at(x)
    for _ in range(MAX_STEPS):
        if not (fit.amplitude > 0 and x[0] < fit.mean < x[-1] and fit.sd < widest):
            return NO_FIT
        misfit = residuals @ residuals
        trial = _step(x, fit, residuals, damping)
        trial = trial._replace(sd=max(trial.sd, narrowest))
        trial_residuals = y - trial.at(x)
        gain = misfit - trial_residuals @ trial_residuals
        if abs(gain) <= SETTLED * misfit + 1e-15 * total:
            r2 = float(1 - misfit / total * (len(x) - 1) / (len(x) - PARAMETERS))
            if min(fit.sd, trial.sd) <= narrowest:
                return Gaussian(float(y.max()), fit.mean, math.nan, r2)
            return fit._replace(adjusted_r2=r2)
        if gain > 0:
            fit, residuals, damping = trial, trial_residuals, damping / 5
        else:
            damping *= 10
    return NO_FIT


def _start(x: Floats, y: Floats) -> Gaussian:
    """The best of a few widths, at the highest point and at the highest broad rise."""
    peaks = x[[y.argmax(), np.convolve(y, np.hanning(11), mode="same").argmax()]]
    means, sds = np.repeat(peaks, len(START_WIDTHS)), np.tile((x[1] - x[0]) * START_WIDTHS / 2, 2)
    curves = np.exp(-0.5 * ((x - means[:, None]) / sds[:, None]) ** 2)
    overlaps, norms = curves @ y, np.vecdot(curves, curves)
    best = (overlaps / np.sqrt(norms)).argmax()
    return Gaussian(float(overlaps[best] / norms[best]), float(means[best]), float(sds[best]), math.nan)


def _step(x: Floats, fit: Gaussian, residuals: Floats, damping: float) -> Gaussian:
    """Levenberg-Marquardt, with each parameter in units of the present curve's height or width."""
    z, curve = (x - fit.mean) / fit.sd, fit.at(x)
    slopes = np.array([curve, curve * z, curve * z * z])
    normal = slopes @ slopes.T
    change = np.linalg.solve(normal + damping * normal.trace() * np.eye(PARAMETERS), slopes @ residuals)
    taller, further, wider = change.clip(-1, 1).tolist()
    return Gaussian(
        fit.amplitude * math.exp(taller), fit.mean + fit.sd * further, fit.sd * math.exp(wider), math.nan
    )
