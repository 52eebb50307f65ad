"""The fixations and saccades of any recording of gaze."""

from collections.abc import Iterable
from dataclasses import dataclass

from scoring.cleaning import clean
from scoring.fixations import between_saccades
from scoring.saccades import find_movements
from store.types.recording import Track


@dataclass(frozen=True)
class FixationEvent:
    trial: int | str
    start_s: float
    end_s: float
    x_deg: float
    y_deg: float


@dataclass(frozen=True)
class SaccadeEvent:
    trial: int | str
    start_s: float
    end_s: float
    amplitude_deg: float


@dataclass(frozen=True)
class Events:
    fixations: list[FixationEvent]
    saccades: list[SaccadeEvent]


def list_events(trials: Iterable[tuple[int | str, Track, Track]]) -> Events:
    """Each trial is its label, left eye and right eye."""
    events = Events([], [])
    for label, left, right in trials:
        gaze = clean(left, right)
        movements = find_movements(gaze)
        events.fixations.extend(
            FixationEvent(label, each.start_s, each.end_s, each.at_deg.real, each.at_deg.imag)
            for each in between_saccades(gaze, movements)
        )
        events.saccades.extend(
            SaccadeEvent(label, each.start_s, each.end_s, each.amplitude_deg) for each in movements.saccades
        )
    return events
