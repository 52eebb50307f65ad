"""Lists, the sample of passes, diagnoses by spreadsheet, and models that arrive."""

import shutil
from dataclasses import replace
from datetime import date, timedelta

import openpyxl
import pytest

from kiosk.engine import exchange, models, registry
from kiosk.engine.hospital import lists, referrals, sample, sheet
from kiosk.engine.hospital.diagnoses import Findings, enter
from kiosk.engine.hospital.models import grade_waiting, readiness, release
from kiosk.engine.hospital.referrals import Urgency
from kiosk.engine.simulation import simulate
from kiosk.settings import Settings
from scoring.jobs import quietly
from scoring.model import file
from store.cases import Case, screened
from store.dates import AmbiguousDates
from store.records import Examined
from store.sync import releases
from store.types.messages import UserError
from store.types.recording import Eye
from store.types.result import ACUITY, RED_FLAGS, Verdict
from tests.store import making
from tests.sync.computers import TODAY, programme, result

REFER, PASS = [result(ACUITY, Verdict.REFER)], [result(ACUITY, Verdict.PASS)]
LONG_AGO = TODAY - timedelta(31)


@pytest.fixture
def sites(tmp_path):
    return programme(tmp_path, 1)


def round_trip(hospital, van):
    van.sync(), hospital.sync(), van.sync()


def waiting(hospital):
    return [
        (urgency, call.case.person.name) for urgency, call in referrals.worklist(hospital.store, TODAY, 30)
    ]


def to_follow(van):
    return [(cells[0], cells[2]) for _case, cells in lists.follow_up_list(van.store, TODAY, 30)]


def test_the_worklist_is_by_urgency_and_the_laptop_lists_only_the_overdue(sites):
    hospital, van = sites
    van.screen("Recent", REFER, day=TODAY - timedelta(30))
    van.screen("Old", REFER, day=LONG_AGO, contact=False)
    van.screen("Red eye", [result(RED_FLAGS, Verdict.URGENT)], day=TODAY - timedelta(2))
    van.screen("Passed", PASS, day=LONG_AGO)
    van.screen("Ungraded", [result("amblyopia", Verdict.UNGRADED)], day=LONG_AGO)
    round_trip(*sites)
    assert waiting(hospital) == [
        (Urgency.TODAY, "Red eye"),
        (Urgency.OVERDUE, "Old"),
        (Urgency.WAITING, "Recent"),
    ]
    assert to_follow(van) == [("Urgent, not seen", "Red eye"), ("Did not attend", "Old")]
    assert lists.follow_up_list(van.store, TODAY, 30)[1][1][-1] == "No consent to contact"


def test_only_the_right_examination_after_the_visit_answers_a_referral(sites):
    hospital, van = sites
    child = van.screen("Child", REFER, day=LONG_AGO)
    van.store.results.add(van.store.visits.begin(child.id, TODAY).id, PASS[0])
    round_trip(*sites)
    hospital.diagnose(child, battery="attention")
    hospital.diagnose(child, day=LONG_AGO - timedelta(1))
    assert waiting(hospital) == [(Urgency.OVERDUE, "Child")]
    hospital.diagnose(child, positive=False, battery=ACUITY)
    round_trip(*sites)
    assert waiting(hospital) == to_follow(van) == []


def test_a_confidential_result_is_on_no_list_of_a_laptop(sites):
    hospital, van = sites
    attention, concern = (
        replace(making.recording(), battery="attention"),
        [result("attention", Verdict.REFER)],
    )
    seen = van.screen("Seen", concern, attention, LONG_AGO)
    van.screen("Not seen", concern, attention, LONG_AGO)
    van.screen("Sampled", PASS, attention, LONG_AGO)
    round_trip(*sites)
    hospital.diagnose(seen, battery="attention")
    sample.draw(hospital.store, "attention", 100)
    round_trip(*sites)
    assert [name for _urgency, name in waiting(hospital)] == ["Not seen", "Sampled"]
    assert van.store.diagnoses.all() and to_follow(van) == lists.outcome_list(van.store) == []


