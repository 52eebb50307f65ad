"""The paper's 28 biomarkers, for one trial. Yes and no are 1 and 0, so that their mean is a share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import dropwhile, groupby
from typing import NamedTuple

import numpy as np

from scoring.attention import timing
from scoring.attention.areas import Area, stationary_entropy, transition_entropy
from scoring.attention.pupil import PupilSize, pupil_size
from scoring.attention.viewing import ANTISACCADE, DELAYED, PROSACCADE, Viewing
from scoring.signals import mean


class General(NamedTuple):
    fixations: float
    saccades: float
    trial_duration_s: float
    fixation_duration_s: float
    saccade_duration_s: float
    saccade_speed_deg_s: float
    saccade_peak_speed_deg_s: float
    saccade_amplitude_deg: float


class Arrival(NamedTuple):
    target_fixated: float
    target_latency_s: float


class Entropy(NamedTuple):
    stationary_entropy: float
    transition_entropy: float


class Straying(NamedTuple):
    unrelated_fixations: float


class Inhibition(NamedTuple):
    stimulus_fixations: float
    proper_side_fixated: float
    wrong_side_fixated: float
    proper_side_first: float


class Search(NamedTuple):
    searched: float
    searches: float
    search_duration_s: float


class Waiting(NamedTuple):
    target_fixations: float
    timely_target_fixations: float
    early_target_fixations: float
    intrusive_saccade: float


def general(viewing: Viewing) -> General:
    saccades, gaze = viewing.saccades, viewing.gaze
    amplitudes_deg = np.array([saccade.amplitude_deg for saccade in saccades])
    durations_s = np.array([timing.duration_s(saccade, gaze) for saccade in saccades])
    return General(
        fixations=len(viewing.fixations),
        saccades=len(saccades),
        trial_duration_s=viewing.offset_s - viewing.onset_s,
        fixation_duration_s=mean(np.array([viewing.time_within_s(each) for each in viewing.fixations])),
        saccade_duration_s=mean(durations_s),
        saccade_speed_deg_s=mean(amplitudes_deg / durations_s),
        saccade_peak_speed_deg_s=max(
            (timing.peak_speed_deg_s(each, gaze) for each in saccades), default=math.nan
        ),
        saccade_amplitude_deg=mean(amplitudes_deg),
    )


def pupil(viewing: Viewing) -> PupilSize:
    return pupil_size(viewing.trial.left, viewing.trial.right, viewing.onset_s, viewing.offset_s)


def _arrivals_s(viewing: Viewing) -> list[float]:
    """When each fixation on the target began, from the moment at which it was allowed."""
    return [
        fixation.start_s - viewing.go_s
        for fixation, area in zip(viewing.fixations, viewing.areas, strict=True)
        if area is Area.TARGET
    ]


def arrival(viewing: Viewing) -> Arrival:
    timely_s = [latency_s for latency_s in _arrivals_s(viewing) if latency_s >= 0]
    return Arrival(bool(timely_s), min(timely_s, default=math.nan))


def entropy(viewing: Viewing) -> Entropy:
    areas, count = viewing.areas, viewing.layout.area_count
    return Entropy(stationary_entropy(areas, count), transition_entropy(areas, count))


def straying(viewing: Viewing) -> Straying:
    return Straying(sum(area not in (Area.CENTRE, Area.TARGET, Area.STIMULUS) for area in viewing.areas))


def inhibition(viewing: Viewing) -> Inhibition:
    proper = [
        viewing.layout.on_target_side(fixation.at_deg)
        for fixation, area in zip(viewing.fixations, viewing.areas, strict=True)
        if area is not Area.CENTRE and fixation.start_s >= viewing.onset_s
    ]
    return Inhibition(viewing.areas.count(Area.STIMULUS), any(proper), not all(proper), any(proper[:1]))


def search(viewing: Viewing) -> Search:
    """A search is two or more fixations in a row around the target."""
    visits = groupby(viewing.fixations, key=lambda fixation: viewing.layout.area(fixation.at_deg))
    around = [list(fixations) for area, fixations in visits if area is Area.AROUND_TARGET]
    durations_s = [
        fixations[-1].start_s
        + viewing.time_within_s(fixations[-1])
        - max(fixations[0].start_s, viewing.onset_s)
        for fixations in around
        if len(fixations) > 1
    ]
    return Search(bool(durations_s), len(durations_s), sum(durations_s))


def waiting(viewing: Viewing) -> Waiting:
    arrivals_s = _arrivals_s(viewing)
    early = sum(latency_s < 0 for latency_s in arrivals_s)
    at_centre = [
        viewing.layout.area(fixation.at_deg) is Area.CENTRE
        for fixation in viewing.all_fixations
        if fixation.start_s < viewing.onset_s
    ]
    # A trial starts with the eyes still on the last target, which is no intrusion.
    held = list(dropwhile(lambda centred: not centred, at_centre))
    intruded = not (held and all(held)) if at_centre else math.nan
    return Waiting(len(arrivals_s), len(arrivals_s) - early, early, intruded)


@dataclass(frozen=True)
class Group:
    names: tuple[str, ...]
    values: Callable[[Viewing], tuple[float, ...]]
    tasks: tuple[str, ...] = (PROSACCADE, ANTISACCADE, DELAYED)


GROUPS = (
    Group(General._fields, general),
    Group(PupilSize._fields, pupil),
    Group(Arrival._fields, arrival),
    Group(Straying._fields, straying, (PROSACCADE, ANTISACCADE)),
    Group(Inhibition._fields, inhibition, (ANTISACCADE,)),
    Group(Waiting._fields, waiting, (DELAYED,)),
    Group(Search._fields, search, (ANTISACCADE,)),
    Group(Entropy._fields, entropy),
)


def names(task: str) -> list[str]:
    return [name for group in GROUPS if task in group.tasks for name in group.names]


def biomarkers(viewing: Viewing) -> dict[str, float]:
    """Those of the trial's task, by name."""
    return {
        name: float(value)
        for group in GROUPS
        if viewing.trial.task in group.tasks
        for name, value in zip(group.names, group.values(viewing), strict=True)
    }
