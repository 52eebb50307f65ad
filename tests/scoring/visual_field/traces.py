"""Traces whose properties are known by construction, and the public recordings."""

from dataclasses import replace
from functools import cache

import numpy as np

from scoring.visual_field.table import measure_tracking
from store.gaze_table import read_gaze_table
from store.types.recording import Track


def track(at_deg, rate_hz=60):
    return Track(np.arange(len(at_deg)) / rate_hz, at_deg.real.copy(), at_deg.imag.copy())


def noise(rng, samples, sd=1.0):
    return rng.normal(0, sd, samples) + 1j * rng.normal(0, sd, samples)


def walk(rng, samples=1200):
    """With independent steps, so that its velocity correlates with itself at no other lag."""
    return noise(rng, samples, 0.15).cumsum()


def measured(pairs):
    """Of (gaze, target) tracks."""
    return measure_tracking([(gaze, gaze, target) for gaze, target in pairs])


@cache
def public(folder, name):
    return [(trial.left, trial.target) for trial in read_gaze_table(folder / "tracking" / f"{name}.csv")]


def thinned(pairs, every, first=0):
    part = slice(first, None, every)
    return [[Track(each.time_s[part], each.x_deg[part], each.y_deg[part]) for each in pair] for pair in pairs]


def delayed(pairs, delay_s):
    return [(replace(gaze, time_s=gaze.time_s + delay_s), target) for gaze, target in pairs]