def test_each_pass_is_drawn_once_and_its_chance_is_recorded(sites, monkeypatch):
    hospital, van = sites
    passes = [van.screen(f"Pass {number}", PASS) for number in range(4)]
    referred = van.screen("Referred", REFER)
    van.screen("No contact", PASS, contact=False)
    van.screen("No training", PASS, training=False)
    own = hospital.screen("Own patient", PASS)
    round_trip(*sites)
    monkeypatch.setattr(sample, "random", iter([0.1, 0.24, 0.26, 0.9]).__next__)
    draws = sample.draw(hospital.store, "amblyopia", 25)
    assert {each.person_id for each in draws} == {each.id for each in passes}
    assert [each.chosen for each in draws] == [True, True, False, False]
    assert sample.draw(hospital.store, "amblyopia", 100) == []

    def entered(person_id):
        case = Case(hospital.store, hospital.store.people.get(person_id))
        diagnosis = enter(case, Findings("amblyopia", False, TODAY, "Examiner"))
        return diagnosis.why, diagnosis.chance, diagnosis.blinded

    assert entered(draws[0].person_id) == (Examined.SAMPLED, 0.25, True)
    assert entered(draws[3].person_id) == (Examined.OTHER, 1, True)
    assert entered(referred.id) == (Examined.REFERRED, 1, True)
    assert entered(own.id) == (Examined.PATIENT, 1, False)
    round_trip(*sites)
    assert [why for why, _name in to_follow(van)] == ["Invited"]


@pytest.mark.parametrize("percent", [0, 0.05, 101, float("nan")])
def test_a_share_that_is_no_percentage_is_refused(sites, percent):
    with pytest.raises(UserError, match="from 1 to 100"):
        sample.draw(sites[0].store, "amblyopia", percent)


def test_readiness_counts_usable_consenting_people(sites):
    hospital = sites[0]
    good, poor = ([result("amblyopia", verdict)] for verdict in (Verdict.UNGRADED, Verdict.RETEST))
    for results, training, positive in [
        (good, True, True),
        (good, True, False),
        (good, True, False),
        (poor, True, True),
        (good, False, True),
    ]:
        hospital.diagnose(hospital.screen(results=results, training=training), positive)
    hospital.screen(results=good)
    state = readiness(hospital.store)[0]
    assert (state.cases, state.controls, state.unexamined, state.lacking) == (1, 2, 1, (29, 28))


@pytest.fixture
def two(sites):
    hospital, van = sites
    people = [van.screen(name, REFER, day=date(2025, 3, 1)) for name in ("Amina Yusuf", "=Ben Okoro")]
    round_trip(*sites)
    return hospital.store, *people


def read(store, tmp_path, text):
    (path := tmp_path / "diagnoses.csv").write_text(text, encoding="utf-8")
    return sheet.read_sheet(store, path, TODAY)


def test_a_sheet_is_read_as_saved_and_entering_it_twice_changes_nothing(two, tmp_path):
    store, amina, ben = two
    text = (
        "Eye clinic, March\r\n\r\n"
        "ID;Name;Condition;Found;Date;Eye;Type;Left acuity logMAR;Stereoacuity arcsec\r\n"
        f"{amina.code.lower()};YUSUF Amina;Amblyopia;YES;25/03/2025;OS;mixed;0,7;400\r\n;;;;;;;;\r\n"
        f"{ben.code};;Another eye condition;no;04/03/2025;;;;\r\n{ben.code};;amblyopia;;;;;;\r\n"
    )
    measures = {"left_acuity_logmar": 0.7, "stereoacuity_arcsec": 400}
    assert [findings for _case, findings in read(store, tmp_path, text).rows] == [
        Findings("amblyopia", True, date(2025, 3, 25), "", Eye.LEFT, "mixed", measures),
        Findings(ACUITY, False, date(2025, 3, 4), ""),
    ]
    assert [sheet.enter_sheet(store, read(store, tmp_path, text)) for _again in range(2)] == [2, 0]
    assert sheet.enter_sheet(store, read(store, tmp_path, text.replace("0,7", "0,8"))) == 1
    assert len(store.diagnoses.all()) == 2


