"""Simulated adults with a chosen field, and the real and simulated correlograms."""

from dataclasses import replace

import numpy as np

from device.simulated.adults import adult_with
from device.simulated.field import from_points, loss
from device.simulated.traits import Diagnosis
from kiosk.batteries.visual_field import BATTERY
from kiosk.engine.simulation import blank, rehearse
from scoring.visual_field.eyes import score_eyes
from scoring.visual_field.field_map import Region
from scoring.visual_field.properties import along, correlogram
from scoring.visual_field.tracking import align, clean
from store.types.recording import Eye
from tests.scoring.visual_field.traces import public, thinned

# Those of Elze's patterns in which a half or a quarter of the field is lost.
PATTERNS = {
    5: Region.LOWER_LEFT,
    8: Region.UPPER,
    10: Region.LOWER_LEFT,
    12: Region.RIGHT,
    13: Region.LOWER,
    15: Region.LEFT,
}


def lost(region, depth_db=25):
    right, up = region.value
    return loss("quadrant" if right and up else "hemianopic" if right else "altitudinal", depth_db, right, up)


def pattern(folder, number):
    table = np.loadtxt(folder / "visual-fields" / "archetypes.csv", delimiter=",", skiprows=1)
    return from_points(table[:, 0], table[:, 1], table[:, 1 + number])


def one_eyed(field, seed, side=Eye.RIGHT):
    """The recording of someone who sees with that eye alone, and has that field in it."""
    person = adult_with(field, field, Diagnosis("glaucoma", side), seed)
    return rehearse(BATTERY, person, replace(blank(BATTERY, seed), seeing=side))


def real_correlogram(folder, mode, axis):
    """With the gaze thinned to the simulated cameras' rate, on which the peak's height depends."""
    pairs = public(folder, f"sonda-{mode}")
    gazes = [gaze for gaze, _ in thinned(pairs, round(240 / BATTERY.simulated_rate_hz))]
    trials = [
        align(clean(gaze, gaze), blob, 0, blob.time_s[-1])
        for gaze, (_, blob) in zip(gazes, pairs, strict=True)
    ]
    return correlogram(along(trials, axis))


def simulated_correlogram(recordings, mode, axis):
    eyes = [eye for recording in recordings for eye in score_eyes(recording)]
    return correlogram(along([trial for eye in eyes for trial in eye.kept(mode)], axis))
