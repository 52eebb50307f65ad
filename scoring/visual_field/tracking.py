"""One trial's gaze and blob, cleaned and paired at 60 Hz."""

from dataclasses import dataclass

import numpy as np

from scoring.cleaning import drop_invalid
from scoring.gaze import Gaze, cyclopean, pair
from scoring.visual_field.blinks import RATE_HZ, fill_gaps, find_blinks, find_glitches
from store.types.arrays import Floats, Mask
from store.types.recording import Track
from store.types.sampling import LONGEST_STEP, NOWHERE, Points, points, position_at

MAX_LOST_SHARE = 0.33
SHORTEST_TRIAL_S = 3.0  # the correlogram reaches a second each way
JUMP_DEG_S = 100.0  # the walk itself never comes near this


@dataclass(frozen=True, eq=False)
class Tracking:
    time_s: Floats
    gaze_deg: Points  # NaN in gaps too long to fill
    blob_deg: Points
    measured: Mask  # false where the gaze is missing or filled in


def clean(left: Track, right: Track) -> Gaze:
    """Gaze at the camera's rate, without blinks and glitches. Pass one eye twice to use it alone."""
    left_gaze, right_gaze = pair(left, right)
    first = _clean_eye(left_gaze)
    return cyclopean(first, first if right_gaze is left_gaze else _clean_eye(right_gaze))


def _clean_eye(eye: Gaze) -> Gaze:
    measured = drop_invalid(eye).measured & ~find_blinks(eye) & ~find_glitches(eye.at_deg)
    return Gaze(eye.time_s, np.where(measured, eye.at_deg, NOWHERE), eye.rate_hz, measured)


def align(gaze: Gaze, blob: Track, start_s: float, end_s: float) -> Tracking | None:
    """None if the span is too short, or more than a third of it is lost."""
    duration_s = end_s - start_s
    if duration_s < SHORTEST_TRIAL_S:
        return None
    if gaze.between(start_s, end_s).measured_share(duration_s) < 1 - MAX_LOST_SHARE:
        return None
    time_s = start_s + np.arange(round(duration_s * RATE_HZ)) / RATE_HZ
    gaze_deg = np.interp(time_s, gaze.time_s, gaze.at_deg, left=NOWHERE, right=NOWHERE)
    return Tracking(time_s, fill_gaps(gaze_deg), _blob_at(blob, time_s), ~np.isnan(gaze_deg))


def _blob_at(blob: Track, time_s: Floats) -> Points:
    """Linear between frames, but a jump stays one step, so that the display's rate changes nothing.

    Where frames are far apart the jump's moment is unknown, and the straight line is the unbiased guess.
    """
    kept = ~np.isnan(points(blob)) & ~find_glitches(points(blob))
    known = Track(blob.time_s[kept], blob.x_deg[kept], blob.y_deg[kept])
    blob_deg = position_at(known, time_s)
    known_deg = points(known)
    steps_s = np.diff(known.time_s)
    jumps = (np.abs(np.diff(known_deg)) > JUMP_DEG_S * steps_s) & (steps_s < LONGEST_STEP / RATE_HZ)
    for jump in jumps.nonzero()[0]:
        before_s, after_s = known.time_s[jump : jump + 2]
        first, middle, last = time_s.searchsorted((before_s, (before_s + after_s) / 2, after_s))
        blob_deg[first:middle], blob_deg[middle:last] = known_deg[jump : jump + 2]
    return fill_gaps(blob_deg)