def test_the_blank_sheet_comes_back_from_excel(two, tmp_path):
    store, _amina, ben = two
    sheet.write_blank(tmp_path / "blank.csv", screened(store))
    header, *rows = (line.split(",") for line in (tmp_path / "blank.csv").read_text("utf-8-sig").splitlines())
    (row,) = (row for row in rows if row[:3] == [ben.code, "'=Ben Okoro", "amblyopia"])
    row[3:5] = True, date(2025, 4, 3)
    book = openpyxl.Workbook()
    for each in (header, *rows):
        book.active.append(each)
    book.save(tmp_path / "filled.xlsx")
    filled = sheet.read_sheet(store, tmp_path / "filled.xlsx", TODAY)
    assert [(case.person, found.positive, found.day) for case, found in filled.rows] == [
        (ben, True, date(2025, 4, 3))
    ]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("ZZZ-ZZZ-ZZZ,,amblyopia,yes,2025-03-25,,,", "Nobody here has the ID"),
        ("{ben},Amina Yusuf,amblyopia,yes,2025-03-25,,,", "another name"),
        ("{ben},,squint,yes,2025-03-25,,,", "Under condition"),
        ("{ben},,amblyopia,yes?,2025-03-25,,,", "Under found, write one of no, yes"),
        ("{ben},,amblyopia,-1,2025-03-25,,,", "Under found"),
        ("{ben},,amblyopia,,2025-03-25,left,mixed,", "Under found"),
        ("{ben},,amblyopia,yes,,,,", "date of the examination"),
        ("{ben},,amblyopia,yes,2999-03-25,,,", "date of the examination"),
        ("{ben},,amblyopia,no,2025-03-25,left,,", "was not found"),
        ("{ben},,visual-field,yes,2025-03-25,left,cataract,", "glaucoma, neuro-ophthalmic"),
        ("{ben},,amblyopia,yes,2025-03-25,,,20", "from -0.5 to 3"),
        ("{ben},,amblyopia,yes,2025-03-25,,,6/12", "not a number"),
        ("{amina},,amblyopia,no,2025-03-25,,,", "earlier line says otherwise"),
    ],
)
def test_a_wrong_line_is_named(two, tmp_path, cells, cause):
    store, amina, ben = two
    text = (
        "id,name,condition,found,date,eye,type,left_acuity_logmar\n{amina},,amblyopia,yes,2025-03-25,,,\n"
        + cells
    )
    with pytest.raises(UserError, match=f"Line 3 of diagnoses.csv.*{cause}"):
        read(store, tmp_path, text.format(amina=amina.code, ben=ben.code))


def test_an_ambiguous_date_is_not_guessed(two, tmp_path):
    store, amina, _ben = two
    with pytest.raises(AmbiguousDates):
        read(store, tmp_path, f"id,condition,found,date\n{amina.code},amblyopia,yes,04/03/2025")


def test_a_real_programme_neither_sends_nor_installs_a_simulated_model(sites):
    hospital, van = sites
    battery = registry.battery("amblyopia")
    with pytest.raises(UserError, match="simulated people"):
        release(hospital.store, models.model_for(battery, simulated=True))
    releases.publish(hospital.site, "a", battery.key, models.shipped_path(battery).read_bytes())
    releases.publish(hospital.site, "b", "attention", b"not a model")
    hospital.sync()
    with van.at_the_keyboard():
        notes = exchange.sync(van.store, Settings(sync=van.drop), "", quietly).notes()
        assert models.model_for(battery, simulated=False) is None
    assert "simulated people" in notes[0] and "not a model" in notes[1]


def test_a_lost_model_file_is_put_back_but_a_rolled_back_one_is_not(tmp_path):
    hospital, van = programme(tmp_path, 1, practice=True)
    battery = registry.battery("visual-field")
    model = replace(models.model_for(battery, simulated=True), threshold=0.4321)

    def installed_by_a_sync():
        return exchange.sync(van.store, Settings(sync=van.drop), "", quietly).arrivals.installed

    def send():
        releases.publish(hospital.site, model.id, battery.key, file.to_bytes(model))
        hospital.sync()

    send()
    with van.at_the_keyboard():
        assert [installed_by_a_sync(), installed_by_a_sync()] == [[battery.key], []]
        shutil.rmtree(van.home / "models")
        assert installed_by_a_sync() == [battery.key]
        models.roll_back(battery, simulated=True)
        send()
        assert installed_by_a_sync() == [] and models.installed(battery, simulated=True)[0].rolled_back


def test_a_waiting_session_that_a_new_model_cannot_judge_goes_on_waiting(tmp_path):
    _hospital, van = programme(tmp_path, 1, practice=True)
    battery, born = registry.battery("visual-field"), TODAY - timedelta(60 * 365)
    model = models.model_for(battery, simulated=True)
    scope = replace(model.manifest.scope, precision_deg=(0.0, 0.001))
    fussy = replace(model, manifest=replace(model.manifest, scope=scope))
    ungraded = [result(battery.key, Verdict.UNGRADED)]
    van.screen("Ben", ungraded, simulate(battery, "affected", 1), born=born)
    assert grade_waiting(van.store, battery, fussy, 0.035, TODAY, quietly) == []
    (graded,) = grade_waiting(van.store, battery, model, 0.035, TODAY, quietly)
    assert graded.grading.model_id == model.id
