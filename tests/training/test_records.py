import json
import re
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from device.simulated.direct import DirectTracker
from kiosk.engine import cohort, models, simulation
from kiosk.engine.battery import Kind
from kiosk.engine.grading import grade
from kiosk.engine.rescoring import rescore
from kiosk.engine.training import train, validate
from kiosk.reports.model.pages import model_report, validation_report
from scoring.model import file
from scoring.model.entitlement import harms, shortfalls
from scoring.training.metrics import performance
from store.keyring import new_recovery_key
from store.store import open_practice, set_up
from store.types.messages import UserError, say
from store.types.recording import Eye
from store.types.result import Verdict
from tests.training.cohorts import AMBLYOPIA, DAY, QUICK, SMALL_FOREST, clinical, drifting, screened

PASSPHRASE = "seven green herons wade"
LATER = DAY + timedelta(days=30)


@pytest.fixture
def store(home):
    with set_up(home, "Operator", PASSPHRASE, new_recovery_key()) as opened:
        yield opened


def fill(store, seeds, offset_deg=3, **options):
    with store.atomic():
        return [
            screened(store, drifting(seed, offset_deg * (seed % 2)), seed % 2 == 1, **options)
            for seed in seeds
        ]


def test_only_examined_people_who_consented_are_enrolled_and_merged_records_are_one_person(store):
    first, visit, _ = screened(store, drifting(0), True, chance=0.05)
    store.visits.set_chance(visit.id, QUICK.key, 0.1)
    duplicate, _, _ = screened(store, drifting(1), None, day=LATER)
    store.people.merge(duplicate.id, first.id)
    screened(store, drifting(2), True, training=False)
    screened(store, drifting(3), None)
    screened(store, replace(drifting(4), protocol_version=99), False)

    enrolment = cohort.stored(QUICK, store)
    (visits,) = enrolment.people
    assert [each.load().seed for each in visits] == [0, 1]
    assert visits[0].participant.weight == pytest.approx(200)
    assert enrolment.left_out == {cohort.NO_CONSENT: 1, cohort.NOT_EXAMINED: 1, cohort.OUTSIDE_PROTOCOL: 1}


def test_training_without_anybody_who_consented_says_so(store):
    fill(store, range(12), training=False)
    with pytest.raises(UserError, match="consented to training"):
        train(QUICK, cohort.stored(QUICK, store))


def test_a_model_and_its_report_name_nobody_and_account_for_everybody(store):
    people = fill(store, range(24), site="<b>North", measures={"left_acuity_logmar": 0.1})
    screened(store, drifting(99), None)

    def measure(recording):
        return replace(QUICK.measure(recording), problem=say("Lost.") if recording.seed == 1 else None)

    trained = train(replace(QUICK, measure=measure), cohort.stored(QUICK, store))
    page, header = (
        model_report(trained, 0.014, quick=True),
        file.to_bytes(trained.model).split(b"\n")[1].decode(),
    )
    for person, visit, session in people:
        assert not any(
            word in page + header for word in (person.name, person.id, person.code, visit.id, session.id)
        )
    assert "North" not in header and "<b>" not in page
    assert not re.search(r"""(src|href)=["'](?!#|data:)""", page)
    cells = re.sub(r"</td><td>", " | ", page)
    for line in (
        "Wore the headset | 25",
        "Analysed | 23",
        "Untestable rate, cases | 1 of 12",
        "11 confirmed cases",
    ):
        assert line in cells


def test_validation_judges_only_new_people_and_refits_nothing(store):
    known = fill(store, range(20))
    model = train(QUICK, cohort.stored(QUICK, store)).model
    screened(store, drifting(50), None, day=LATER, person=known[0][0])
    with pytest.raises(UserError, match="since it was trained"):
        validate(QUICK, model, cohort.stored(QUICK, store, after=model.manifest.last_day))

    fill(store, range(100, 120), offset_deg=-3, day=LATER)
    validation = validate(QUICK, model, cohort.stored(QUICK, store, after=model.manifest.last_day))
    found = performance(validation.held_out)
    assert (found.cases, found.controls) == (10, 10) and found.sensitivity.value < 0.2
    assert "When it was trained" in validation_report(QUICK, validation, 0.014)


