"""Stopping after a round: in the run loop, in grading, and in the records."""

from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from device.simulated.adults import GLAUCOMA, adult_with
from device.simulated.direct import DirectTracker
from device.simulated.field import INTACT, loss
from device.simulated.traits import Diagnosis
from device.tracker import Slip
from kiosk import demonstration
from kiosk.engine import cohort, models, registry, runner
from kiosk.engine.battery import Kind
from kiosk.engine.conductor import Conductor
from kiosk.engine.displays import Rehearsal
from kiosk.engine.grading import grade
from kiosk.engine.rescoring import rescore
from kiosk.engine.rig import Rig
from kiosk.engine.simulation import blank, rehearse
from kiosk.engine.stopping import Referee, allotted
from kiosk.engine.updates import Header, Job
from kiosk.settings import Programme, Settings
from scoring.model import file
from store.codec import decode_trial, encode_trial
from store.store import open_practice
from store.types.recording import Calibration, Eye, EyeCalibration, Trial
from store.types.result import Verdict
from tests.kiosk.people import begin
from tests.kiosk.replaying import replayed
from tests.kiosk.shipped import PASS, REFER, forked, shipped, sure
from tests.training.cohorts import screened

AMBLYOPIA, FIELD = registry.battery("amblyopia"), registry.battery("visual-field")
each_battery = pytest.mark.parametrize("battery", [AMBLYOPIA, FIELD], ids=lambda each: each.key)


@pytest.fixture
def practice(home):
    with open_practice(home) as store:
        yield store


def run(battery, model, kind=Kind.TYPICAL, seed=1, person=None, tell=lambda update: None, **header):
    start = replace(blank(battery, seed), **{"may_stop": True} | header)
    return rehearse(battery, person or battery.simulate(kind, seed, 0), start, tell, model=model)


def verdict(battery, recording, model):
    return grade(battery, recording, model, battery.ages_years[0] + 3, battery.prevalence).verdict


def played(recording, task):
    """How many trials each eye, or both together, did."""
    viewings = [trial.viewing for trial in recording.scored(task)]
    return {viewing: viewings.count(viewing) for viewing in viewings}


def left_loss():
    return adult_with(loss("hemianopic", 30), INTACT, Diagnosis(GLAUCOMA, Eye.LEFT), 2)


@each_battery
def test_the_shipped_rule_shortens_most_tests_and_keeps_their_verdicts(battery):
    model, shares = shipped(battery.key), []
    for kind, seed in [(kind, seed) for kind in (Kind.TYPICAL, Kind.AFFECTED) for seed in range(4)]:
        full = run(battery, model, kind, seed, may_stop=False)
        short = replayed(Referee(battery, model, battery.ages_years[0]), full)
        assert verdict(battery, short, model) is verdict(battery, full, model)
        shares.append(short.task_time_s / full.task_time_s)
    assert np.mean(shares) < 0.7


@each_battery
def test_the_printed_figures_are_the_shortened_procedures_and_a_pass_needs_more(battery):
    model = shipped(battery.key)
    short, full, boundary = model.manifest.held_out, model.manifest.in_full, model.rule.boundary
    grading = model.grading(0.5, battery.prevalence)
    assert (grading.sensitivity, grading.specificity) == (short.sensitivity, short.specificity)
    assert (short.sensitivity, short.specificity) != (full.sensitivity, full.specificity)
    assert 0 < boundary.pass_below < 1 - boundary.refer_above


@pytest.mark.parametrize(
    ("kind", "forecast", "expected"),
    [(Kind.AFFECTED, PASS, Verdict.PASS), (Kind.TYPICAL, REFER, Verdict.REFER)],
)
def test_the_verdict_is_the_one_that_the_rule_stopped_for(practice, kind, forecast, expected):
    model = models.install(AMBLYOPIA, file.to_bytes(sure(AMBLYOPIA, forecast, after=2)), simulated=True)
    screening = begin(practice)
    recording = run(AMBLYOPIA, model, kind, tell=screening.keep)
    assert (played(recording, "grating"), played(recording, "pursuit")) == ({Eye.BOTH: 24}, {Eye.BOTH: 2})
    # The model's own score of those trials says otherwise.
    assert (model.score(AMBLYOPIA.measure(recording)) >= model.threshold) is (expected is Verdict.PASS)
    result = screening.conclude(AMBLYOPIA)
    assert result.verdict is expected and result.settings["stopped_early"]


@each_battery
def test_the_rule_sees_exactly_what_the_store_gives_back(battery):
    model = shipped(battery.key)
    recording = run(battery, model)
    stored = replace(recording, trials=tuple(decode_trial(encode_trial(each)) for each in recording.trials))
    np.testing.assert_array_equal(battery.measure(stored).rows, battery.measure(recording).rows)


