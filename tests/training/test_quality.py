"""Tracking that passes a battery's gates, and is still worse than anything that its model learned from."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest

from device.simulated.direct import DirectTracker
from kiosk.engine import registry, simulation
from kiosk.engine.battery import Kind
from kiosk.engine.grading import grade
from kiosk.engine.training import train, validate
from kiosk.engine.triage import after_second_try
from kiosk.reports.model.pages import model_report
from scoring.model.entitlement import harms
from scoring.quality import TOO_MUCH_LOST, TOO_NOISY
from store.types.recording import Eye
from store.types.result import Verdict
from tests.kiosk.shipped import PASS, shipped, sure
from tests.training.cohorts import DAY, QUICK, clinical, drifting, enrolled

each_battery = pytest.mark.parametrize("key", registry.batteries())


@cache
def sound(key):
    return simulation.simulate(registry.battery(key), Kind.TYPICAL, 1)


def result(recording, model=None):
    battery = registry.battery(recording.battery)
    return grade(
        battery, recording, model or shipped(battery.key), battery.ages_years[0] + 2, battery.prevalence
    )


def spoilt(recording, spoil, trials):
    changed = {each: replace(each, left=spoil(each.left), right=spoil(each.right)) for each in trials}
    return replace(recording, trials=tuple(changed.get(each, each) for each in recording.trials))


def shaky(track, noise_deg=0.08):
    x_deg, y_deg = np.random.default_rng(len(track.time_s)).normal(0, noise_deg, (2, len(track.time_s)))
    return replace(track, x_deg=track.x_deg + x_deg, y_deg=track.y_deg + y_deg)


def gappy(track):
    lost = np.where(track.time_s % 1.2 > 1.1, np.nan, 0)
    return replace(track, x_deg=track.x_deg + lost, y_deg=track.y_deg + lost)


def retested_twice_for(recording, model=None):
    assert result(sound(recording.battery)).grading
    first = result(recording, model)
    assert first.verdict is after_second_try(first, first).verdict is Verdict.RETEST
    return first.reason


@each_battery
@pytest.mark.parametrize("kind", [Kind.TYPICAL, Kind.AFFECTED])
def test_a_noisier_tracker_gives_a_retest_and_never_an_early_stop(monkeypatch, key, kind):
    battery = registry.battery(key)
    sound(key)
    monkeypatch.setattr(simulation, "DirectTracker", partial(DirectTracker, noise_deg=0.085))
    start = replace(simulation.blank(battery, 1), may_stop=True)
    recording = simulation.rehearse(battery, battery.simulate(kind, 1, 0), start, model=shipped(key))
    assert not (battery.measure(recording).problem or recording.stopped_early)
    assert retested_twice_for(recording) == TOO_NOISY


@each_battery
def test_noise_in_a_third_of_the_trials_is_not_hidden_by_the_rest(key):
    assert retested_twice_for(spoilt(sound(key), shaky, sound(key).scored()[::3])) == TOO_NOISY


def test_noise_beyond_the_batterys_own_gate_is_the_equipments_fault_too():
    recording = sound("amblyopia")
    assert retested_twice_for(spoilt(recording, partial(shaky, noise_deg=0.3), recording.trials)) == TOO_NOISY


def test_an_eye_that_passed_early_does_not_carry_a_noisy_one():
    recording, model = sound("visual-field"), sure(registry.battery("visual-field"), PASS, after=3)
    trials = [each for each in recording.trials if each.viewing is Eye.LEFT or each.round < 3]
    short = replace(recording, trials=tuple(trials), may_stop=True, stopped_early=True)
    assert result(short, model).verdict is Verdict.PASS
    assert retested_twice_for(
        spoilt(short, shaky, [each for each in trials if each.viewing is Eye.LEFT]), model
    )


@each_battery
def test_data_loss_inside_the_gate_gives_a_retest(key):
    recording = spoilt(sound(key), gappy, sound(key).trials)
    assert not registry.battery(key).measure(recording).problem
    assert retested_twice_for(recording) == TOO_MUCH_LOST


@each_battery
def test_a_first_calibration_that_barely_passed_gives_a_retest(key):
    first, *later = sound(key).calibrations
    barely = replace(first, eyes=tuple(replace(eye, error_deg=0.79) for eye in first.eyes))
    assert "calibration" in str(retested_twice_for(replace(sound(key), calibrations=(barely, *later))))


@pytest.mark.parametrize(
    ("noise_deg", "verdict"), [(0.015, Verdict.UNGRADED), (0.06, Verdict.PASS), (0.1, Verdict.RETEST)]
)
def test_a_hospitals_model_keeps_to_the_noise_of_its_own_headsets(noise_deg, verdict):
    model = clinical().approved("Dr A", harms(clinical().manifest, 0.014), DAY)
    assert grade(QUICK, drifting(500, -1, noise_deg), model, 7, 0.014).verdict is verdict


def test_neither_one_group_nor_a_stray_pair_widens_the_range_and_reports_count_them():
    people, noisy = (enrolled(80, offset_deg=(0, 3), noise_deg=(each, each)) for each in (0.05, 0.14))
    for number in (0, 1, 3, 5, 7, 9):
        people.people[number] = noisy.people[number]
    trained = train(QUICK, people)
    assert trained.model.manifest.scope.precision_deg == pytest.approx(
        clinical().manifest.scope.precision_deg, rel=0.05
    )
    assert "5 with the condition and 1 without" in model_report(trained, 0.014, quick=True)
    validation = validate(QUICK, trained.model, people)
    assert (len(validation.people), len(validation.intake.too_poor)) == (74, 6)
