"""The day's pages, driven by keys at 80x24."""

import asyncio
import re
import shlex
import shutil
import time
from contextlib import asynccontextmanager
from datetime import date, timedelta
from types import SimpleNamespace

import pytest

from kiosk.engine import day_checks
from kiosk.engine.updates import Phase
from kiosk.settings import Settings
from kiosk.tui.app import KioskApp
from kiosk.tui.day.lock import WATCH_INTERVAL_S, Lock
from kiosk.tui.day.operators import RecoveryKey
from kiosk.tui.day.parts import Rows
from kiosk.tui.day.queue import Queue
from kiosk.tui.day.sticks import typed_path
from kiosk.tui.page import Page
from kiosk.tui.screening.run import RunPage
from kiosk.tui.welcome import Welcome
from store.records import Person
from store.settings import DaySettings
from store.store import set_up, unlock
from store.types.messages import say
from store.types.result import ACUITY, Result, Verdict
from tasks.settings import DisplaySettings
from tests.store.making import PASSPHRASE, RECOVERY_KEY, bytes_under, recording, visit
from tests.tui.driving import answer, reach, screen_text, see, until

AWKWARD = "[red]x <b> =1+1 [/]"


async def enter(pilot, prompt, text):
    """Type a line into the box that has the keyboard."""
    await see(pilot, prompt)
    pilot.app.focused.value = text
    await pilot.press("enter")


@pytest.fixture
def records(home):
    """Set up, with two children in today's queue."""
    with set_up(home, "Grace", PASSPHRASE, RECOVERY_KEY) as store:
        people = [store.people.add(Person(name, date(2018, 5, 4))) for name in (AWKWARD, "Amina Yusuf")]
        store.bookings.expect(people, date.today())
        yield store


@asynccontextmanager
async def opened(secret=PASSPHRASE, **settings):
    async with KioskApp(Settings(**settings)).run_test(size=(80, 24)) as pilot:
        await answer(pilot, "Screening day", "2")
        if secret:
            await enter(pilot, "Type your passphrase", secret)
        yield pilot


async def start_the_day(pilot):
    await answer(pilot, "today's date?", "y")
    await answer(pilot, "Not checked yet", "s")
    await reach(pilot, Queue)


async def test_from_first_use_through_an_urgent_case_to_a_backup_and_a_new_laptop(
    home, tmp_path, monkeypatch
):
    (stick := tmp_path / "stick").mkdir()
    (stick / "class.csv").write_text(f"Name,DOB\n{AWKWARD},04/03/2019\nSam,05/03/2019\n", encoding="utf-8")
    monkeypatch.setattr("kiosk.tui.day.sticks.sticks", lambda: [stick])
    monkeypatch.chdir(stick)
    async with opened(secret=None) as pilot:
        await answer(pilot, "Set up this computer", "enter")
        await enter(pilot, "Type your name", "Grace")
        await enter(pilot, "choose a passphrase", PASSPHRASE)
        await enter(pilot, "once more", "a slip of the hand")
        await enter(pilot, "do not match", PASSPHRASE)
        key = (await reach(pilot, RecoveryKey)).key
        await pilot.press("enter")
        await enter(pilot, "from your paper", RECOVERY_KEY)
        await enter(pilot, "not the key", key.lower())
        await start_the_day(pilot)
        await pilot.press("i")
        await answer(pilot, "class.csv", "enter")
        await answer(pilot, "1  March 4, 2019", "1")
        await answer(pilot, "Mar 5, 2019", "enter")
        await answer(pilot, "New to this computer: 2", "enter")

        await answer(pilot, f"> {AWKWARD}", "enter")
        await answer(pilot, "May we do the check?", "a", "enter")
        await answer(pilot, "Sudden loss of sight", "2")  # three keys after picking the child
        await enter(pilot, "taken the person over", "Nurse Lee")
        await answer(pilot, "URGENT", "enter")
        await answer(pilot, "Short form", "enter")
        await answer(pilot, "> Sam", "a")
        await answer(pilot, "Nobody is waiting", "escape")
        await see(pilot, "Everyone")
        words = " ".join(screen_text(pilot.app).split())
        assert all(count in words for count in ("Urgent 1", "Absent 1", "Pass 0", "Everyone 2"))
        await pilot.press("r")
        await answer(pilot, AWKWARD, "escape")
        await answer(pilot, "Back up today's work", "enter")
        await answer(pilot, "made and checked", "enter")
        await answer(pilot, "pack it away", "enter")
        await reach(pilot, Welcome)
    assert not any(name in bytes_under(home) for name in (b"[red]x", b"Nurse Lee", b"Grace"))

    monkeypatch.setenv("KIOSK_HOME", str(tmp_path / "new"))
    async with opened(secret=None) as pilot:
        await answer(pilot, "Restore a backup", "2")
        await answer(pilot, "Which backup?", "enter")
        await enter(pilot, "passphrase of that computer", key)
        await answer(pilot, "is restored", "enter")
        await enter(pilot, "Type your passphrase", PASSPHRASE)
        await answer(pilot, "today's date?", "y")
        await see(pilot, "Done: 2 of 2")


