"""Fits one eye's mapping to the frames in which it followed the target.

Five points leave one of six terms open. The glides settle it: an eye lags along a straight glide by an
unknown amount, but not across it, so each frame of a glide gives one equation where a hold gives two.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from device.gaze.history import Sightings
from device.gaze.mapping import Mapping, terms
from device.gaze.path import SETTLING_S, holds
from device.scene.viewpoint import to_directions
from store.types.arrays import Floats, Ints
from store.types.recording import Track
from store.types.screen import Screen

MIN_POINTS = 4
MIN_FRAMES_A_POINT = 4
GLIDE_WEIGHT = 1.5  # of a whole glide against a whole hold, which repeats one error of aim throughout
AIM_ERROR_RAD = np.radians(0.2)  # how far from a target people typically hold their eyes
USUAL_CURVATURE = 0.25  # the size of a second-order term, for an eye seen from a little below
STRAY_RAD = np.radians([4, 2, 1, 0.7, 0.7, 0.7])  # frames further off count for little, pass by pass


class Equations(NamedTuple):
    """Each says that a frame's direction, along a unit axis, is that of the target."""

    frames: Ints
    axes: Floats  # (n, 2)
    weights: Floats


def fit_mapping(seen: Sightings, target: Track, screen: Screen) -> Mapping | None:
    """None if the eye was seen at too few of the points."""
    path_cm = screen.deg_to_cm(
        np.column_stack(
            [np.interp(seen.time_s, target.time_s, axis) for axis in (target.x_deg, target.y_deg)]
        )
    )
    wanted = to_directions(path_cm, seen.homographies)
    usable = seen.usable
    stops = holds(target)
    held = [np.flatnonzero(usable & stop.covers(seen.time_s)) for stop in stops]
    held = [frames for frames in held if len(frames) >= MIN_FRAMES_A_POINT]
    if len(held) < MIN_POINTS:
        return None

    equations = [_equations(frames, axis, 1.0) for frames in held for axis in np.eye(2)]
    for before, after in pairwise(stops):
        frames = np.flatnonzero(
            usable & (seen.time_s > before.end_s) & (seen.time_s < after.start_s - SETTLING_S)
        )
        if len(frames):
            ahead_cm = path_cm[frames] + 0.01 * (after.point_deg - before.point_deg)
            along = to_directions(ahead_cm, seen.homographies[frames]) - wanted[frames]
            across = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True)
            equations.append(_equations(frames, across, GLIDE_WEIGHT))

    centres, aims = (
        np.array([np.median(each[frames], axis=0) for frames in held]) for each in (seen.centres, wanted)
    )
    origin, straight = centres.mean(axis=0), aims.mean(axis=0)
    scale = np.linalg.lstsq(centres - origin, aims - straight)[0]
    start = np.vstack([straight, np.eye(2), np.zeros((3, 2))])
    everything = Equations(*map(np.concatenate, zip(*equations, strict=True)))
    coefficients = _solve(terms((seen.centres - origin) @ scale), wanted, everything, start)
    major, minor = seen.axes[usable].T
    return Mapping(origin, scale, coefficients, float(np.median(minor / major)))


def _equations(frames: Ints, axes: Floats, weight: float) -> Equations:
    return Equations(
        frames, np.broadcast_to(axes, (len(frames), 2)), np.full(len(frames), weight / len(frames))
    )


def _solve(frame_terms: Floats, wanted: Floats, equations: Equations, start: Floats) -> Floats:
    """Reweighted least squares, with the second-order terms drawn towards zero."""
    frames, axes, weights = equations
    design = (frame_terms[frames, :, None] * axes[:, None, :]).reshape(len(frames), -1)
    goal = np.sum(wanted[frames] * axes, axis=1)
    ridge = np.diag(np.repeat([0, (AIM_ERROR_RAD / USUAL_CURVATURE) ** 2], 6))
    solution = start.ravel()
    for stray in STRAY_RAD:
        weighted = design.T * weights / (1 + ((design @ solution - goal) / stray) ** 2)
        solution = np.linalg.lstsq(weighted @ design + ridge, weighted @ goal)[0]
    return solution.reshape(start.shape)
