"""The one recording type. It is kept uncleaned, so that it can be scored again. Missing is NaN."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from store.types.arrays import Floats
from store.types.messages import Message, Value
from store.types.screen import Screen


class Eye(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    BOTH = "both"

    @property
    def sides(self) -> tuple["Eye", ...]:
        return (Eye.LEFT, Eye.RIGHT) if self is Eye.BOTH else (self,)


def _nothing() -> Floats:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class Track:
    """Positions at their own rising times: one eye's gaze, or the target at each flip."""

    time_s: Floats = field(default_factory=_nothing)
    x_deg: Floats = field(default_factory=_nothing)
    y_deg: Floats = field(default_factory=_nothing)
    pupil_mm: Floats | None = None


class Event(NamedTuple):
    """Something that happened in a task, stamped with the flip that showed it."""

    time_s: float
    name: str
    value: Value = None


# Event names that mean the same in every task.
ONSET = "onset"  # the scored stimulus appears
OFFSET = "offset"  # it ends; without one, the scored part runs to the trial's end
ANSWER = "answer"  # value: the key
CORRECT = "correct"  # value: whether that answer was right
UNABLE = "unable"  # a practice trial showed that the person cannot do this task
SKIPPED = "skipped"  # the operator cut the trial short
SLIPPED = "slipped"  # the headset may have moved before this trial, which is to be played again
STEADY_FROM = "steady_from"  # a fixation cross appears, against which slip can be judged...
STEADY_UNTIL = "steady_until"  # ...until here


@dataclass(frozen=True, eq=False)
class Trial:
    """One finished trial. All its times count from its own first flip."""

    task: str
    number: int  # its place in the session's plan
    duration_s: float
    left: Track
    right: Track
    target: Track = field(default_factory=Track)  # a row for every flip; NaN where there is no target
    events: tuple[Event, ...] = ()
    conditions: dict[str, Value] = field(default_factory=dict)
    viewing: Eye = Eye.BOTH  # the uncovered eyes
    practice: bool = False
    round: int = 0
    dropped_frames: int = 0

    def gaze(self, side: Eye) -> Track:
        return self.left if side is Eye.LEFT else self.right

    def event(self, name: str) -> Event | None:
        """The first event of that name."""
        return next((event for event in self.events if event.name == name), None)


@dataclass(frozen=True)
class EyeCalibration:
    """Judged on validation points that the fit did not use."""

    eye: Eye
    accepted: bool
    error_deg: float | None
    precision_deg: float | None
    kept_share: float


@dataclass(frozen=True)
class Calibration:
    eyes: tuple[EyeCalibration, ...]
    advice: Message | None = None  # what to mend, when an eye was not accepted
    slipped: bool = False  # a validation found that the headset had moved

    @property
    def good_eyes(self) -> tuple[Eye, ...]:
        return tuple(each.eye for each in self.eyes if each.accepted)


@dataclass(frozen=True, eq=False)
class Recording:
    """One run of one battery."""

    battery: str
    protocol_version: int
    seed: int
    screen: Screen
    simulated: bool
    seeing: Eye = Eye.BOTH  # the eyes that the person sees with, and so the ones to test
    calibrations: tuple[Calibration, ...] = ()  # every attempt, in order
    trials: tuple[Trial, ...] = ()
    may_stop: bool = False  # a stopping rule was in force, so its length depends on its score
    stopped_early: bool = False  # by the model's stopping rule, not by the operator
    abandoned: bool = False  # unfinished for a reason that says nothing of the person, such as a power cut
    equipment_fault: bool = False  # a camera or the display failed at some point

    def scored(self, task: str | None = None) -> list[Trial]:
        return [
            trial
            for trial in self.trials
            if task in (None, trial.task) and not trial.practice and not trial.event(SLIPPED)
        ]

    @property
    def task_time_s(self) -> float:
        return sum(trial.duration_s for trial in self.scored())