async def test_the_first_task_is_at_most_ten_keys_from_picking_the_child(records, display):
    """Enter is the usual next step on every page but consent, so the kiosk decides how many it takes."""
    async with opened(display=DisplaySettings(width_cm=34.5)) as pilot:
        app, presses = pilot.app, 0
        await start_the_day(pilot)

        def step():
            return app.screen, getattr(app.screen, "status", None), app.screen.instruction()

        def wants_a_key():
            page = app.screen
            return (
                page.status.waiting
                if isinstance(page, RunPage)
                else isinstance(page, Page) and page.is_mounted
            )

        def begun():
            return isinstance(app.screen, RunPage) and app.screen.status.phase is Phase.TRIAL

        while not begun():
            before, presses = step(), presses + 1
            assert presses <= 10
            await pilot.press("a" if "Yes to all three" in screen_text(app) else "enter")
            await until(pilot, lambda before=before: begun() or (wants_a_key() and step() != before))


async def test_the_cursor_keeps_its_place_in_a_long_queue_and_stays_in_view(records):
    with records.atomic():
        people = [records.people.add(Person(f"Child {n}", date(2018, 5, 4))) for n in range(60)]
        records.bookings.expect(people, date.today())
    async with opened() as pilot:
        await start_the_day(pilot)
        pilot.app.screen.query_one(Rows).move_cursor(row=50)
        await answer(pilot, "> Child 48", "d")
        await answer(pilot, "Erase", "escape")
        await answer(pilot, "> Child 48", "a")
        await answer(pilot, "> Child 49", "enter")
        await answer(pilot, "May we do the check?", "n", "enter")
        await see(pilot, f"> {AWKWARD}")


async def test_the_queue_says_to_wipe_the_headset_and_warns_of_a_full_disk(records, monkeypatch):
    async def wear_the_headset(app, store, seen):
        store.sessions.begin(seen.id, recording())
        store.results.add(seen.id, Result(ACUITY, Verdict.REFER, say("A reason.")))
        store.visits.finish(seen.id)

    monkeypatch.setattr("kiosk.tui.screening.path.screen_person", wear_the_headset)
    async with opened() as pilot:
        await start_the_day(pilot)
        assert "free on the disk" not in screen_text(pilot.app)
        monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=20_000_000))
        await answer(pilot, "Call the next person", "enter")
        await answer(pilot, "May we do the check?", "a", "enter")
        await see(pilot, "Wipe the headset clean")
        assert all(each in screen_text(pilot.app) for each in ("finishing about", "Only 20 MB is free"))
        await pilot.press("down", "d")  # and the slip can be printed again
        await answer(pilot, "Result and slip", "v")
        await answer(pilot, "REFER", "enter")
        await see(pilot, "Short form")


