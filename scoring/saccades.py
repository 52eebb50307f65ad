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
NOISE_WINDOW_S = 4.0
PEAK_OVER_NOISE = 4.0  # times the median speed; Gaussian noise gets there once in 65,000 samples
PEAK_RISE_PER_OCTAVE = 0.7  # above 30 Hz, as a faster camera sees more of a saccade's peak
EDGE_OVER_NOISE = 2.2
EDGE_OVER_PEAK = 0.05
MIN_AMPLITUDE_DEG = 0.3
MIN_PEAK_DEG_S = 25.0
LASTING_S = 0.03
WOBBLE_S = 0.06
WOBBLE_SHARE = 0.5
LONGEST_LOSS_S = 0.02
LID_S = 0.035
SLOWEST_S, SLOWEST_S_PER_DEG = 0.08, 0.006


class Saccade(NamedTuple):
    """From the last sample before the eye moved to the first after it landed."""

    first: int
    last: int
    start_s: float
    end_s: float
    from_deg: complex
    to_deg: complex
    peak_deg_s: float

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
    # A slow camera spreads the smallest saccade over two frames.
    floor = min(MIN_PEAK_DEG_S, MIN_AMPLITUDE_DEG * rate_hz * 0.6)
    moving = speed > np.maximum(EDGE_OVER_NOISE * noise, floor / 2)
    blink = _blinks(moving, measured, rate_hz)
    starts, stops = runs(moving & ~blink)
    factor = PEAK_OVER_NOISE + PEAK_RISE_PER_OCTAVE * math.log2(min(max(rate_hz, 30), 250) / 30)
    strong = count_within(speed > np.maximum(factor * noise, floor), starts, stops) > 0
    steady = ~blink & ~np.isnan(speed)
    saccades: list[Saccade] = []
    for start, stop in zip(starts[strong].tolist(), stops[strong].tolist(), strict=True):
        saccade = _main_sweep(gaze, velocity, speed, start, stop)
        if saccades and _is_wobble(saccade, saccades[-1]):
            steady[saccades[-1].last : stop] = False
        elif _is_saccade(saccade, gaze):
            steady[saccade.first : stop] = False
            saccades.append(saccade)
    return Movements(saccades, steady)


def _slow_velocity(gaze: Gaze) -> Points:
    """Pursuit and drift at each step: a running median, which saccades do not move."""
    stride = max(round(SLOW_STEP_S * gaze.rate_hz), 1)
    coarse = gaze.at_deg[::stride]
    steps = np.zeros(len(coarse) + SLOW_STEPS - 1, dtype=complex)
    steps[SLOW_STEPS // 2 :][: len(coarse) - 1] = (coarse[1:] - coarse[:-1]) * (gaze.rate_hz / stride)
    steps[np.isnan(steps)] = 0
    windows = steps[np.arange(len(coarse))[:, None] + np.arange(SLOW_STEPS)]
    slow: Points = np.sort(windows.real)[:, SLOW_STEPS // 2] + 1j * np.sort(windows.imag)[:, SLOW_STEPS // 2]
    return slow.repeat(stride)[: len(gaze.at_deg) - 1]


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
    reach = int(LID_S * rate_hz / 2)
    starts, stops = runs(covered(starts - reach, stops + reach, len(measured)))
    touching = count_within(lost, starts, stops) > 0
    return covered(starts[touching], stops[touching], len(measured))


def _main_sweep(gaze: Gaze, velocity: Points, speed: Floats, start: int, stop: int) -> Saccade:
    """The part of a burst of movement that heads the way of its fastest step."""
    peak = int(speed[start:stop].argmax())
    peak_deg_s = float(speed[start + peak])
    onward = (velocity[start:stop] * (peak_deg_s / velocity[start + peak])).real.tolist()
    first, last = peak, peak + 1
    while first and onward[first - 1] > EDGE_OVER_PEAK * peak_deg_s:
        first -= 1
    while last < len(onward) and onward[last] > EDGE_OVER_PEAK * peak_deg_s:
        last += 1
    first, last = start + first, start + last
    time_s, at_deg = gaze.time_s.item, gaze.at_deg.item
    return Saccade(first, last, time_s(first), time_s(last), at_deg(first), at_deg(last), peak_deg_s)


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
    return not abs(after - before) < max(MIN_AMPLITUDE_DEG, 0.3 * amplitude_deg)
