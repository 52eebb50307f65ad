import sqlite3
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from store.database import DamagedError
from store.folders import is_set_up
from store.records import Diagnosis, Examined, Person
from store.store import open_practice, set_up, unlock
from store.types.messages import UserError, say
from store.types.result import Result, Verdict
from tests.store.making import DAY, PASSPHRASE, RECOVERY_KEY, bytes_under, recording, trial, visit


def result(verdict, test="amblyopia"):
    return Result(test, verdict, say("Because of {x}.", x=1), measures={"gain": 0.9, "lag_s": None})


def test_no_name_is_in_the_folder_and_plain_sqlite_cannot_read_it(real, practice, home):
    for store in (real, practice):
        visit(store, "Amina Yusuf")
    held = bytes_under(home).lower()
    assert len(held) > 50_000
    assert not any(word in held for word in (b"amina", b"yusuf", b"grace", b"2019-05-04", b"mango"))
    with pytest.raises(sqlite3.DatabaseError):
        sqlite3.connect(real.db.path).execute("select * from people")


def test_each_operator_opens_the_records_as_themselves(real, home):
    real.operators.add("Li Wei", "三个词 很好 记住 它们")
    for secret, name in ((PASSPHRASE, "Grace Achieng"), ("三个词 很好 记住 它们", "Li Wei")):
        with unlock(home, secret) as store:
            assert (store.operator, store.audit.entries(1)[0].operator) == (name, name)
    with pytest.raises(UserError, match="cannot be used"):
        real.operators.add("Sam", PASSPHRASE)
    with pytest.raises(UserError, match="yourself"):
        real.operators.remove("Grace Achieng")
    real.operators.remove("Li Wei")
    with pytest.raises(UserError, match="not right"):
        unlock(home, "三个词 很好 记住 它们")


def test_the_recovery_key_however_typed_replaces_a_forgotten_passphrase(real, home):
    visit(real)
    with unlock(home, RECOVERY_KEY.lower().replace("0", "o").replace("1", "l").replace("-", " ")) as store:
        assert store.operators.recovering
        store.operators.set_passphrase("Grace Achieng", "a quite new phrase")
    with unlock(home, "a quite new phrase") as store:
        assert store.people.count() == 1
    with pytest.raises(UserError, match="not right"):
        unlock(home, PASSPHRASE)


@pytest.mark.parametrize("passphrase", ["short", "aaaaaaaaaaaa", " " * 12])
def test_a_failed_set_up_leaves_the_laptop_not_set_up(home, passphrase):
    with pytest.raises(UserError, match="too easy"):
        set_up(home, "Grace", passphrase, RECOVERY_KEY)
    assert not is_set_up(home)


def test_setting_up_twice_is_refused(real, home):
    with pytest.raises(UserError, match="already set up"):
        set_up(home, "Sam", "another long phrase", RECOVERY_KEY)


def test_practice_is_apart_and_only_it_takes_simulated_sessions(real, practice):
    practice.sessions.begin(visit(practice).id, recording(simulated=True))
    assert real.people.count() == 0
    real_visit = visit(real)
    with pytest.raises(UserError, match="simulated"):
        real.sessions.begin(real_visit.id, recording(simulated=True))
    session = real.sessions.begin(real_visit.id, recording())
    with pytest.raises(UserError, match="simulated"):
        real.sessions.update(session.id, recording(simulated=True))


def test_a_trial_is_saved_as_it_ends_and_a_repeat_replaces_it(practice, home):
    session = practice.sessions.begin(visit(practice).id, recording(), "headset 1")
    for each in (trial(1), trial(0), replace(trial(1), task="again")):
        practice.sessions.add_trial(session.id, each)
    practice.sessions.update(session.id, replace(recording(), stopped_early=True), finished=True)
    with open_practice(home) as other:
        back = other.sessions.recording(session.id)
    assert [(each.number, each.task) for each in back.trials] == [(0, "pursuit"), (1, "again")]
    assert back.stopped_early and back.calibrations == recording().calibrations
    np.testing.assert_allclose(back.trials[0].right.y_deg, trial(0).right.y_deg, atol=0.0126)


def test_ten_minutes_at_120_hz_take_under_500_kb(practice):
    visit_id, before = visit(practice).id, practice.db.path.stat().st_size
    practice.sessions.begin(visit_id, recording(trial(number, 6.0, 120) for number in range(100)))
    assert practice.db.path.stat().st_size - before < 500_000


def test_grading_an_earlier_session_again_keeps_history_and_does_not_displace_the_later_one(practice):
    visit_id = visit(practice).id
    first, second = (practice.sessions.begin(visit_id, recording()).id for _ in range(2))
    practice.results.add(visit_id, result(Verdict.UNGRADED), first)
    practice.results.add(visit_id, result(Verdict.REFER), second)
    practice.results.add(visit_id, result(Verdict.PASS), first)
    assert practice.results.current(visit_id) == [result(Verdict.REFER)]
    assert len(practice.results.history(visit_id)) == 3


def test_a_visit_needs_consent_and_an_age(practice):
    person = practice.people.add(Person("Sam"))
    for screening, cause in ((False, "not consented"), (True, "not known")):
        practice.people.record_consent(person.id, screening=screening, training=False, contact=False)
        with pytest.raises(UserError, match=cause):
            practice.visits.begin(person.id, DAY)


def test_a_second_diagnosis_corrects_the_first(practice):
    first = Diagnosis(
        person_id=visit(practice).person_id, battery="any", positive=True, day=DAY, why=Examined.SAMPLED
    )
    practice.diagnoses.save(first)
    practice.diagnoses.save(replace(first, id="other", positive=False, chance=0.05))
    assert [(each.positive, each.chance) for each in practice.diagnoses.all("any")] == [(False, 0.05)]
    with pytest.raises(UserError, match="chance"):
        practice.diagnoses.save(replace(first, chance=0))


def test_a_full_disk_is_explained_loses_nothing_and_mends(practice):
    session = practice.sessions.begin(visit(practice).id, recording([trial(0)]))
    practice.db.rows("pragma max_page_count = 1")  # SQLite takes this as its present size
    with pytest.raises(UserError, match="disk is full"):
        practice.sessions.add_trial(session.id, trial(1, 60.0))
    assert len(practice.sessions.recording(session.id).trials) == 1
    practice.db.rows("pragma max_page_count = 100000")
    practice.sessions.add_trial(session.id, trial(1, 60.0))
    assert len(practice.sessions.recording(session.id).trials) == 2


@pytest.mark.parametrize("spoil", [lambda held: held[:5000], lambda held: b"x" * len(held), lambda held: b""])
def test_damaged_records_are_named_as_such_and_never_started_afresh(real, home, spoil):
    real.close()
    real.db.path.write_bytes(spoil(real.db.path.read_bytes()))
    with pytest.raises(DamagedError):
        unlock(home, PASSPHRASE)


def test_records_from_a_newer_version_are_refused(practice, home):
    practice.db.rows("insert into _sqlite_migrations (migration_set, name) values ('store', 'unheard_of')")
    with pytest.raises(UserError, match="newer"):
        open_practice(home)


@pytest.mark.parametrize(
    ("born", "day", "years"),
    [
        (date(2020, 3, 9), date(2026, 3, 9), 6),
        (date(2020, 3, 10), date(2026, 3, 9), 5),
        (date(2021, 3, 1), date(2024, 2, 29), 2),
        (date(2020, 2, 29), date(2026, 3, 1), 6),
    ],
)
def test_age_changes_on_the_birthday(born, day, years):
    assert int(Person("Sam", born).age_years(day)) == years
