"""The hospital's and the laptop's screens, driven by keys at 80x24."""

import webbrowser
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from kiosk.engine import models, registry
from kiosk.engine.hospital import referrals, rehearsal
from kiosk.engine.simulation import simulate
from kiosk.settings import Settings
from kiosk.tui.app import KioskApp
from kiosk.tui.hospital import field
from kiosk.tui.hospital.person import PersonPage, Results
from kiosk.tui.hospital.start import run_hospital
from kiosk.tui.hospital.training import Review
from kiosk.tui.page import Help
from kiosk.tui.welcome import Welcome
from store.cases import Case
from store.keyring import Keyring
from store.records import Examined
from store.sync.keys import Keys, Role
from store.sync.settings import SyncSettings
from store.sync.site import KEYS_NOTE
from store.types.recording import Eye
from store.types.result import ACUITY, RED_FLAGS, Verdict
from tests.store.making import PASSPHRASE
from tests.sync.computers import TODAY, Computer, programme, result
from tests.tui.driving import reach, screen_text, see

REFERRED = [result(ACUITY, Verdict.REFER)]


@asynccontextmanager
async def sitting_at(computer, flow, drop=None):
    with computer.at_the_keyboard():
        async with KioskApp(Settings(sync=drop or computer.drop)).run_test(size=(80, 24)) as pilot:
            pilot.app.flow(lambda: flow(pilot.app, computer.store))
            yield pilot


async def answer(pilot, text, *keys):
    """Wait for the text, see that the page has help, and press the keys."""
    await see(pilot, text)
    assert len(pilot.app.screen.help()) > 30
    await pilot.press(*keys)


async def enter(pilot, text, typed):
    await answer(pilot, text)
    pilot.app.screen.query_one("Input").value = str(typed)
    await pilot.press("enter")


@pytest.fixture(autouse=True)
def browsed(monkeypatch):
    monkeypatch.setattr(webbrowser, "open", (opened := []).append)
    return opened


async def test_setting_up_and_enrolling_from_both_ends(tmp_path):
    (stick := tmp_path / "stick").mkdir()
    hospital, van = (Computer(tmp_path / name, SyncSettings(str(stick))) for name in ("hospital", "van"))
    van.screen()
    async with sitting_at(hospital, run_hospital) as pilot:
        await answer(pilot, "Is this the hospital's computer?", "enter")
        await enter(pilot, "Type a name for this computer", "[red]Clinic")
        await enter(pilot, "folder for the backup", tmp_path)
        await enter(pilot, "Choose a passphrase", PASSPHRASE)
        await enter(pilot, "once more", PASSPHRASE)
        await answer(pilot, "Put that stick away", "enter")
        await answer(pilot, hospital.card.fingerprint.replace(" ", "   "), "enter")
        await answer(pilot, "Take in sessions", "enter")
        await answer(pilot, "Sync is done", "enter")
        await see(pilot, "[red]Clinic")
    assert len(list(tmp_path.glob("fieldgaze-keys-*.age"))) == 1

    async with sitting_at(van, field.sync, SyncSettings()) as pilot:
        await enter(pilot, "Plug in a USB stick", stick)
        await answer(pilot, "Type a name for this computer", *"Van", "enter")
        await answer(pilot, "24 digits of the hospital's", *"1234", "enter")
        await enter(pilot, "Nothing in the drop matches", hospital.card.fingerprint)
        await answer(pilot, "Read these digits to the hospital", "enter")
        await answer(pilot, "Sync again once the other side has", "enter")

    async with sitting_at(hospital, run_hospital) as pilot:
        await answer(pilot, "Take in sessions", "1")
        await answer(pilot, "Van is waiting to be enrolled", "enter")
        await answer(pilot, "Take in sessions", "9")
        await answer(pilot, "To add a laptop", "enter")
        await enter(pilot, "24 digits of the laptop's", van.card.fingerprint)
        await answer(pilot, "Nothing received yet", "escape")
        await answer(pilot, "Take in sessions", "1")
        await answer(pilot, "Sync is done", "enter")
        await answer(pilot, "Take in sessions", "9")
        await answer(pilot, "Last received", "r")
        await answer(pilot, "Revoke Van?", "y")
        await see(pilot, "Revoked")
    assert hospital.records() == van.records()

    async with sitting_at(van, field.sync, SyncSettings()) as pilot:  # the stick is remembered: no key at all
        await answer(pilot, "Nothing is waiting to be sent", "f1")
        await reach(pilot, Help)


