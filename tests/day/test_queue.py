import csv
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from kiosk.engine import day_checks, day_lists, day_queue, registry
from kiosk.engine.day_queue import Standing
from store.records import Attendance, Person, now
from store.store import open_practice, set_up
from store.types.messages import say
from store.types.result import ACUITY, RED_FLAGS, Result, Verdict
from tests.store.making import DAY, PASSPHRASE, RECOVERY_KEY, visit


@pytest.fixture
def store(home):
    with open_practice(home) as opened:
        yield opened


def screen(store, seen, verdict, test=ACUITY, finished=True):
    store.bookings.book(seen.person_id, DAY)
    store.results.add(seen.id, Result(test, verdict, say("A reason.")))
    return store.visits.finish(seen.id) if finished else seen


def test_everyone_is_counted_once_and_the_interrupted_come_first(store):
    for verdict in (Verdict.PASS, Verdict.RETEST, Verdict.REFER):
        screen(store, visit(store, verdict), verdict)
    for attendance in Attendance:
        store.bookings.book(store.people.add(Person(attendance)).id, DAY, attendance)
    screen(store, visit(store, "cut off"), Verdict.PASS, RED_FLAGS, finished=False)
    queue = day_queue.lines(store, DAY)
    assert [(line.person.name, line.outcome) for line in queue] == [
        ("cut off", Standing.INTERRUPTED),
        ("expected", Standing.WAITING),
        ("retest", Standing.RETEST),
        ("absent", Standing.ABSENT),
        ("refused", Standing.REFUSED),
        ("pass", Verdict.PASS),
        ("refer", Verdict.REFER),
    ]
    left = day_queue.left_over(store, DAY + timedelta(3))
    assert [person.name for person in left] == ["cut off", "expected", "retest", "absent"]
    store.people.merge(queue[1].person.id, queue[5].person.id)
    day_queue.withdraw(store, queue[3].person, DAY)
    assert (day_queue.tally(day_queue.lines(store, DAY)).total(), day_queue.withdrawn(store, DAY)) == (5, 1)


def test_a_referral_outlasts_a_later_pass_and_a_power_cut(store):
    first = screen(store, visit(store, "twice"), Verdict.REFER)
    screen(store, store.visits.begin(first.person_id, DAY), Verdict.PASS)
    screen(store, visit(store, "cut off"), Verdict.URGENT, RED_FLAGS, finished=False)
    referred = day_lists.referred(day_queue.lines(store, DAY))
    assert [(line.person.name, line.outcome) for line in referred] == [
        ("cut off", "urgent"),
        ("twice", "refer"),
    ]


def test_a_confidential_result_is_on_no_list(store):
    (key,) = (key for key, battery in registry.batteries().items() if battery.confidential)
    screen(store, screen(store, visit(store), Verdict.PASS), Verdict.REFER, key)
    queue = day_queue.lines(store, DAY)
    assert day_queue.tally(queue) == {Verdict.PASS: 1} and day_lists.referred(queue) == []


def test_the_saved_list_keeps_names_as_text_and_respects_consent_to_contact(store, tmp_path):
    for name, contact in (("=1+1", True), ("李明", False)):
        seen = screen(store, visit(store, name), Verdict.REFER)
        store.people.update(replace(store.people.get(seen.person_id), contact="0712"))
        store.people.record_consent(seen.person_id, screening=True, training=False, contact=contact)
    path = day_lists.save_referrals(store, day_queue.lines(store, DAY), DAY, tmp_path)
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    assert [(row["Name"], row["Phone"]) for row in rows] == [("'=1+1", "0712"), ("李明", "")]


def test_pace_ignores_lunch_and_a_clock_that_jumped(store):
    start = now()
    for minute in (0, 4, 8, 100, 104, -5000):
        end = start + timedelta(minutes=minute)
        store.journal.save(replace(visit(store), at=end - timedelta(minutes=3), finished_at=end))
    assert day_queue.pace(day_queue.lines(store, DAY)) == timedelta(minutes=4)


def test_a_clock_behind_the_last_day_or_the_last_work_is_noticed(store):
    day_checks.confirm_date(store, DAY)
    assert not day_checks.clock_went_back(store, now())
    assert day_checks.clock_went_back(store, now() - timedelta(hours=1))
    day_checks.confirm_date(store, now().date() + timedelta(3))
    assert day_checks.clock_went_back(store, now())


@pytest.mark.parametrize(
    ("percent", "plugged", "fine"), [(12, False, False), (12, True, True), (80, False, True)]
)
def test_a_low_battery_is_a_warning_unless_it_is_charging(monkeypatch, percent, plugged, fine):
    monkeypatch.setattr(
        "psutil.sensors_battery", lambda: SimpleNamespace(percent=percent, power_plugged=plugged)
    )
    assert day_checks.power().fine is fine


def test_sticks_are_told_from_fixed_and_read_only_drives(monkeypatch):
    drives = {
        "/": "rw",
        "/media/me/STICK": "rw,nosuid",
        "/Volumes/Disc": "ro",
        "E:": "rw,removable",
        "C:": "rw,fixed",
    }
    listed = [SimpleNamespace(mountpoint=place, opts=options) for place, options in drives.items()]
    monkeypatch.setattr("psutil.disk_partitions", lambda: listed)
    assert [path.as_posix() for path in day_checks.sticks()] == ["/media/me/STICK", "E:"]


def test_an_earlier_days_list_can_be_saved_by_command(home, kiosk, tmp_path):
    with set_up(home, "Grace", PASSPHRASE, RECOVERY_KEY) as real:
        screen(real, visit(real, "Amina"), Verdict.REFER)
    assert kiosk("referrals", tmp_path, "--day", DAY, input=PASSPHRASE).returncode == 0
    (path,) = tmp_path.glob(f"referrals-{DAY}-*.csv")
    assert "Amina,2019-05-04,,Refer" in path.read_text(encoding="utf-8")
