"""Corrects a mapping for a slip, which moves the whole eye picture by one fixed amount."""

import numpy as np

from device.gaze.history import Sightings
from device.gaze.mapping import Mapping
from device.gaze.path import Hold, holds
from device.gaze.validation import judge
from device.scene.viewpoint import to_directions
from store.types.arrays import Floats
from store.types.recording import Eye, EyeCalibration, Track
from store.types.screen import Screen

MAX_SLIP_MM = 3.5
SHIFT_PASSES = 5


def correct_slip(
    eye: Eye, mapping: Mapping, seen: Sightings, check: Track, screen: Screen
) -> tuple[Mapping, EyeCalibration] | None:
    """None unless it validates, with each point judged under the shift that the other points call for."""
    stops = holds(check)
    shifts = np.array([_shift(mapping, seen, stop, screen) for stop in stops])
    shift = shifts.mean(axis=0)
    if not np.linalg.norm(shift) * mapping.mm_per_width <= MAX_SLIP_MM:
        return None
    centres = seen.centres.copy()
    for point, stop in enumerate(stops):
        centres[stop.covers(seen.time_s)] -= np.delete(shifts, point, axis=0).mean(axis=0)
    outcome = judge(eye, mapping.track(seen._replace(centres=centres), screen), check)
    return (mapping.shifted(shift), outcome) if outcome.accepted else None


def _shift(mapping: Mapping, seen: Sightings, stop: Hold, screen: Screen) -> Floats:
    """The one that puts the eye on this point; NaN if the eye was not seen there."""
    frames = stop.covers(seen.time_s) & seen.usable
    if not frames.any():
        return np.full(2, np.nan)
    points_cm = np.tile(screen.deg_to_cm(stop.point_deg), (int(frames.sum()), 1))
    wanted = to_directions(points_cm, seen.homographies[frames])
    shift, widths_per_radian = np.zeros(2), np.linalg.pinv(mapping.radians_per_width)
    for _ in range(SHIFT_PASSES):
        shift += (
            np.median(mapping.directions(seen.centres[frames] - shift) - wanted, axis=0) @ widths_per_radian
        )
    return shift
