"""Who takes part in a study: simulated people, or the diagnosed people in the records."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from math import log10, nan

import numpy as np

from kiosk.engine.battery import Battery, Kind
from kiosk.engine.simulation import simulate
from scoring.training.cohort import Participant
from store.codec import decode_trial
from store.records import Diagnosis, Session, Sex, Visit
from store.store import Store
from store.types.recording import Recording
from store.types.result import ACUITY

# Demonstrations and tests use small seeds, so they never meet a person whom a shipped model has seen.
TRAINING_SEEDS = (2**30, 2**31)

NO_CONSENT = "Did not consent to training"
NOT_EXAMINED = "Never examined: unknown, and not counted as healthy"
OUTSIDE_PROTOCOL = "No finished session of this protocol at an eligible age"
SHORTENED = "Tested only under a stopping rule, which selects recordings by their score"
SEEN_BEFORE = "Tested before the model was trained"


@dataclass(frozen=True)
class Sitting:
    """One session. It is loaded only when wanted, and in the process that wants it."""

    participant: Participant  # as on that day
    load: Callable[[], Recording]
    day: date | None = None
    days_to_diagnosis: int | None = None


@dataclass(frozen=True)
class Enrolment:
    people: list[tuple[Sitting, ...]]  # each person's sessions, oldest first
    left_out: dict[str, int] = field(default_factory=dict)  # people, by the reason


def simulated(battery: Battery, people_a_class: int, seed: int) -> Enrolment:
    seeds = np.random.default_rng(seed).integers(*TRAINING_SEEDS, size=(people_a_class, 2)).tolist()
    people: list[tuple[Sitting, ...]] = []
    for pair in seeds:
        for kind, own_seed in zip((Kind.TYPICAL, Kind.AFFECTED), pair, strict=True):
            person = battery.simulate(kind, own_seed, 0)
            participant = Participant(
                kind is Kind.AFFECTED,
                eye=person.diagnosis.eye,
                kind=person.diagnosis.name,
                age_years=person.age_years,
            )
            people.append((Sitting(participant, partial(simulate, battery, kind, own_seed)),))
    return Enrolment(people)


def stored(battery: Battery, store: Store, after: date | None = None) -> Enrolment:
    """Everybody who wore the headset is either in it or counted as left out."""
    by_person: defaultdict[str, list[tuple[Visit, Session]]] = defaultdict(list)
    for session in store.sessions.all(battery.key):
        # Sync may bring a session before its visit or its person.
        visit, person = store.visits.find(session.visit_id), store.people.find(session.person_id)
        if visit and person:
            by_person[person.id].append((visit, session))

    people, left_out = [], Counter[str]()
    for person_id, own in sorted(by_person.items()):
        consent, diagnosis = store.people.consent(person_id), store.diagnoses.of(person_id).get(battery.key)
        suitable = [
            (visit, session)
            for visit, session in sorted(own, key=lambda pair: (pair[0].day, pair[0].number, pair[1].number))
            if session.finished
            and session.header.protocol_version == battery.protocol_version
            and battery.suits_age(visit.age_years)
        ]
        # Even those that ran to the end: they are the ones that the rule found doubtful.
        in_full = [(visit, session) for visit, session in suitable if not session.header.may_stop]
        if after and any(visit.day <= after for visit, _ in own):
            left_out[SEEN_BEFORE] += 1
        elif not (consent and consent.training):
            left_out[NO_CONSENT] += 1
        elif not suitable:
            left_out[OUTSIDE_PROTOCOL] += 1
        elif not in_full:
            left_out[SHORTENED] += 1
        elif diagnosis is None:
            left_out[NOT_EXAMINED] += 1
        else:
            people.append(tuple(_sitting(store, visit, session, diagnosis) for visit, session in in_full))
    return Enrolment(people, dict(left_out))


def loader(store: Store, session: Session) -> Callable[[], Recording]:
    """Holds the session as stored, which is small, and can be sent to another process."""
    return partial(_unpack, session.header, store.journal.trials(session.id))


def _unpack(header: Recording, trials: tuple[bytes, ...]) -> Recording:
    return replace(header, trials=tuple(map(decode_trial, trials)))


def _sitting(store: Store, visit: Visit, session: Session, diagnosis: Diagnosis) -> Sitting:
    acuity = next((each.measures for each in store.results.current(visit.id) if each.test == ACUITY), {})
    sex, glasses = store.people.get(session.person_id).sex, visit.answers.get("glasses")
    participant = Participant(
        case=diagnosis.positive,
        weight=1 / (diagnosis.chance * (visit.headset_chance.get(session.battery) or 1)),
        eye=diagnosis.eye,
        kind=diagnosis.type,
        age_years=visit.age_years,
        sex="" if sex is Sex.UNKNOWN else sex.value,
        site=visit.site,
        headset=session.headset,
        glasses="" if glasses is None else "yes" if glasses else "no",
        screening=_between_eyes(acuity, "logmar"),
        clinical=_clinical(diagnosis.measures),
    )
    return Sitting(participant, loader(store, session), visit.day, (diagnosis.day - visit.day).days)


def _clinical(measures: Mapping[str, float]) -> dict[str, float]:
    stereo_arcsec = measures.get("stereoacuity_arcsec", nan)
    return {
        **_between_eyes(measures, "acuity_logmar"),
        **_between_eyes(measures, "spherical_equivalent_d"),
        "stereoacuity_log_arcsec": log10(stereo_arcsec) if stereo_arcsec > 0 else nan,
    }


def _between_eyes(measures: Mapping[str, float | None], name: str) -> dict[str, float]:
    left, right = np.array(
        [measures.get(f"left_{name}"), measures.get(f"right_{name}")], dtype=float
    ).tolist()
    return {f"left_{name}": left, f"right_{name}": right, f"difference_{name}": abs(left - right)}