async def test_it_locks_on_waking_from_sleep(records, monkeypatch):
    async with opened() as pilot:
        await start_the_day(pilot)
        clock = SimpleNamespace(monotonic=time.monotonic, time=lambda: time.time() + 3600)
        monkeypatch.setattr("kiosk.tui.day.lock.time", clock)
        await reach(pilot, Lock)


async def test_a_typed_backup_folder_is_used_again_with_one_key(records, tmp_path, monkeypatch):
    (folder := tmp_path / "copies").mkdir()
    monkeypatch.setattr("kiosk.tui.day.sticks.sticks", list)
    async with opened() as pilot:
        await start_the_day(pilot)
        await pilot.press("b")
        await enter(pilot, "Plug in a USB stick", str(folder))
        await answer(pilot, "made and checked", "enter")
        await answer(pilot, "Call the next person", "b")
        await answer(pilot, "made and checked", "enter")
        shutil.rmtree(folder / "fieldgaze-backups")  # as a stick's mount point looks once it is out
        await answer(pilot, "Call the next person", "b")
        await see(pilot, "Plug in a USB stick")


def test_a_file_is_found_however_a_terminal_drops_it(tmp_path):
    (path := tmp_path / "Ana's class (2A) & 2B.csv").touch()
    escaped = re.sub(r"([ '()&])", r"\\\1", str(path))
    for typed in (path, f'"{path}"', f"& '{path}'", shlex.quote(str(path)), f"{escaped} ", path.as_uri()):
        assert typed_path(str(typed)) == path
    assert typed_path("~nobody-at-all/x").name == "x"


async def test_a_walk_in_is_warned_of_and_consent_is_kept_as_given(records):
    async with opened() as pilot:
        await start_the_day(pilot)
        await pilot.press("n")
        await enter(pilot, "Age or birth date", "amina yussuf")
        await enter(pilot, "> Age or birth date", "04/05/2018")
        await enter(pilot, "more than one way", "2018-05-04")
        await answer(pilot, "1  Amina Yusuf", "1")
        await answer(pilot, "May we do the check?", "y", "n", "y", "w")
        await enter(pilot, "name of the witness", "Mr Omar")
        await answer(pilot, "Sudden loss of sight", "escape")
        await answer(pilot, "Not finished", "n")
        await answer(pilot, "Age or birth date", "L", "i", "enter", "7", *["down"] * 5, "right", "enter")
        await answer(pilot, "May we do the check?", "n", "enter")
        await see(pilot, "Refused  ")
    (amina,), (li,) = records.people.search("amina"), records.people.search("li")
    consent = records.people.consent(amina.id)
    assert (consent.training, consent.contact, consent.witness, consent.operator) == (
        False,
        True,
        "Mr Omar",
        "Grace",
    )
    assert (int(li.age_years(date.today())), li.birth_estimated, li.seeing) == (7, True, "right")
    assert records.visits.of(li.id) == []


async def test_after_a_power_cut_the_child_is_asked_for_by_name(records):
    cut_off = visit(records, "Sam Lee", day=date.today())
    async with opened() as pilot:
        await answer(pilot, "today's date?", "y")
        await answer(pilot, "Is Sam Lee in the chair", "enter", "n")  # Enter by habit is no answer
        await answer(pilot, "> Sam Lee", "enter")
        await answer(pilot, "Is Sam Lee in the chair", "y")
        await see(pilot, "Sudden loss of sight")
    assert records.visits.of(cut_off.person_id) == [cut_off]


