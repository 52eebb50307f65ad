"""One saccade detector for every battery and rate, with a threshold that follows the noise."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scoring.gaze import Gaze
from scoring.signals import count_within, covered, filtered, half_window, hann, median, runs
from store.types.arrays import Floats, Mask
from store.types.sampling import Points

SMOOTHING_S = 0.022
SLOW_STEP_S = 1 / 30
SLOW_STEPS = 9  # a saccade fills less than half of these, so their median is pursuit or drift

# Thresholds on speed. Noise is the median speed.
NOISE_WINDOW_S = 4.0
PEAK_OVER_NOISE = 4.0  # Gaussian noise gets there once in 65,000 samples
PEAK_RISE_PER_OCTAVE = 0.7  # from 30 to 250 Hz, as a faster camera sees more of a saccade's peak
MIN_PEAK_DEG_S = 25.0
EDGE_OVER_NOISE = 2.2
EDGE_OVER_PEAK = 0.02
PAUSE_OVER_PEAK = 0.25  # slowing to this and speeding up again makes two saccades

# What a fast movement must be like to count.
MIN_AMPLITUDE_DEG = 0.3
MIN_SECOND_DEG = 2.0  # for one that runs into a faster one, such as an error that is corrected at once
SLOWEST_S, SLOWEST_S_PER_DEG = 0.08, 0.006  # about three times the usual duration
LASTING_S, LASTING_SHARE = 0.03, 0.3
WOBBLE_S, WOBBLE_SHARE = 0.06, 0.5
LONGEST_LOSS_S = 0.02  # within a saccade
LID_PAUSE_S = 0.035  # a lid's movement may pause for this long


class Saccade(NamedTuple):
    """From the last sample before the eye moved to the first after it landed."""

    first: int
    last: int
    start_s: float
    end_s: float
    from_deg: complex
    to_deg: complex

    @property
    def amplitude_deg(self) -> float:
        return abs(self.to_deg - self.from_deg)


@dataclass(frozen=True, eq=False)
class Movements:
    saccades: list[Saccade]
    steady: Mask  # for each step between samples: no saccade, no wobble after one, no moving lid, no gap


def find_movements(gaze: Gaze) -> Movements:
    """`gaze` is cleaned but not smoothed: the paper's smoothing would flatten small saccades."""
    rate_hz = gaze.rate_hz
    if len(gaze.time_s) < 3:
        return Movements([], np.zeros(len(gaze.time_s[1:]), dtype=bool))
    gaze = gaze.moved_to(filtered(gaze.at_deg, hann(half_window(SMOOTHING_S, rate_hz))))
    velocity = (gaze.at_deg[1:] - gaze.at_deg[:-1]) * rate_hz - _slow_velocity(gaze)
    speed = np.abs(velocity)
    measured = gaze.measured[1:] & gaze.measured[:-1]
    noise = _noise(np.where(measured, speed, np.nan), rate_hz)
    edge_deg_s, peak_deg_s = _thresholds(noise, rate_hz)
    moving = speed > edge_deg_s
    blink = _blinks(moving, measured, rate_hz)
    starts, stops = runs(moving & ~blink)
    fast = count_within(speed > peak_deg_s, starts, stops) > 0
    steady = ~blink & ~np.isnan(speed)
    saccades: list[Saccade] = []
    time_s, at_deg = gaze.time_s.item, gaze.at_deg.item
    for start, stop in zip(starts[fast].tolist(), stops[fast].tolist(), strict=True):
        for first, last in _sweeps(velocity[start:stop].tolist(), start, peak_deg_s.item(start), rate_hz):
            sweep = Saccade(first, last, time_s(first), time_s(last), at_deg(first), at_deg(last))
            if saccades and _is_wobble(sweep, saccades[-1]):
                steady[saccades[-1].last : stop] = False
            elif _is_saccade(sweep, gaze):
                steady[first:stop] = False
                saccades.append(sweep)
    return Movements(saccades, steady)


def _thresholds(noise: Floats, rate_hz: float) -> tuple[Floats, Floats]:
    """The speeds above which the eye is moving, and which a saccade must reach."""
    # A slow camera can spread the smallest saccade over two frames.
    floor = min(MIN_PEAK_DEG_S, MIN_AMPLITUDE_DEG * rate_hz * 0.6)
    factor = PEAK_OVER_NOISE + PEAK_RISE_PER_OCTAVE * math.log2(min(max(rate_hz, 30), 250) / 30)
    return np.maximum(EDGE_OVER_NOISE * noise, floor / 2), np.maximum(factor * noise, floor)


