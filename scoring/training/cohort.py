"""People with known diagnoses, and their feature rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from scoring.measurements import Measurements
from scoring.model.calibration import eye_numbers, person_scores
from scoring.model.trees import Features, as_features
from store.types.arrays import Floats, Ints, Mask
from store.types.messages import UserError
from store.types.recording import Eye

MIN_PEOPLE_A_CLASS = 5
MAX_PEOPLE = 10_000


@dataclass(frozen=True)
class Participant:
    """What is known of a person apart from their gaze. Unknown text is empty, and unknown numbers NaN."""

    case: bool
    weight: float = 1.0  # how many people they stand for: the inverse of their chance of being here
    eye: Eye | None = None  # the affected one
    kind: str = ""  # of diagnosis
    age_years: float = math.nan
    sex: str = ""
    site: str = ""
    headset: str = ""
    glasses: str = ""
    screening: Mapping[str, float] = field(default_factory=dict)  # acuity on the day
    clinical: Mapping[str, float] = field(default_factory=dict)  # from the examination


@dataclass(frozen=True, eq=False)
class Cohort:
    people: tuple[Participant, ...]
    names: tuple[str, ...]
    rows: Features
    row_person: Ints  # rising
    row_eye: Ints
    judged: Mask  # the rows of a person's first visit, since screening too has only one
    learned: Mask

    @cached_property
    def labels(self) -> Mask:
        return np.array([person.case for person in self.people], dtype=bool)

    @cached_property
    def weights(self) -> Floats:
        return np.array([person.weight for person in self.people])

    @cached_property
    def medians(self) -> Features:
        """(people, features), over the rows that are learned from."""
        starts = np.searchsorted(self.row_person[self.learned], np.arange(1, len(self.people)))
        return np.array([column_medians(own) for own in np.split(self.rows[self.learned], starts)])

    def scores(self, row_scores: Floats) -> Floats:
        return person_scores(row_scores[self.judged], self.row_person[self.judged], self.row_eye[self.judged])

    def columns(self, keep: Sequence[int]) -> "Cohort":
        return replace(self, names=tuple(self.names[column] for column in keep), rows=self.rows[:, keep])

    def only(self, people: Mask) -> "Cohort":
        kept = people[self.row_person]
        return Cohort(
            tuple(person for person, keep in zip(self.people, people, strict=True) if keep),
            self.names,
            self.rows[kept],
            (np.cumsum(people) - 1)[self.row_person[kept]],
            self.row_eye[kept],
            self.judged[kept],
            self.learned[kept],
        )

    def described_by(self, columns: Mapping[str, Floats]) -> "Cohort":
        """The same people, with one row each of other features."""
        return from_rows(
            self.people, tuple(columns), np.column_stack(list(columns.values())), np.arange(len(self.people))
        )


def from_rows(
    people: Sequence[Participant],
    names: Sequence[str],
    rows: Floats,
    row_person: Ints,
    row_eye: Ints | None = None,
) -> Cohort:
    order = np.argsort(row_person, kind="stable")
    eyes = np.zeros_like(row_person) if row_eye is None else row_eye[order]
    every = np.ones(len(rows), dtype=bool)
    return Cohort(
        tuple(people), tuple(names), as_features(rows[order]), row_person[order], eyes, every, every
    )


def from_visits(
    people: Sequence[Participant], visits: Sequence[Sequence[Measurements]], by_eye: bool
) -> Cohort:
    """`visits` holds each person's usable sessions, oldest first."""
    check_size(people)
    sessions = [session for own in visits for session in own]
    sizes = [len(session.rows) for session in sessions]
    learned = []
    for person, own in zip(people, visits, strict=True):
        eyes = [eye for session in own for eye in session.row_eyes]
        one_eye = by_eye and person.case and person.eye in eyes
        learned += [not one_eye or eye is person.eye for eye in eyes]
    return Cohort(
        tuple(people),
        sessions[0].names,
        np.concatenate([as_features(session.rows) for session in sessions]),
        row_person=np.repeat([index for index, own in enumerate(visits) for _ in own], sizes),
        row_eye=eye_numbers([eye for session in sessions for eye in session.row_eyes]),
        judged=np.repeat([number == 0 for own in visits for number in range(len(own))], sizes),
        learned=np.array(learned),
    )


def enough(labels: Mask, each: int = MIN_PEOPLE_A_CLASS) -> bool:
    return min(int(labels.sum()), int((~labels).sum())) >= each


def check_size(people: Sequence[Participant]) -> None:
    cases = sum(person.case for person in people)
    controls = len(people) - cases
    if people and not (cases and controls):
        raise UserError(
            "There is only one class ({cases} cases, {controls} controls); add people of the other.",
            cases=cases,
            controls=controls,
        )
    if min(cases, controls) < MIN_PEOPLE_A_CLASS:
        raise UserError(
            "There are too few people ({cases} cases, {controls} controls); {needed} of each are needed.",
            cases=cases,
            controls=controls,
            needed=MIN_PEOPLE_A_CLASS,
        )
    if len(people) > MAX_PEOPLE:
        raise UserError("There are more than {limit} people; use a sample of them.", limit=MAX_PEOPLE)


def column_medians(rows: Features) -> Features:
    """Ignores missing values, and is NaN where there is nothing else. Far quicker than `np.nanmedian`."""
    if not len(rows):
        return np.full(rows.shape[1], np.nan, dtype=np.float32)
    ordered, columns = np.sort(rows, axis=0), np.arange(rows.shape[1])
    counts = np.count_nonzero(~np.isnan(rows), axis=0)
    medians: Features = (ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / np.float32(2)
    return medians


def deal(classes: Ints | Mask, folds: int, rng: np.random.Generator) -> Ints:
    """A fold for each person, with every class spread evenly over the folds."""
    order = np.lexsort((rng.random(len(classes)), classes))
    return np.argsort(order) % folds