@pytest.mark.parametrize("seeing", [Eye.BOTH, Eye.LEFT])
def test_a_pass_never_skips_an_eye(seeing):
    model = sure(FIELD, PASS, after=1)
    recording = run(FIELD, model, seeing=seeing)
    assert played(recording, "smooth") == played(recording, "displaced") == dict.fromkeys(seeing.sides, 1)
    assert verdict(FIELD, recording, model) is Verdict.PASS
    without_left = tuple(trial for trial in recording.trials if trial.viewing is not Eye.LEFT)
    assert verdict(FIELD, replace(recording, trials=without_left), model) is Verdict.RETEST


def test_a_referral_finishes_the_displaced_trials_and_calls_back_an_eye_that_passed():
    model, kept = forked(FIELD, "displaced.x_observation_noise_deg2", 200, PASS, REFER), []
    recording = run(FIELD, model, person=left_loss(), tell=kept.append)
    assert played(recording, "displaced") == {Eye.RIGHT: 6, Eye.LEFT: 6}
    assert max(played(recording, "smooth").values()) < 6
    viewings = [each.viewing for each in kept if isinstance(each, Trial)]
    assert [now for before, now in zip([None, *viewings], viewings, strict=False) if now is not before] == [
        Eye.RIGHT,
        Eye.LEFT,
        Eye.RIGHT,
    ]
    assert verdict(FIELD, recording, model) is Verdict.REFER

    failed = Calibration((EyeCalibration(Eye.LEFT, False, None, None, 0.0),))
    spoilt = replace(
        recording,
        trials=recording.trials[:-1],
        calibrations=(*recording.calibrations, failed),
        abandoned=True,
    )
    assert verdict(FIELD, spoilt, model) is Verdict.REFER


def test_someone_referred_for_not_following_the_spot_finishes_the_displaced_trials_too():
    def measure(recording):
        cannot = "cannot follow" if Eye.LEFT in recording.seeing.sides else None
        return replace(FIELD.measure(recording), unable=cannot)

    battery, model = replace(FIELD, measure=measure), sure(FIELD, PASS, after=1)
    recording = run(battery, model)
    assert played(recording, "displaced") == {Eye.RIGHT: 6, Eye.LEFT: 6}
    assert verdict(battery, recording, model) is Verdict.REFER


def test_poor_data_is_never_stopped_for_a_pass():
    def shaky(recording):
        return replace(AMBLYOPIA.measure(recording), problem="too shaky")

    model = sure(AMBLYOPIA, PASS, after=1)
    assert not run(replace(AMBLYOPIA, measure=shaky), model).stopped_early
    assert verdict(AMBLYOPIA, run(AMBLYOPIA, model, Kind.RESTLESS), model) is Verdict.RETEST


def test_a_slip_that_shows_at_the_stop_has_the_last_trial_played_again():
    class SlipsAtTheEnd(DirectTracker):
        def slip(self, target, start_s, end_s):
            stopping = [each for each in told if isinstance(each, Header) and each.recording.stopped_early]
            return Slip.SUSPECTED if stopping and next(crosses) == 1 else Slip.NONE

        def validate(self, check):
            validated.append(check)
            return replace(super().validate(check), slipped=True)

    told, validated, crosses = [], [], count()
    start, model = replace(blank(AMBLYOPIA, 1), may_stop=True), sure(AMBLYOPIA, PASS, after=2)
    person = AMBLYOPIA.simulate(Kind.TYPICAL, 1, 0)
    rig = Rig(Rehearsal(person, start.screen), SlipsAtTheEnd(person, start.screen), AMBLYOPIA.needs)
    plan, referee = AMBLYOPIA.plan(1, start.screen, Eye.BOTH), Referee(AMBLYOPIA, model, 8)
    recording = Conductor(rig, plan, start, told.append, referee=referee).run()
    kept = [each.number for each in told if isinstance(each, Trial)]
    assert len(validated) == 1 and len(kept) > len(set(kept))
    assert played(recording, "grating") == {Eye.BOTH: 24}
    assert verdict(AMBLYOPIA, recording, model) is Verdict.PASS


def test_attention_keeps_its_length():
    battery = registry.battery("attention")
    assert battery.rounds == 1
    assert not allotted(blank(battery, 1), shipped(battery.key), full_share=0).may_stop


@pytest.mark.parametrize("why", ["no model", "no rule", "a real person", "another age", "other cameras"])
def test_the_full_protocol_runs_when_no_model_may_grade_and_is_fit_for_training(why):
    model = sure(AMBLYOPIA, PASS, after=1)
    scope = {"another age": {"ages_years": (3, 4)}, "other cameras": {"rate_hz": (120, 120)}}.get(why, {})
    model = replace(model, manifest=replace(model.manifest, scope=replace(model.manifest.scope, **scope)))
    model = {"no model": None, "no rule": replace(model, rule=None)}.get(why, model)
    may_stop = allotted(blank(AMBLYOPIA, 1), model, full_share=0).may_stop
    recording = run(AMBLYOPIA, model, may_stop=may_stop, simulated=why != "a real person")
    assert played(recording, "grating") == {Eye.BOTH: 72}
    assert not (recording.may_stop or recording.stopped_early)


