"""Judges gaze on points that the calibration was not fitted to."""

import numpy as np

from device.gaze.path import holds
from store.types.recording import Eye, EyeCalibration, Track

MAX_ERROR_DEG = 0.8
MIN_KEPT_SHARE = 0.6
RMS_OVER_MEDIAN = 1.2  # of the length of a step of two-dimensional Gaussian noise


def judge(eye: Eye, gaze: Track, check: Track) -> EyeCalibration:
    """The error at a point is that of the median gaze, so an unsteady eye is not taken for a bad fit."""
    stops, points_deg = holds(check), np.column_stack([gaze.x_deg, gaze.y_deg])
    looks = [points_deg[stop.covers(gaze.time_s) & np.isfinite(gaze.x_deg)] for stop in stops]
    seen = [(look, stop) for look, stop in zip(looks, stops, strict=True) if len(look) > 1]
    if not seen:
        return EyeCalibration(eye, False, None, None, 0.0)
    error_deg = float(
        np.mean([np.linalg.norm(np.median(look, axis=0) - stop.point_deg) for look, stop in seen])
    )
    steps_deg = np.linalg.norm(np.vstack([np.diff(look, axis=0) for look, _ in seen]), axis=1)
    # Against the frames that were due, so that those which never came count as lost.
    due = sum(stop.end_s - stop.start_s for stop in stops) / np.median(np.diff(gaze.time_s))
    kept_share = min(1.0, float(sum(map(len, looks)) / due))
    accepted = len(seen) == len(stops) and error_deg <= MAX_ERROR_DEG and kept_share >= MIN_KEPT_SHARE
    return EyeCalibration(eye, accepted, error_deg, RMS_OVER_MEDIAN * float(np.median(steps_deg)), kept_share)
