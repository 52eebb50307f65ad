"""The ten properties of any gaze table that has a moving target."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.visual_field.properties import Properties, along, properties
from scoring.visual_field.tracking import SHORTEST_TRIAL_S, Tracking, align, clean
from store.types.messages import UserError
from store.types.recording import Track
from store.types.sampling import points


@dataclass(frozen=True)
class TrackingReport:
    x: Properties
    y: Properties
    trials_used: int
    trials_discarded: int


def measure_tracking(trials: Sequence[tuple[Track, Track, Track]]) -> TrackingReport:
    """Each trial is its left eye, right eye and target. All are pooled, so give one mode at a time."""
    kept = [tracking for trial in trials if (tracking := _tracking(*trial))]
    if not kept:
        raise UserError(
            "No trial has a target for {seconds} s with gaze for two thirds of it; check the table.",
            seconds=round(SHORTEST_TRIAL_S),
        )
    x, y = along(kept, "x"), along(kept, "y")
    if not x and not y:
        raise UserError("The target never moves in this table; give a recording of a tracking task.")
    return TrackingReport(properties(x), properties(y), len(kept), len(trials) - len(kept))


def _tracking(left: Track, right: Track, target: Track) -> Tracking | None:
    shown_s = target.time_s[~np.isnan(points(target))]
    return align(clean(left, right), target, shown_s[0], shown_s[-1]) if len(shown_s) else None