async def test_a_laptop_asks_for_the_new_fingerprint_of_replaced_keys(tmp_path):
    hospital, van = programme(tmp_path, 1)
    van.screen()
    hospital.store.db.set_note(KEYS_NOTE, Keys.generate(hospital.store.id, Role.HOSPITAL, "Clinic", False))
    hospital.sync()
    async with sitting_at(van, field.sync) as pilot:
        await answer(pilot, "Clinic has new keys", "enter")
        await enter(pilot, "24 digits of the hospital's", hospital.card.fingerprint)
        await see(pilot, "Sync is done")
    assert hospital.sync().received.sessions == 1


async def test_a_diagnosis_is_entered_blind_and_its_outcome_reaches_the_laptop(tmp_path):
    hospital, van = programme(tmp_path, 1)
    battery = registry.battery("amblyopia")
    recording = replace(simulate(battery, "affected", 1), simulated=False)
    results = [*REFERRED, result("amblyopia", Verdict.UNGRADED)]
    child = van.screen("[b]Amina", results, recording, day=TODAY - timedelta(40))
    van.screen("Red Eye", [result(RED_FLAGS, Verdict.URGENT)])
    van.screen("Has Passed")
    van.sync(), hospital.sync()
    async with sitting_at(van, field.follow_up) as pilot:
        await answer(pilot, "Did not attend", "enter")
        await answer(pilot, "0700 123456, Halima Guardian")

    async with sitting_at(hospital, run_hospital) as pilot:
        await answer(pilot, "Take in sessions", "5")
        await answer(pilot, "People to draw from: 1", "enter")
        await enter(pilot, "share to draw", "100%")
        await answer(pilot, "Drawn: 1 of 1", "enter")
        await answer(pilot, "Take in sessions", "2")
        await see(pilot, "Has Passed")
        shown = screen_text(pilot.app)
        assert shown.index("Red Eye") < shown.index("[b]Amina") < shown.index("Has Passed")
        await answer(pilot, "Overdue", "down", "enter")
        await see(pilot, "The screening results are hidden")
        assert "refer" not in (shown + screen_text(pilot.app)).lower()
        await answer(pilot, "Examine the person", "enter")
        await answer(pilot, "For which condition?", "enter")
        await answer(pilot, "examination of [b]Amina", "enter")
        await answer(
            pilot, "Say whether", "right", "down", "right", "down", *"mixed", *["down"] * 3, "6", "enter"
        )
        await answer(pilot, "must be from -0.5 to 3", "backspace", *"0,5", "enter")
        await answer(pilot, "Examined after a referral", "r")
        await answer(pilot, "Not graded", "down", "enter")
        await answer(pilot, "Details 1/", "right", "escape")
        await answer(pilot, "Not graded", "escape")
        await answer(pilot, "The diagnosis is saved", "escape")
        await answer(pilot, "Has Passed")
    saved = hospital.store.diagnoses.of(child.id)["amblyopia"]
    assert (saved.positive, saved.eye, saved.type, saved.why) == (True, Eye.RIGHT, "mixed", Examined.REFERRED)
    assert saved.blinded and saved.measures == {"right_acuity_logmar": 0.5}

    hospital.sync()
    async with sitting_at(van, field.follow_up) as pilot:
        await answer(pilot, "Did not attend", "s")
        await answer(pilot, "Sync is done", "enter")
        await see(pilot, "Invited")
        assert "Amina" not in screen_text(pilot.app)
        await answer(pilot, "Invited", "o")
        await answer(pilot, "Amblyopia: found, Right eye")