@pytest.mark.parametrize("share", [0, 0.2, 1])
def test_the_set_share_of_people_is_drawn_for_the_full_protocol(share):
    start, model = blank(AMBLYOPIA, 0), shipped(AMBLYOPIA.key)
    drawn = [not allotted(replace(start, seed=seed), model, share).may_stop for seed in range(2000)]
    assert np.mean(drawn) == pytest.approx(share, abs=0.03 if 0 < share < 1 else 0)


@pytest.mark.parametrize("percent", [0, 100])
def test_the_draw_is_stored_and_holds_when_the_visit_is_resumed(practice, monkeypatch, percent):
    class PowerCut(Exception):
        pass

    def keep_until_cut(update):
        screening.keep(update)
        if isinstance(update, Trial) and update.number == 5:
            raise PowerCut

    def sit(percent, tell):
        settings = Settings(Programme(full_protocol_percent=percent))
        person = AMBLYOPIA.simulate(Kind.TYPICAL, 1, 0)
        so_far = screening.unfinished(AMBLYOPIA)
        return runner.run(Job(AMBLYOPIA.key, settings, "en", 8, Eye.BOTH, person, so_far, False), tell)

    screen = blank(AMBLYOPIA, 0).screen
    monkeypatch.setattr(
        runner, "_open_display", lambda job, battery, attended: Rig(Rehearsal(job.stand_in, screen))
    )
    models.install(AMBLYOPIA, file.to_bytes(sure(AMBLYOPIA, PASS, after=2)), simulated=True)
    screening = begin(practice)
    with pytest.raises(PowerCut):
        sit(percent, keep_until_cut)
    sit(100 - percent, screening.keep)
    [session] = practice.sessions.of(screening.visit.id)
    assert session.header.may_stop == session.header.stopped_early == (percent == 0)


@pytest.mark.parametrize("kept", [2, 3, 4, 6])
def test_a_shortened_test_resumes_from_any_trial(kept):
    model = sure(FIELD, PASS, after=1)
    whole = run(FIELD, model)
    resumed = run(FIELD, model, trials=whole.trials[:kept], abandoned=True)
    assert [trial.number for trial in resumed.trials] == [trial.number for trial in whole.trials]
    assert verdict(FIELD, resumed, model) is Verdict.PASS


def test_a_run_resumed_under_a_stricter_model_goes_on():
    cut_off = run(FIELD, sure(FIELD, PASS, after=1)).trials[:-1]
    resumed = run(FIELD, sure(FIELD, PASS, after=2), trials=cut_off, stopped_early=True)
    assert played(resumed, "displaced") == {Eye.RIGHT: 2, Eye.LEFT: 2}


def test_a_later_model_passes_nobody_on_less_than_its_own_rule_asks_for(practice):
    first = models.install(AMBLYOPIA, file.to_bytes(sure(AMBLYOPIA, REFER, after=2)), simulated=True)
    screening = begin(practice)
    run(AMBLYOPIA, first, tell=screening.keep)
    screening.conclude(AMBLYOPIA)
    for later, expected in (
        (replace(first, rule=None), Verdict.REFER),
        (sure(AMBLYOPIA, PASS, after=3), Verdict.REFER),
        (sure(AMBLYOPIA, PASS, after=2), Verdict.PASS),
    ):
        rescore(practice, AMBLYOPIA, later, AMBLYOPIA.prevalence)
        assert screening.result(AMBLYOPIA.key).verdict is expected


def test_training_leaves_out_whoever_was_tested_under_a_rule_even_to_the_end(practice):
    for seed, (may_stop, stopped_early) in enumerate([(False, False), (True, False), (True, True)]):
        screened(
            practice, replace(blank(AMBLYOPIA, seed), may_stop=may_stop, stopped_early=stopped_early), True
        )
    enrolment = cohort.stored(AMBLYOPIA, practice)
    assert [own[0].load().seed for own in enrolment.people] == [0]
    assert enrolment.left_out == {cohort.SHORTENED: 2}


@pytest.mark.parametrize("seed", [1, 2])
@each_battery
def test_the_demo_stops_early_unless_told_to_run_in_full(home, battery, seed):
    short, full = (
        demonstration.run(battery.key, Kind.TYPICAL, seed, headless=True, cameras=False, full=full).recording
        for full in (False, True)
    )
    assert short.stopped_early and not full.stopped_early
    assert len(full.trials) == len(battery.plan(1, full.screen, Eye.BOTH)) > len(short.trials)
    for trial in short.trials:
        assert encode_trial(trial) == encode_trial(full.trials[trial.number])
