"""From a visual-field recording to the rows that a model sees: the paper's 40 properties, one row an eye."""

from dataclasses import fields
from itertools import product, starmap

import numpy as np

from scoring import quality
from scoring.measurements import Measurements
from scoring.visual_field.eyes import MODES, ScoredEye, score_eyes
from scoring.visual_field.properties import AXES, Properties, along, properties
from store.types.messages import say
from store.types.recording import Eye, Recording

FEATURE_VERSION = 1
PROPERTIES = tuple(field.name for field in fields(Properties))
FEATURES = tuple(product(MODES, AXES, PROPERTIES))
CANNOT_FOLLOW = say("The eye was tracked well but did not follow the spot.")


def feature_name(mode: str, axis: str, name: str) -> str:
    return f"{mode}.{axis}_{name}"


def summary_name(side: Eye, mode: str, axis: str, name: str) -> str:
    """A report draws one spider plot for each part before the dot."""
    return f"{side}_{mode}_{axis}.{name}"


NAMES = tuple(starmap(feature_name, FEATURES))


def measure(recording: Recording) -> Measurements:
    eyes = score_eyes(recording)
    rows = [_row(eye) for eye in eyes]
    trials = [trial for eye in eyes for trial in eye.trials]
    kept = sum(trial.tracking is not None for trial in trials)
    problem = next(filter(None, (eye.problem() for eye in eyes)), None)
    return Measurements(
        names=NAMES,
        rows=np.array(rows),
        row_eyes=tuple(eye.side for eye in eyes),
        quality=quality.overall(recording, [trial.quality for trial in trials], kept),
        summary={
            summary_name(eye.side, *feature): value
            for eye, row in zip(eyes, rows, strict=True)
            for feature, value in zip(FEATURES, row, strict=True)
        },
        problem=problem or (quality.INCOMPLETE if recording.abandoned else None),
        unable=CANNOT_FOLLOW if any(eye.cannot_follow() for eye in eyes) else None,
    )


def _row(eye: ScoredEye) -> list[float]:
    found = [properties(along(eye.kept(mode), axis)) for mode in MODES for axis in AXES]
    return [getattr(each, name) for each in found for name in PROPERTIES]
