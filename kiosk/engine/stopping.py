"""Applies a model's stopping rule to a recording: while it is made, when it is graded, and in training.

Nothing is remembered between rounds. All follows from the trials, so a run can be cut off and resumed.
"""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from kiosk.engine.battery import Battery
from scoring.measurements import Measurements
from scoring.model.entitlement import too_poor
from scoring.model.model import Model
from scoring.model.stopping import glance
from store.types.arrays import Floats
from store.types.recording import Eye, Recording
from tasks.script import PlannedTrial


@dataclass(frozen=True)
class Answer:
    """For one eye, or for both where neither is covered."""

    refers: bool
    score: float  # as `Model.score`
    rounds: int


@dataclass(frozen=True)
class Standing:
    answers: dict[Eye, Answer | None]  # None while an eye is still open
    unable: bool  # an eye was tracked well and could not do the task, which refers too
    needed_to_refer: tuple[str, ...]

    @property
    def refers(self) -> bool:
        return any(answer and answer.refers for answer in self.answers.values())

    @property
    def answer(self) -> Answer | None:
        """The person's. One eye can refer, and it takes every eye to pass."""
        known = [answer for answer in self.answers.values() if answer]
        if not self.refers and len(known) < len(self.answers):
            return None
        return max(known, key=lambda answer: (answer.refers, answer.score))

    def spares(self, planned: PlannedTrial) -> bool:
        answer = self.answers[planned.viewing]
        if answer is None or ((self.refers or self.unable) and planned.task in self.needed_to_refer):
            return False
        return planned.round >= answer.rounds


def allotted(recording: Recording, model: Model | None, full_share: float) -> Recording:
    """Settle, before a recording begins, whether it may stop early. Its seed makes the draw."""
    in_full = Random(f"full protocol/{recording.seed}").random() < full_share
    return replace(recording, may_stop=bool(model and model.rule) and not in_full)


@dataclass(frozen=True)
class Referee:
    battery: Battery
    model: Model
    age_years: float

    def standing(self, recording: Recording) -> Standing | None:
        """None if the model may not grade this person."""
        answers: dict[Eye, Answer | None] = dict.fromkeys(viewings(self.battery, recording))
        unable = False
        for viewing in answers:
            if rounds := _whole_rounds(recording, viewing):
                measurements = self.battery.measure(_first_rounds(recording, viewing, rounds))
                if self.model.objection(recording, measurements, self.age_years):
                    return None
                if _sound(measurements) and not too_poor(self.model.manifest.scope, measurements.quality):
                    answers[viewing] = self._answer(measurements, rounds)
                unable |= bool(measurements.unable)
        return Standing(answers, unable, self.battery.needed_to_refer)

    def _answer(self, measurements: Measurements, rounds: int) -> Answer | None:
        if rounds == self.battery.rounds:
            score = self.model.score(measurements)
            return Answer(score >= self.model.threshold, score, rounds)
        if (rule := self.model.rule) is None:
            return None
        forecast = rule.forecast.predict(glance(measurements, rounds)[np.newaxis])[0]
        side = rule.boundary.crossed(forecast)[0]
        return Answer(bool(side > 0), float(rule.curve(forecast)[0]), rounds) if side else None


def viewings(battery: Battery, recording: Recording) -> tuple[Eye, ...]:
    """The parts of a test that stop on their own."""
    return recording.seeing.sides if battery.recipe.by_eye else (recording.seeing,)


def glances(battery: Battery, recording: Recording, viewing: Eye) -> Floats:
    """What a referee would have seen of a full recording after each early round that it could judge."""
    early = {
        rounds: battery.measure(_first_rounds(recording, viewing, rounds))
        for rounds in range(1, battery.rounds)
    }
    return np.array([glance(each, rounds) for rounds, each in early.items() if _sound(each)])


def _whole_rounds(recording: Recording, viewing: Eye) -> int:
    """The rounds that every task has reached. `measure` objects if a trial is missing from them."""
    reached = {trial.task: trial.round + 1 for trial in recording.scored() if trial.viewing is viewing}
    return min(reached.values(), default=0)


def _first_rounds(recording: Recording, viewing: Eye, rounds: int) -> Recording:
    """As it stood then. No trial is played on a failed calibration, so a later one must not undo them."""
    return replace(
        recording,
        seeing=viewing,
        trials=tuple(each for each in recording.trials if each.viewing is viewing and each.round < rounds),
        calibrations=tuple(each for each in recording.calibrations if each.good_eyes),
        stopped_early=True,
        abandoned=False,
    )


def _sound(measurements: Measurements) -> bool:
    return not (measurements.problem or measurements.unable)
