"""Verdicts from whole simulated sessions, and the rules of a visit."""

from dataclasses import replace

import pytest

from device.settings import HeadsetSettings
from kiosk.engine import red_flags, registry
from kiosk.engine.battery import Kind
from kiosk.engine.grading import grade
from kiosk.engine.models import model_for
from kiosk.engine.simulation import simulate
from kiosk.engine.triage import headline
from kiosk.settings import Settings
from store.keyring import new_recovery_key
from store.store import open_practice, set_up
from store.types.recording import Eye
from store.types.result import ACUITY, Verdict
from tests.kiosk.people import begin, record

AMBLYOPIA = registry.battery("amblyopia")
WITH_HEADSET = Settings(headset=HeadsetSettings(0, 1, 2))
SHARP = {Eye.LEFT: 0.0, Eye.RIGHT: 0.0}
UNSEEN_SEED = 770_000
each_battery = pytest.mark.parametrize("battery", registry.batteries().values(), ids=lambda each: each.key)


@pytest.fixture
def practice(home):
    with open_practice(home) as store:
        yield store


@pytest.fixture
def real(home):
    with set_up(home, "Operator", "a long enough passphrase", new_recovery_key()) as store:
        yield store


def graded(battery, recording):
    return grade(battery, recording, model_for(battery, simulated=True), battery.ages_years[0] + 3, 0.02)


def verdicts(battery, kind, people):
    return [graded(battery, simulate(battery, kind, UNSEEN_SEED + seed)).verdict for seed in range(people)]


def test_typical_children_mostly_pass_and_affected_ones_are_mostly_referred_with_overlap():
    typical, affected = verdicts(AMBLYOPIA, Kind.TYPICAL, 40), verdicts(AMBLYOPIA, Kind.AFFECTED, 40)
    assert typical.count(Verdict.PASS) >= 30
    assert affected.count(Verdict.REFER) >= 30
    assert Verdict.REFER in typical or Verdict.PASS in affected


@each_battery
def test_restless_people_are_told_to_retest(battery):
    assert set(verdicts(battery, Kind.RESTLESS, 10)) == {Verdict.RETEST}


@each_battery
def test_the_shipped_model_never_grades_a_real_person_or_an_unfinished_test(battery):
    recording = simulate(battery, Kind.TYPICAL, UNSEEN_SEED)
    assert graded(battery, recording).grading

    result = graded(battery, replace(recording, simulated=False))
    assert (result.verdict, result.counts, result.grading) == (Verdict.UNGRADED, False, None)
    assert any(value is not None for value in result.measures.values())
    assert model_for(battery, simulated=False) is None

    half = replace(recording, trials=recording.trials[: len(recording.trials) // 3], stopped_early=False)
    assert graded(battery, half).verdict is Verdict.RETEST
    assert graded(battery, replace(recording, abandoned=True)).verdict is Verdict.RETEST


def test_a_result_keeps_its_model_prevalence_and_settings(practice):
    screening = begin(practice, settings=Settings(prevalence_percent={"amblyopia": 5.0}))
    record(screening, AMBLYOPIA)
    stored, model = screening.result("amblyopia"), model_for(AMBLYOPIA, simulated=True)
    assert (stored.grading.model_id, stored.grading.prevalence) == (model.id, 0.05)
    assert stored.settings["threshold"] == model.threshold
    sensitivity, specificity = stored.grading.sensitivity.value, stored.grading.specificity.value
    ppv = 0.05 * sensitivity / (0.05 * sensitivity + 0.95 * (1 - specificity))
    assert stored.grading.ppv.value == pytest.approx(ppv)


@pytest.mark.parametrize("kind", [Kind.AFFECTED, Kind.RESTLESS])
def test_a_battery_without_a_model_never_moves_the_headline(real, kind):
    screening = begin(real)
    screening.note_acuity(SHARP)
    for _try in range(2):
        assert record(screening, AMBLYOPIA, kind, simulated=False).verdict in (
            Verdict.UNGRADED,
            Verdict.RETEST,
        )
    assert headline(screening.results) is Verdict.PASS


def test_a_second_failed_try_refers_unless_the_equipment_failed(practice):
    child, other = begin(practice), begin(practice)
    assert [record(child, AMBLYOPIA, Kind.RESTLESS).verdict for _try in range(2)] == [
        Verdict.RETEST,
        Verdict.REFER,
    ]
    assert child.result("amblyopia").grading is None
    for _try in range(2):
        assert record(other, AMBLYOPIA, Kind.RESTLESS, equipment_fault=True).verdict is Verdict.RETEST


def test_the_third_person_to_fail_in_a_row_is_not_referred_for_it(practice):
    for suspect in (False, False, True):
        screening = begin(practice)
        record(screening, AMBLYOPIA, Kind.RESTLESS)
        assert screening.equipment_suspect() is suspect
    assert record(screening, AMBLYOPIA, Kind.RESTLESS).verdict is Verdict.RETEST
    record(screening, AMBLYOPIA)
    assert not screening.equipment_suspect()


def test_twice_unable_to_do_the_letter_test_refers_but_putting_it_off_does_not(real):
    screening, nothing = begin(real), {Eye.LEFT: None, Eye.RIGHT: None}
    for put_off, verdict in [(True, "retest"), (True, "retest"), (False, "retest"), (False, "refer")]:
        screening.note_acuity(nothing, put_off=put_off)
        assert screening.result(ACUITY).verdict == verdict


def test_without_a_model_the_headset_goes_to_acuity_referrals_and_a_recorded_random_share(real):
    referred = begin(real, settings=WITH_HEADSET)
    referred.note_acuity({Eye.LEFT: 0.5, Eye.RIGHT: 0.0})
    assert (referred.due(), referred.visit.headset_chance) == ([AMBLYOPIA], {"amblyopia": 1.0})

    offered = 0
    with real.atomic():
        for _child in range(300):
            screening = begin(real, settings=WITH_HEADSET)
            due = screening.due()
            assert screening.due() == due
            assert screening.visit.headset_chance == {"amblyopia": 0.1}
            offered += len(due)
    assert 5 <= offered <= 65  # five standard deviations about 30


def test_nobody_is_offered_a_headset_that_is_not_there(real):
    screening = begin(real)
    screening.note_acuity({Eye.LEFT: 0.5, Eye.RIGHT: 0.0})
    assert screening.due() == []


def test_batteries_go_by_age_and_a_confidential_one_waits_to_be_asked_for(practice):
    assert [[each.key for each in begin(practice, age).due()] for age in (3, 8, 60)] == [
        [],
        ["amblyopia"],
        ["visual-field"],
    ]
    assert "attention" in begin(practice, 8).open_tests()


def test_what_is_known_already_rules_a_battery_out_with_its_reason(practice):
    one_eyed, shaking = begin(practice, seeing=Eye.LEFT), begin(practice)
    one_eyed.note_red_flags([])
    shaking.note_red_flags([sign for sign in red_flags.TORCH_SIGNS if sign.key == "nystagmus"])
    assert "both eyes" in str(one_eyed.unsuitable(AMBLYOPIA))
    assert "shake" in str(shaking.unsuitable(AMBLYOPIA))
    assert headline(shaking.results) is Verdict.REFER


def test_a_referral_cannot_be_tested_away(practice):
    screening = begin(practice)
    screening.note_acuity({Eye.LEFT: 0.5, Eye.RIGHT: 0.0})
    assert ACUITY not in screening.open_tests()