async def test_looking_first_is_recorded_against_the_diagnosis(tmp_path):
    hospital, van = programme(tmp_path, 1)
    child = van.screen(results=REFERRED)
    van.sync(), hospital.sync()
    async with sitting_at(hospital, run_hospital) as pilot:
        await answer(pilot, "Take in sessions", "3")
        await answer(pilot, "Type a name or an ID", *"ami")
        await answer(pilot, "Amina Yusuf", "enter")
        await answer(pilot, "Examine the person", "r")
        await answer(pilot, "before the diagnosis?", "y")
        await answer(pilot, "Refer", "escape")
        await answer(pilot, "Examine the person", "enter")
        await answer(pilot, "For which condition?", "enter")
        await answer(pilot, "examination of Amina", "left", "enter")
        await see(pilot, "Amblyopia: not found")
    assert not hospital.store.diagnoses.of(child.id)["amblyopia"].blinded


async def test_a_diagnosis_of_the_wrong_child_is_taken_back_and_a_person_erased(tmp_path):
    hospital, van = programme(tmp_path, 1)
    child = van.screen(results=REFERRED, day=TODAY - timedelta(40))
    van.sync(), hospital.sync()
    hospital.diagnose(child, positive=False)
    hospital.sync(), van.sync()
    assert referrals.follow_ups(van.store, TODAY, 30) == []
    async with sitting_at(hospital, lambda app, store: app.ask(PersonPage(Case(store, child)))) as pilot:
        await answer(pilot, "Amblyopia: not found", "u")
        await answer(pilot, "For which condition?", "enter")
        await answer(pilot, "by mistake?", "y")
        await see(pilot, "Examine the person")
        hospital.sync(), van.sync()
        assert len(referrals.worklist(hospital.store, TODAY, 30)) == 1
        assert len(referrals.follow_ups(van.store, TODAY, 30)) == 1 and referrals.outcomes(van.store) == []
        await pilot.press("e")
        await see(pilot, "Consent to the check")
        assert "Refer" not in screen_text(pilot.app)
        await pilot.press("x")
        await enter(pilot, "type their ID", child.code)
        await answer(pilot, "Erased.", "enter")
        await reach(pilot, Welcome)
    hospital.sync(), van.sync()
    assert hospital.names() == van.names() == []


async def test_the_hospital_is_reminded_to_back_up(tmp_path, monkeypatch):
    hospital, van = programme(tmp_path, 1)
    Keyring().write(hospital.store.folder)
    monkeypatch.setattr("kiosk.tui.day.sticks.sticks", lambda: [tmp_path / "stick"])
    van.screen(), van.sync(), hospital.sync()
    async with sitting_at(hospital, run_hospital) as pilot:
        await answer(pilot, "changed since the last backup", "b")
        await answer(pilot, "made and checked", "enter")
        await see(pilot, "Take in sessions")
        assert "last backup" not in screen_text(pilot.app)
        await pilot.press("m")
        await answer(pilot, "Audit log", "enter")
        await see(pilot, "made a backup")


