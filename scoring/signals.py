"""Small operations on evenly sampled arrays, in NumPy alone because SciPy is slow to import."""

import math
from functools import cache

import numpy as np

from store.types.arrays import Floats, Ints, Mask
from store.types.sampling import Points


def median(values: Floats) -> float:
    """Of the values that are not NaN; NaN if there are none. Far quicker than `np.nanmedian` on a trial."""
    ordered = np.sort(values)
    count = int(ordered.searchsorted(np.nan))
    return float(ordered[(count - 1) // 2] + ordered[count // 2]) / 2 if count else math.nan


def mean(values: Floats) -> float:
    """Of the values that are not NaN; NaN if there are none."""
    known = values[~np.isnan(values)]
    return float(known.sum()) / len(known) if len(known) else math.nan


def standard_deviation(values: Floats) -> float:
    """The sample's, leaving out NaN; NaN for fewer than two values."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return math.nan
    deviations = known - known.sum() / len(known)
    return math.sqrt(deviations @ deviations / (len(known) - 1))


def spread(positions: Points) -> float:
    """The root mean square distance from the centroid, leaving out NaN."""
    known = positions[~np.isnan(positions)]
    if len(known) < 2:
        return math.nan
    deviations = known - known.sum() / len(known)
    return math.sqrt(np.vdot(deviations, deviations).real / len(known))


def entropy_bits(shares: Floats) -> float:
    """Shannon's, of shares that add up to one."""
    used = shares[shares > 0]
    return float(used @ np.log2(1 / used))


def runs(mask: Mask) -> tuple[Ints, Ints]:
    """Where each run of True starts, and the index after its end."""
    padded = np.zeros(len(mask) + 2, dtype=bool)
    padded[1:-1] = mask
    edges = (padded[1:] != padded[:-1]).nonzero()[0]
    return edges[::2], edges[1::2]


def covered(starts: Ints, stops: Ints, length: int) -> Mask:
    """The mask of these spans, which may overlap and overhang."""
    mask = np.zeros(length, dtype=bool)
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        mask[max(start, 0) : stop] = True
    return mask


def count_within(mask: Mask, starts: Ints, stops: Ints) -> Ints:
    """How many samples of each span are True."""
    true_at = mask.nonzero()[0]
    return true_at.searchsorted(stops) - true_at.searchsorted(starts)


def half_window(duration_s: float, rate_hz: float) -> int:
    """The samples on each side of the centre, in the odd window nearest to that duration."""
    return max(round((duration_s * rate_hz - 1) / 2), 0)


@cache
def savitzky_golay(half: int) -> Floats:
    """The weights of a parabola fitted to 2 * half + 1 samples."""
    offsets = np.arange(-half, half + 1)
    weights = 3 * half * (half + 1) - 1 - 5.0 * offsets**2
    return np.asarray(weights / weights.sum())


@cache
def hann(half: int) -> Floats:
    weights = np.hanning(2 * half + 3)[1:-1]
    return np.asarray(weights / weights.sum())


def filtered(positions: Points, weights: Floats) -> Points:
    """Samples whose window overhangs an end or a gap stay as they were, so that gaps do not grow."""
    half = len(weights) // 2
    if not half or len(positions) < len(weights):
        return positions
    result = positions.copy()
    inner = result[half:-half]
    inner.real = np.correlate(positions.real, weights)
    inner.imag = np.correlate(positions.imag, weights)
    np.copyto(result, positions, where=np.isnan(result))
    return result
