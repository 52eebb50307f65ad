"""Cohorts whose truth is known by construction, and a battery that is quick to measure."""

from dataclasses import replace
from datetime import date
from functools import cache, partial

import numpy as np

from kiosk.batteries.amblyopia import BATTERY as AMBLYOPIA
from kiosk.engine.cohort import Enrolment, Sitting
from kiosk.engine.training import train
from scoring.measurements import Measurements, Quality
from scoring.recipe import FOREST
from scoring.training.cohort import Participant, from_rows
from store.records import Diagnosis, Examined, Person
from store.types.recording import Eye, Recording, Track, Trial
from store.types.screen import Screen

SMALL_FOREST = replace(FOREST, trees=80, repeats=1, grid=FOREST.grid[1:])
DAY = date(2026, 5, 4)


def people_and_rows(people=60, rows=8, features=6, effect=0.0, informative=3, trial_noise=1.0, seed=0):
    """Each person has traits of their own, by which a model can recognise them. Every other is a case."""
    rng = np.random.default_rng(seed)
    labels = np.arange(people) % 2 == 1
    traits = rng.normal(size=(people, features))
    traits[labels, :informative] += effect
    row_person = np.repeat(np.arange(people), rows)
    values = traits[row_person] + rng.normal(0, trial_noise, (people * rows, features))
    names = [f"task{column % 3}.f{column}" for column in range(features)]
    return from_rows([Participant(bool(case)) for case in labels], names, values, row_person)


def drifting(seed, offset_deg=0.0, noise_deg=0.05, rate_hz=30, simulated=False):
    """Gaze that rests `offset_deg` from the centre, give or take, seen through a headset with that noise."""
    rng = np.random.default_rng(seed)
    x_deg, y_deg = rng.normal(offset_deg, 1, (2, 1)) + rng.normal(0, noise_deg, (2, 120))
    track = Track(np.arange(120) / rate_hz, x_deg, y_deg)
    trial = Trial("look", 0, 120 / rate_hz, track, track)
    return Recording(AMBLYOPIA.key, AMBLYOPIA.protocol_version, seed, Screen(), simulated, trials=(trial,))


def measure_drift(recording):
    gaze = recording.trials[0].left
    x_deg, y_deg = gaze.x_deg.reshape(4, -1), gaze.y_deg.reshape(4, -1)
    rows = np.column_stack([x_deg.mean(axis=1), y_deg.mean(axis=1), np.ptp(x_deg, axis=1)])
    names = ("place.x_deg", "place.y_deg", "spread.x_deg")
    quality = Quality(round(1 / np.diff(gaze.time_s).mean()), 1.0, float(np.diff(gaze.x_deg).std()), 0.3, 1.0)
    summary = dict(zip(names, np.median(rows, axis=0).tolist(), strict=True))
    return Measurements(names, rows, (Eye.BOTH,) * 4, quality, summary)


QUICK = replace(AMBLYOPIA, measure=measure_drift, recipe=SMALL_FOREST, analyses=None)


def enrolled(people, facts=lambda case, number: {}, **recorded):
    """`recorded` gives arguments of `drifting`, each as a pair: for controls, and for cases."""
    sittings = []
    for number in range(people):
        case = number % 2 == 1
        participant = Participant(case, **{"age_years": 6 + number // 2 % 4} | facts(case, number))
        load = partial(drifting, number, **{name: pair[case] for name, pair in recorded.items()})
        sittings.append((Sitting(participant, load),))
    return Enrolment(sittings)


@cache
def clinical():
    """A model that meets every requirement, and is not yet approved."""
    return train(QUICK, enrolled(80, offset_deg=(0, 3))).model


def screened(
    store, recording, positive, *, day=DAY, training=True, site="", headset="", person=None, **diagnosis
):
    """Put one session in the records, with a diagnosis unless `positive` is None."""
    if person is None:
        person = store.people.add(Person(f"Zebedee Quill {recording.seed}", date(2018, 1, 1)))
        store.people.record_consent(person.id, screening=True, training=training, contact=False)
    visit = store.visits.begin(person.id, day, site)
    session = store.sessions.begin(visit.id, recording, headset)
    store.sessions.update(session.id, recording, finished=True)
    if positive is not None:
        found = {"person_id": person.id, "battery": recording.battery, "positive": positive, "day": day}
        store.diagnoses.save(Diagnosis(**found, why=Examined.PATIENT, **diagnosis))
    return person, visit, session
