"""The kiosk's side of the drill: a process that works through the queue until it is killed."""

import os
import time
from datetime import datetime, timedelta
from zlib import crc32

import store.records
from kiosk.engine import day_checks, day_queue
from kiosk.engine.models import model_for
from kiosk.engine.simulation import blank, rehearse
from kiosk.engine.stopping import allotted
from kiosk.engine.visit import Screening
from kiosk.settings import Settings
from store.codec import encode_trial
from store.records import Attendance
from store.roster.importing import import_people
from store.roster.reading import read_roster
from store.store import open_practice
from store.types.messages import UserError
from store.types.recording import Trial
from tests.store.making import DAY

STAY_AWAY = {"Absent": Attendance.ABSENT, "Refused": Attendance.REFUSED}


def fingerprint(trial):
    return crc32(encode_trial(trial))


def set_clock_back(by):
    class Behind:
        @staticmethod
        def now(zone):
            return datetime.now(zone) - by

    true_time_ns = time.time_ns
    store.records.datetime = Behind
    time.time_ns = lambda: true_time_ns() - int(by.total_seconds() * 1e9)


def fill_disk(records):
    """Writes fail once the database has grown a little, as they do on a full disk."""
    import resource

    limit = records.db.path.stat().st_size + 40_000
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))


def work(home, roster, fault, pipe):
    os.environ["KIOSK_HOME"] = str(home)  # the fork server may have been started by another test
    if fault == "clock":
        set_clock_back(timedelta(days=20 * 365))
    try:
        with open_practice(home) as records:
            pipe.send(("started", day_checks.clock_went_back(records, store.records.now())))
            day_checks.confirm_date(records, DAY)
            with records.atomic():
                records.bookings.expect(import_people(records, read_roster(roster, DAY).people).people, DAY)
            if fault == "disk":
                fill_disk(records)
            due = (day_queue.Standing.INTERRUPTED, day_queue.Standing.WAITING)
            for line in day_queue.lines(records, DAY):
                if line.standing in due:
                    see(records, line, pipe)
        pipe.send(("done",))
    except UserError as error:
        pipe.send(("refused", str(error)))


def see(records, line, pipe):
    person = line.person
    if away := STAY_AWAY.get(person.name.split()[0]):
        records.bookings.book(person.id, DAY, away)
        return
    if not line.visits:
        records.people.record_consent(person.id, screening=True, training=True, contact=True)
    visit = line.visits[-1] if line.visits else records.visits.begin(person.id, DAY)
    screening = Screening(records, visit, Settings())
    if not screening.results:
        screening.note_red_flags([])
    if len(screening.results) == 1:
        screening.note_acuity({"left": 0.0, "right": 0.0})

    def keep(update):
        if isinstance(update, Trial):
            pipe.send(("played", person.name, update.number, fingerprint(update)))
        screening.keep(update)
        if isinstance(update, Trial):
            pipe.send(("saved", person.name, update.number))

    for battery in screening.due():
        model, fresh = model_for(battery, simulated=True), blank(battery, crc32(person.name.encode()))
        so_far = screening.unfinished(battery) or allotted(fresh, model, full_share=0.05)
        rehearse(battery, screening.stand_in(battery), so_far, keep, model=model)
        screening.conclude(battery)
    records.visits.finish(visit.id)