async def test_a_blank_sheet_is_filled_in_and_reports_are_saved(tmp_path, browsed):
    hospital, van = programme(tmp_path, 1)
    child = van.screen(results=REFERRED, day=TODAY.replace(year=2025, month=1, day=2))
    van.sync(), hospital.sync()
    async with sitting_at(hospital, run_hospital) as pilot:
        await answer(pilot, "Take in sessions", "2")
        await answer(pilot, "Amina Yusuf", "b")
        await enter(pilot, "Type the folder", tmp_path)
        await answer(pilot, "Saved as", "enter")
        await answer(pilot, "Amina Yusuf", "escape")
        (sheet,) = tmp_path.glob("diagnoses-*.csv")
        sheet.write_bytes(sheet.read_bytes().replace(b"amblyopia,,", b"amblyopia,No,03/02/2025"))
        await answer(pilot, "Take in sessions", "4")
        await enter(pilot, "Type where the file is", sheet)
        await answer(pilot, "Which day does it mean?", "enter")
        await answer(pilot, "Amblyopia: not found", "enter")
        await answer(pilot, "New or corrected diagnoses: 1", "enter")
        for key in "123":
            await answer(pilot, "Take in sessions", "8")
            await answer(pilot, "What would you like to save?", key)
            await enter(pilot, "Type the folder", tmp_path)
            await answer(pilot, "Saved as", "enter")
    assert hospital.store.diagnoses.of(child.id)["amblyopia"].day.isoformat() == "2025-02-03"
    assert browsed == [next(tmp_path.glob("programme-report-*.html")).as_uri()]
    assert list(tmp_path.glob("fhir-*/*.json")) and list(tmp_path.glob("research-set-*/*/sessions.csv"))


async def test_a_model_from_too_few_patients_cannot_be_approved(tmp_path, monkeypatch):
    battery = registry.battery("attention")
    quick = replace(battery, recipe=replace(battery.recipe, trees=5, repeats=1), analyses=None)
    monkeypatch.setattr("kiosk.batteries.attention.BATTERY", quick)
    monkeypatch.setattr(rehearsal, "PATIENTS", 16)
    (hospital,) = programme(tmp_path, 0, practice=True)
    async with sitting_at(hospital, run_hospital) as pilot:
        await answer(pilot, "Take in sessions", "7")
        await answer(pilot, "30 cases, 30 controls", "down", "a")
        await answer(pilot, "Simulating patients")
        await answer(pilot, "Choose one to train", "enter")
        await answer(pilot, "This model cannot be approved", "r", "a")
        await answer(pilot, "needs 30 of each")
        assert "Approve and send" not in screen_text(pilot.app)
    assert "<svg" in next(hospital.home.glob("trained/*.html")).read_text("utf-8")


async def test_a_model_is_read_approved_sent_explained_and_rolled_back(tmp_path, browsed):
    hospital, van = programme(tmp_path, 1, practice=True)
    battery, report = registry.battery("visual-field"), tmp_path / "report.html"
    ungraded, born = [result(battery.key, Verdict.UNGRADED)], TODAY - timedelta(60 * 365)
    adult = van.screen("Ben Okoro", ungraded, simulate(battery, "affected", 1), born=born)
    review = partial(Review, model=models.model_for(battery, True), report=report, prevalence=0.035)
    async with sitting_at(hospital, lambda app, store: app.ask(review(store))) as pilot:
        await answer(pilot, "Read the report first", "a", "r")
        await answer(pilot, "Approve the model only if", "a")
        await enter(pilot, "name of the clinician", "Clinician on duty")
        await answer(pilot, "goes to every laptop", "enter")
    assert browsed == [report.as_uri()]
    hospital.sync()
    async with sitting_at(van, field.follow_up) as pilot:
        await answer(pilot, "Nobody needs following up", "s")
        await answer(pilot, "Waiting sessions graded: 1. Newly referred: 1.", "enter")
        await answer(pilot, "Ben Okoro", "m")
        await answer(pilot, "Installed models", "enter")
        await answer(pilot, "Clinician on duty", "r")
        await answer(pilot, "Stop using the present model", "y")
        await answer(pilot, "Rolled back")
        assert models.model_for(battery, True).approval is None
    hospital.sync()
    async with sitting_at(hospital, lambda app, store: app.ask(Results(Case(store, adult)))) as pilot:
        await answer(pilot, "Refer", "w")
        await answer(pilot, "So the tree refers")
