"""Diagnosed patients for a practice hospital, so that training can be rehearsed at once."""

from datetime import date, timedelta
from random import getrandbits

from kiosk.engine.battery import Battery, Kind
from kiosk.engine.grading import grade
from kiosk.engine.hospital.diagnoses import Findings, enter, known_types
from kiosk.engine.models import model_for
from kiosk.engine.simulation import simulate
from kiosk.i18n import _
from store.cases import Case
from store.records import DAYS_A_YEAR, Person
from store.store import Store
from store.sync.tally import Progress
from store.types.messages import say

PATIENTS = 200  # the bare 30 cases and 30 controls seldom show that a model is accurate enough


def add_simulated_patients(
    store: Store, battery: Battery, count: int, today: date, progress: Progress
) -> None:
    """Every second one has the condition. Real records refuse the first of them."""
    model = model_for(battery, simulated=True)
    for number in range(count):
        progress(say("Simulating patients"), number, count)
        kind, seed = (Kind.TYPICAL, Kind.AFFECTED)[number % 2], getrandbits(29)
        truth, recording = battery.simulate(kind, seed, 0), simulate(battery, kind, seed)
        born = today - timedelta(days=round(truth.age_years * DAYS_A_YEAR))
        with store.atomic():
            person = store.people.add(
                Person(_("Simulated patient {number}", number=store.people.count() + 1), born)
            )
            store.people.record_consent(person.id, screening=True, training=True, contact=True)
            visit = store.visits.begin(person.id, today)
            session = store.sessions.begin(visit.id, recording)
            store.sessions.update(session.id, recording, finished=True)
            store.results.add(
                visit.id, grade(battery, recording, model, visit.age_years, battery.prevalence), session.id
            )
            store.visits.finish(visit.id)
            found = truth.diagnosis
            kind_of_case = found.name if found.name in known_types(battery.key) else ""
            enter(
                Case(store, person),
                Findings(battery.key, kind is Kind.AFFECTED, today, store.operator, found.eye, kind_of_case),
            )