async def test_a_clock_that_went_back_needs_the_date_and_yesterdays_queue_is_offered(records):
    tomorrow = date.today() + timedelta(1)
    day_checks.confirm_date(records, tomorrow)
    async with opened() as pilot:
        await enter(pilot, "clock has gone back", str(tomorrow))
        await answer(pilot, "today's date?", "y")
        await answer(pilot, "Not checked yet", "s")
        await answer(pilot, "Not screened last time: 2", "y")
        await answer(pilot, "Call the next person", "enter")
        await answer(pilot, "May we do the check?", "a", "enter")
        await see(pilot, "Sudden loss of sight")
    assert len(records.visits.on(tomorrow)) == 1


async def test_it_locks_when_idle_but_not_in_a_test_and_another_operator_takes_over(records):
    records.operators.add("Li Wei", "quite another phrase")
    async with opened(day=DaySettings(idle_lock_minutes=60)) as pilot:
        app = pilot.app
        await start_the_day(pilot)
        app.testing, app.last_key_s = True, app.last_key_s - 3601
        watched = asyncio.Event()
        app.set_timer(2 * WATCH_INTERVAL_S, watched.set)
        await watched.wait()
        assert isinstance(app.screen, Queue)
        app.testing = False
        await reach(pilot, Lock)
        await pilot.press("escape", "f1", "escape")
        await enter(pilot, "Type your passphrase", "a wrong guess")
        await see(pilot, "not right")
        assert "Amina" not in screen_text(app) and "Grace" not in screen_text(app)
        await enter(pilot, "not right", "quite another phrase")
        await answer(pilot, "Amina", "a")
    assert (records.audit.entries()[0].operator, records.audit.entries()[0].action) == (
        "Li Wei",
        "marked absent",
    )


async def test_the_recovery_key_leads_to_a_new_passphrase(records, home):
    async with opened(RECOVERY_KEY) as pilot:
        await answer(pilot, "Who needs a new passphrase?", "enter")
        await enter(pilot, "choose a passphrase", "one that I recall")
        await enter(pilot, "once more", "one that I recall")
        await see(pilot, "today's date?")
    with unlock(home, "one that I recall") as store:
        assert store.operator == "Grace"


async def test_finding_merging_undoing_and_erasing(records):
    twin = records.people.add(Person("Aminah Yusuf", date(2018, 5, 4)))
    (amina,) = records.people.named("Amina Yusuf")
    async with opened() as pilot:
        await start_the_day(pilot)
        await pilot.press("f")
        await answer(pilot, "name or an ID", *"yus")
        await answer(pilot, "> Amina Yusuf", "enter")
        await answer(pilot, "May be the same as: Aminah", "m")
        await answer(pilot, "> Aminah Yusuf", "enter")
        await answer(pilot, "the same person?", "y")
        await answer(pilot, "Merged with: Aminah", "u")
        assert records.people.get(twin.id) == amina
        await answer(pilot, "different person", "enter")
        await answer(pilot, "May be the same as: Aminah", "x")
        await enter(pilot, "type their ID", twin.code)
        await enter(pilot, "not this person's ID", amina.code)
        await answer(pilot, "Erased.", "enter")
        await answer(pilot, "Done: 0 of 1", "m")
        await answer(pilot, "4  Audit log", "4")
        await see(pilot, "erased on withdrawal")
    assert records.people.search("yusuf") == [twin]


async def test_an_operator_is_added_and_takes_over_at_the_lock(records):
    async with opened() as pilot:
        await start_the_day(pilot)
        await pilot.press("m")
        await answer(pilot, "5  Operators", "5")
        await answer(pilot, "Add an operator", "enter")
        await enter(pilot, "new operator's name", "Li Wei")
        await enter(pilot, "choose a passphrase", "quite another phrase")
        await enter(pilot, "once more", "quite another phrase")
        await answer(pilot, "Make a new backup", "enter")
        await answer(pilot, "Call the next person", "m")
        await answer(pilot, "6  Lock", "6")
        await enter(pilot, "Type your passphrase", "quite another phrase")
        await see(pilot, "Call the next person")
        assert screen_text(pilot.app).splitlines()[0].split()[-2:] == ["Li", "Wei"]
