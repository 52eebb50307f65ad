"""A battery's enrolled people, measured and evaluated. A battery's own analyses start from here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from kiosk.engine.battery import Battery
from kiosk.engine.cohort import Enrolment, Sitting
from kiosk.engine.stopping import glances, viewings
from scoring.jobs import Progress, in_parallel
from scoring.measurements import Measurements
from scoring.training.cohort import Cohort, Participant, enough, from_visits
from scoring.training.evaluation import Evaluation
from scoring.training.metrics import HeldOut
from scoring.training.nested import Protocol, evaluate
from scoring.training.rivals import as_columns
from store.types.arrays import Floats
from store.types.messages import UserError, say
from store.types.recording import Eye, Recording

T = TypeVar("T")
Measure = Callable[[Recording, Participant], Measurements]

MEASURING = say("Measuring the recordings")
EVALUATING = say("Testing on people left out")
COMPARING = say("Comparing with other models")
LEARNING = say("Learning from everybody")


@dataclass(frozen=True, eq=False)
class Measured:
    sitting: Sitting
    header: Recording
    measurements: Measurements
    glances: dict[Eye, Floats]  # for the stopping rule


@dataclass(frozen=True, eq=False)
class Intake:
    """Who could be judged, and what became of the others."""

    usable: list[list[Measured]]  # each person's sound sessions, oldest first
    unable: list[Participant]  # tracked well, but could not do the tasks
    too_poor: list[Participant]
    left_out: dict[str, int]

    @property
    def first(self) -> list[Measured]:
        return [own[0] for own in self.usable]

    @property
    def simulated(self) -> bool:
        return any(each.header.simulated for own in self.usable for each in own)


@dataclass(frozen=True, eq=False)
class Study:
    battery: Battery
    intake: Intake
    evaluation: Evaluation
    progress: Progress

    def each(self, look: Callable[[Recording, Participant], T]) -> list[T]:
        """Look at every person's first sound recording, in the order of the cohort's people."""
        jobs = [partial(_look, look, each.sitting) for each in self.intake.first]
        return list(in_parallel(jobs, partial(self.progress, MEASURING)))

    def remeasured(self, ways: Mapping[str, Measure]) -> dict[str, Cohort]:
        """The cohort measured in other ways. Whoever a way cannot measure is left out of it."""
        by_person = self.each(partial(_every_way, list(ways.values())))
        people, cohorts = self.evaluation.cohort.people, {}
        for label, measured in zip(ways, zip(*by_person, strict=True), strict=True):
            kept = [index for index, each in enumerate(measured) if np.isfinite(each.rows).any()]
            if enough(self.evaluation.cohort.labels[kept]):
                cohorts[label] = from_visits(
                    [people[index] for index in kept],
                    [[measured[index]] for index in kept],
                    self.battery.recipe.by_eye,
                )
        return cohorts

    def compare(self, cohorts: Mapping[str, Cohort]) -> dict[str, HeldOut]:
        """The battery's own learner on other features or other people."""
        rivals = {label: (cohort, self.evaluation.recipe) for label, cohort in cohorts.items()}
        return self.evaluation.compare(rivals, partial(self.progress, COMPARING))


def take_in(battery: Battery, enrolment: Enrolment, progress: Progress) -> Intake:
    jobs = [partial(_measure, battery, sitting) for own in enrolment.people for sitting in own]
    results = in_parallel(jobs, partial(progress, MEASURING))
    intake = Intake([], [], [], enrolment.left_out)
    for own in enrolment.people:
        measured = [Measured(sitting, *next(results)) for sitting in own]
        if sound := [each for each in measured if _sound(each)]:
            intake.usable.append(sound)
        elif any(each.measurements.unable for each in measured):
            intake.unable.append(own[0].participant)
        else:
            intake.too_poor.append(own[0].participant)
    return intake


def conduct(battery: Battery, enrolment: Enrolment, protocol: Protocol, progress: Progress) -> Study:
    if not enrolment.people:
        raise UserError("Nobody has yet done this test, been diagnosed and consented to training.")
    intake = take_in(battery, enrolment, progress)
    cohort = from_visits(
        [each.sitting.participant for each in intake.first],
        [[each.measurements for each in own] for own in intake.usable],
        battery.recipe.by_eye,
    )
    evaluation = Evaluation(
        cohort,
        battery.recipe,
        protocol,
        evaluate(cohort, battery.recipe, protocol, partial(progress, EVALUATING)),
        measures=as_columns([each.measurements.summary for each in intake.first]),
        quality=as_columns([asdict(each.measurements.quality) for each in intake.first]),
    )
    return Study(battery, intake, evaluation, progress)


def _sound(measured: Measured) -> bool:
    return not (measured.measurements.problem or measured.measurements.unable or measured.header.abandoned)


def _measure(battery: Battery, sitting: Sitting) -> tuple[Recording, Measurements, dict[Eye, Floats]]:
    recording = sitting.load()
    early = {viewing: glances(battery, recording, viewing) for viewing in viewings(battery, recording)}
    return replace(recording, trials=()), battery.measure(recording), early


def _look(look: Callable[[Recording, Participant], T], sitting: Sitting) -> T:
    return look(sitting.load(), sitting.participant)


def _every_way(ways: Sequence[Measure], recording: Recording, participant: Participant) -> list[Measurements]:
    return [measure(recording, participant) for measure in ways]
