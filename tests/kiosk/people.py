"""Visits to test with."""

from dataclasses import replace
from datetime import date

from kiosk.engine import simulation
from kiosk.engine.battery import Kind
from kiosk.engine.visit import Screening
from kiosk.settings import Settings
from store.records import Person

DAY = date(2027, 3, 1)


def begin(store, age_years=8, settings=None, **details):
    born = DAY.replace(year=DAY.year - age_years, month=1)
    person = store.people.add(Person(**{"name": "Test child", "birth_date": born, **details}))
    store.people.record_consent(person.id, screening=True, training=True, contact=True)
    return Screening(store, store.visits.begin(person.id, DAY), settings or Settings())


def record(screening, battery, kind=Kind.TYPICAL, seed=1, **header):
    """Run a battery in virtual time, keeping it as the TUI does."""
    recording = screening.unfinished(battery) or replace(simulation.blank(battery, seed), **header)
    simulation.rehearse(battery, battery.simulate(kind, seed, 0), recording, screening.keep)
    return screening.conclude(battery)