def test_rescoring_adds_results_once_and_keeps_the_earlier_ones(store):
    model = clinical().approved("Dr A", harms(clinical().manifest, 0.014), DAY)
    recordings = [drifting(200, -1), drifting(201, 4), drifting(202, 4, rate_hz=60)]
    visits = []
    for recording in recordings:
        _, visit, session = screened(store, recording, None)
        store.results.add(visit.id, grade(QUICK, recording, None, visit.age_years, 0.014), session.id)
        visits.append(visit)

    done = rescore(store, QUICK, model, 0.014)
    assert (done.sessions, done.graded, done.newly_referred, done.no_longer_referred) == (3, 2, 1, 0)
    assert rescore(store, QUICK, model, 0.014).graded == 0
    assert [[each.result.verdict for each in store.results.history(visit.id)] for visit in visits] == [
        [Verdict.UNGRADED, Verdict.PASS],
        [Verdict.UNGRADED, Verdict.REFER],
        [Verdict.UNGRADED],
    ]


def test_approval_at_the_command_line_shows_the_errors_and_waits_for_a_yes(kiosk, store, tmp_path):
    path = tmp_path / "new.model"
    models.save(clinical(), path)
    approve = partial(kiosk, "models", "approve", path, "--clinician", "Dr A")
    assert approve(input=f"{PASSPHRASE}\nn\n").returncode
    assert "No clinician has approved" in kiosk("models", "install", path).stderr

    assert "missed cases" in approve(input=f"{PASSPHRASE}\ny\n").stdout
    assert clinical().id in kiosk("models", "install", path).stdout
    assert models.model_for(AMBLYOPIA, simulated=False).approval.clinician == "Dr A"


@pytest.mark.drill
def test_simulated_children_go_from_the_records_to_a_model_that_grades_them(kiosk, home, tmp_path):
    with open_practice(home) as store, store.atomic():
        for seed in range(12):
            kind = (Kind.TYPICAL, Kind.AFFECTED)[seed % 2]
            eye = AMBLYOPIA.simulate(kind, seed, 0).diagnosis.eye
            screened(store, simulation.simulate(AMBLYOPIA, kind, seed), eye is not None, eye=eye)
        battery = replace(AMBLYOPIA, recipe=replace(SMALL_FOREST, trees=10))
        page = model_report(train(battery, cohort.stored(battery, store)), 0.014)
    for part in ("Fellow eye", "1.25°, 120 ms, low-pass", "grating + pursuit", "pursuit: excluded trials"):
        assert part in page
    assert "Nothing on this page is clinical accuracy" in page

    trained = json.loads(kiosk("train", "--practice", "--quick", "--out", tmp_path, "--json").stdout)
    assert trained["evidence"] == "simulated" and "simulated people" in trained["shortfalls"][0]
    assert "simulated people" in kiosk("models", "install", trained["model"]).stderr
    kiosk("models", "install", trained["model"], "--practice", check=True)
    rescored = json.loads(kiosk("rescore", "--practice", "--json").stdout)
    assert rescored["model"] in trained["model"] and rescored["graded"] == 12


@pytest.mark.drill
def test_healthy_children_at_a_site_with_a_noisier_headset_make_no_approvable_cases(monkeypatch):
    def record(seed, noise_deg):
        monkeypatch.setattr(simulation, "DirectTracker", partial(DirectTracker, noise_deg=noise_deg))
        return replace(simulation.simulate(AMBLYOPIA, Kind.TYPICAL, seed), simulated=False)

    people = []
    for seed in range(64):
        case = seed % 2 == 1
        participant = cohort.Participant(case, eye=Eye.LEFT, age_years=8, site="clinic" if case else "school")
        people.append((cohort.Sitting(participant, partial(record, seed, 0.12 if case else 0.03)),))
    model = train(replace(AMBLYOPIA, recipe=SMALL_FOREST), cohort.Enrolment(people)).model

    assert model.manifest.held_out.auc.value > 0.9
    assert any("not clearly above" in str(each) for each in shortfalls(model.manifest))
    with pytest.raises(UserError):
        model.approved("Dr A", harms(model.manifest, 0.014), DAY)
