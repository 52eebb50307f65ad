"""Laptops and a hospital, each with real records in a folder of its own."""

import os
import secrets
import shutil
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch

from store import codec
from store.folders import real_folder
from store.records import Diagnosis, Examined, Person, new_id
from store.store import Store, open_practice
from store.sync.bundle import Bundle
from store.sync.drop import FOLDER, open_drop
from store.sync.envelope import seal
from store.sync.exchange import exchange
from store.sync.keys import Keys, Role
from store.sync.settings import SyncSettings
from store.sync.site import KEYS_NOTE, Site
from store.types.messages import say
from store.types.result import ACUITY, Result, Verdict
from tests.store import making

TODAY = date.today()
BORN = TODAY - timedelta(days=8 * 365 + 100)


def result(test, verdict, **more):
    return Result(test, verdict, say("A reason."), counts=verdict is not Verdict.UNGRADED, **more)


class Computer:
    def __init__(self, home, drop, store=None, practice=False):
        self.home, self.drop = home, drop
        if store is None and not practice:
            real_folder(home).mkdir(parents=True)
            store = Store(real_folder(home), secrets.token_bytes(32))
        self.use(store or open_practice(home))

    def use(self, store):
        self.store, self.site = store, Site(store)

    @contextmanager
    def at_the_keyboard(self):
        """Models are kept in the data folder, which is found through the environment."""
        with patch.dict(os.environ, KIOSK_HOME=str(self.home)):
            yield

    @property
    def card(self):
        return self.site.keys.card

    def sync(self):
        with open_drop(self.drop) as drop:
            return exchange(self.site, drop)

    def become_hospital(self):
        """Without the key backup, whose passphrase takes a second to stretch."""
        self.store.db.set_note(
            KEYS_NOTE, Keys.generate(self.store.id, Role.HOSPITAL, "Eye clinic", self.store.practice)
        )
        self.sync()
        return self

    def enrol(self, other, label=""):
        with open_drop(self.drop) as drop:
            return self.site.enrol(drop, other.card.fingerprint, label)

    def join(self, hospital):
        self.enrol(hospital, self.home.name)
        hospital.enrol(self)
        return self

    def screen(
        self, name="Amina Yusuf", results=(), recording=None, day=TODAY, headset="", born=BORN, **consent
    ):
        """A finished visit. A result is tied to the session when it is that battery's."""
        store, consent = self.store, {"training": True, "contact": True} | consent
        recording = recording or making.recording([making.trial(0), making.trial(1)], store.practice)
        with store.atomic():
            person = store.people.add(Person(name, born, guardian="Halima Guardian", contact="0700 123456"))
            store.people.record_consent(person.id, screening=True, **consent)
            visit = store.visits.begin(person.id, day, "Hill school")
            session = store.sessions.begin(visit.id, recording, headset)
            store.sessions.update(session.id, recording, finished=True)
            for each in results or [result(ACUITY, Verdict.PASS)]:
                store.results.add(visit.id, each, session.id if each.test == recording.battery else None)
            store.visits.finish(visit.id)
        return person

    def diagnose(self, person, positive=True, battery="amblyopia", day=TODAY):
        diagnosis = Diagnosis(
            person_id=person.id, battery=battery, positive=positive, day=day, why=Examined.REFERRED
        )
        return self.store.diagnoses.save(diagnosis)

    def records(self, home=None):
        """Everything that can travel, byte for byte."""
        changes = self.store.journal.changes(home=home.store.id if home else None)
        return {(each.kind, each.id): (each.body, each.trials) for each in changes if each.kind != "bookings"}

    def names(self):
        return sorted(person.name for person in self.store.people.all())

    @property
    def tray(self):
        """The folder of bundles for this computer, in a drop that is a folder."""
        folder = self.drop_folder / f"to-{self.card.site_id}"
        folder.mkdir(exist_ok=True)
        return folder

    @property
    def drop_folder(self):
        return Path(self.drop.drop) / FOLDER

    def forge(self, to, *changes, **fields):
        """A properly signed bundle with contents of the test's choosing."""
        bundle = Bundle(new_id(), None, changes, **fields)
        (to.tray / f"{bundle.id}.age").write_bytes(seal(codec.encode(bundle), self.site.keys, to.card))


def programme(folder, laptops, drop=None, practice=False):
    """A hospital and its enrolled laptops."""
    (folder / "stick").mkdir(parents=True)
    drop = drop or SyncSettings(str(folder / "stick"))
    hospital = Computer(folder / "hospital", drop, practice=practice).become_hospital()
    vans = [Computer(folder / f"van-{n + 1}", drop, practice=practice).join(hospital) for n in range(laptops)]
    return hospital, *vans


def lift(computer):
    """Take the bundles that wait for it out of the drop."""
    bundles = {path.name: path.read_bytes() for path in computer.tray.iterdir()}
    shutil.rmtree(computer.tray)
    return bundles


def put(computer, bundles):
    for name, bundle in bundles.items():
        (computer.tray / name).write_bytes(bundle)


def reasons(tally):
    return " ".join(str(each.reason) for each in tally.set_aside)