def _slow_velocity(gaze: Gaze) -> Points:
    """Pursuit and drift at each step: a running median, which saccades do not move."""
    stride = max(round(SLOW_STEP_S * gaze.rate_hz), 1)
    coarse = gaze.at_deg[::stride]
    if len(coarse) <= SLOW_STEPS:
        return np.zeros(len(gaze.at_deg) - 1, dtype=complex)
    steps = (coarse[1:] - coarse[:-1]) * (gaze.rate_hz / stride)
    steps[np.isnan(steps)] = 0
    medians = _running_median(steps.real) + 1j * _running_median(steps.imag)
    slow: Points = medians.take(np.arange(len(coarse)) - SLOW_STEPS // 2, mode="clip")
    return slow.repeat(stride)[: len(gaze.at_deg) - 1]


def _running_median(steps: Floats) -> Floats:
    windows = np.empty((len(steps) - SLOW_STEPS + 1, SLOW_STEPS))
    for place in range(SLOW_STEPS):
        windows[:, place] = steps[place : place + len(windows)]
    windows.sort()
    return windows[:, SLOW_STEPS // 2].copy()


def _noise(speed: Floats, rate_hz: float) -> Floats:
    """The median speed around each step. Noise changes as the lids and the light do."""
    noise = np.empty(len(speed))
    size = -(-len(speed) // max(round(len(speed) / rate_hz / NOISE_WINDOW_S), 1))
    for start in range(0, len(speed), size):
        noise[start : start + size] = median(speed[start : start + size])
    return noise


def _blinks(moving: Mask, measured: Mask, rate_hz: float) -> Mask:
    """Losses, with the movement that runs into and out of them: that is the lid dragging the pupil."""
    if measured.all():
        return ~measured
    starts, stops = runs(~measured)
    long = stops - starts - 1 > LONGEST_LOSS_S * rate_hz
    lost = covered(starts[long], stops[long], len(measured))
    starts, stops = runs(moving | lost)
    reach = int(LID_PAUSE_S * rate_hz / 2)
    starts, stops = runs(covered(starts - reach, stops + reach, len(measured)))
    touching = count_within(lost, starts, stops) > 0
    return covered(starts[touching], stops[touching], len(measured))


def _sweeps(
    burst: list[complex], start: int, threshold_deg_s: float, rate_hz: float
) -> list[tuple[int, int]]:
    """Split a burst of velocities into spans that each head one way."""
    spans: list[tuple[int, int]] = []
    pending = [(0, len(burst))]
    speeds = list(map(abs, burst))
    while pending:
        low, high = pending.pop()
        if low == high or (fastest := max(speeds[low:high])) <= threshold_deg_s:
            continue
        peak = speeds.index(fastest, low, high)
        onward = [(step / burst[peak]).real for step in burst[low:high]]
        first = peak - _reach(onward[: peak - low][::-1])
        last = peak + 1 + _reach(onward[peak - low + 1 :])
        if not spans or abs(sum(burst[first:last])) / rate_hz >= MIN_SECOND_DEG:
            spans.append((start + first, start + last))
        pending += (low, first), (last, high)
    return sorted(spans)


def _reach(onward: list[float]) -> int:
    """How many steps beside a peak belong to it. `onward` is their speed its way, as a share of its."""
    slowest = 1.0
    for count, share in enumerate(onward):
        if share <= EDGE_OVER_PEAK or (slowest < PAUSE_OVER_PEAK and share > 2 * slowest):
            return count
        if share < slowest:
            slowest = share
    return len(onward)


def _is_wobble(sweep: Saccade, previous: Saccade) -> bool:
    """The iris swings on for a moment after the eye has stopped."""
    return (
        sweep.start_s - previous.end_s < WOBBLE_S
        and sweep.amplitude_deg < WOBBLE_SHARE * previous.amplitude_deg
    )


def _is_saccade(sweep: Saccade, gaze: Gaze) -> bool:
    """A saccade is quick and the eye stays where it went. A glitch comes straight back."""
    amplitude_deg = sweep.amplitude_deg
    longest_s = SLOWEST_S + SLOWEST_S_PER_DEG * amplitude_deg + 1 / gaze.rate_hz
    if amplitude_deg < MIN_AMPLITUDE_DEG or sweep.end_s - sweep.start_s > longest_s:
        return False
    reach = max(round(LASTING_S * gaze.rate_hz), 1)
    before = gaze.at_deg.item(max(sweep.first - reach, 0))
    after = gaze.at_deg.item(min(sweep.last + reach, len(gaze.at_deg) - 1))
    # Written so that a gap beside the saccade does not count against it.
    return not abs(after - before) < max(MIN_AMPLITUDE_DEG, LASTING_SHARE * amplitude_deg)
