"""Gaze whose events are known because they were put there."""

import numpy as np

from store.types.recording import OFFSET, ONSET, Event, Track, Trial


def times(duration_s, rate_hz):
    return np.arange(round(duration_s * rate_hz)) / rate_hz


def saccade_duration_s(amplitude_deg):
    return 0.021 + 0.0022 * amplitude_deg


def path(time_s, *looks, start=0j):
    """Positions as x + iy. Each look is the time at which a saccade starts, and where it lands."""
    at_deg = np.full(len(time_s), complex(start))
    for start_s, place in looks:
        share = ((time_s - start_s) / saccade_duration_s(abs(place - start))).clip(0, 1)
        at_deg += (place - start) * (1 - np.cos(np.pi * share)) / 2
        start = place
    return at_deg


def noisy(at_deg, noise_deg, seed=0):
    x, y = np.random.default_rng(seed).normal(0, noise_deg, (2, len(at_deg)))
    return at_deg + x + 1j * y


def lost(time_s, at_deg, start_s, end_s):
    return np.where((time_s >= start_s - 1e-9) & (time_s < end_s - 1e-9), complex(np.nan, np.nan), at_deg)


def track(time_s, at_deg, pupil_mm=None):
    at_deg = np.broadcast_to(np.asarray(at_deg, dtype=complex), time_s.shape)
    return Track(time_s, at_deg.real.copy(), at_deg.imag.copy(), pupil_mm)


def trial(task, left, right=None, *, onset_s=0.0, offset_s=None, events=(), **fields):
    duration_s = left.time_s[-1] + left.time_s[1]
    span = (Event(onset_s, ONSET), Event(offset_s or duration_s, OFFSET))
    return Trial(task, 0, duration_s, left, right or left, events=(*span, *events), **fields)
