"""The first saccade after a target appears: which way it went, and when."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from scoring.attention.timing import onset_s
from scoring.cleaning import clean
from scoring.gaze import Gaze
from scoring.saccades import Saccade, find_movements
from store.types.recording import Track

MIN_AMPLITUDE_DEG = 2.0
HARMLESS_LOSS_S = 0.11  # one frame at 30 Hz and its margins: too short to look away and back
OFF_CENTRE_DEG = 1.0  # a target nearer than this is the fixation cross
# A target's first row is its true onset where screen and camera are in step, and half a row late on
# average where they are not. A table does not say which, and this is near both.
APPEARED_ROWS_EARLIER = 1 / 3


class Outcome(StrEnum):
    MEASURED = "measured"
    LOST_DATA = "lost data"
    NO_SACCADE = "no saccade"
    NO_TARGET = "no target"


@dataclass(frozen=True)
class Response:
    outcome: Outcome
    away: bool | None = None  # from the target
    latency_s: float | None = None
    amplitude_deg: float | None = None


def first_response(gaze: Gaze, saccades: list[Saccade], appeared_s: float, target_deg: complex) -> Response:
    """If the first saccade could have happened unseen, a later one is never taken in its place."""
    for saccade in saccades:
        if saccade.amplitude_deg >= MIN_AMPLITUDE_DEG and (start_s := onset_s(saccade, gaze)) >= appeared_s:
            if _could_hide_a_saccade(gaze, appeared_s, max(saccade.start_s, appeared_s)):
                break
            away = ((saccade.to_deg - saccade.from_deg) / target_deg).real < 0
            return Response(Outcome.MEASURED, away, start_s - appeared_s, saccade.amplitude_deg)
    hidden = _could_hide_a_saccade(gaze, appeared_s, gaze.time_s.max(initial=appeared_s))
    return Response(Outcome.LOST_DATA if hidden else Outcome.NO_SACCADE)


def _could_hide_a_saccade(gaze: Gaze, start_s: float, end_s: float) -> bool:
    """Whether the span has a long loss, or a short one and gaze that has left its place."""
    time_s, at_deg = gaze.time_s[gaze.measured], gaze.at_deg[gaze.measured]
    if not len(time_s):
        return True
    first = max(int(time_s.searchsorted(start_s, side="right")) - 1, 0)
    last = min(int(time_s.searchsorted(end_s)), len(time_s) - 1)
    between_s = np.diff(np.r_[start_s, time_s[first : last + 1], end_s])
    longest_loss_s = float(between_s.max()) - 1 / gaze.rate_hz
    moved = np.abs(at_deg[first : last + 1] - at_deg[first]).max() >= MIN_AMPLITUDE_DEG
    return longest_loss_s > (0.5 / gaze.rate_hz if moved else HARMLESS_LOSS_S)


@dataclass(frozen=True)
class AntisaccadeTrial:
    trial: int | str
    correct: bool | None
    latency_s: float | None
    amplitude_deg: float | None
    status: Outcome


def score_antisaccade(label: int | str, left: Track, right: Track, target: Track) -> AntisaccadeTrial:
    """A trial of a gaze table, whose target columns show when and where the target appeared."""
    places = target.x_deg + 1j * np.nan_to_num(target.y_deg)
    shown = np.flatnonzero(np.abs(places) > OFF_CENTRE_DEG)
    response = Response(Outcome.NO_TARGET)
    if len(shown):
        gaze = clean(left, right)
        saccades = find_movements(gaze).saccades
        appeared_s = float(np.interp(shown[0] - APPEARED_ROWS_EARLIER, np.arange(len(places)), target.time_s))
        response = first_response(gaze, saccades, appeared_s, places.item(shown[0]))
    return AntisaccadeTrial(
        label, response.away, response.latency_s, response.amplitude_deg, response.outcome
    )
