"""Whole recordings: what reaches a model, and what is kept from it."""

import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from kiosk.engine import registry
from kiosk.engine.simulation import simulate
from scoring import quality
from scoring.amblyopia import measure as amblyopia
from scoring.amblyopia.options import Options
from scoring.attention import measure as attention
from scoring.attention.biomarkers import GROUPS
from scoring.attention.slower import at_rate
from store.types.recording import UNABLE, Calibration, Event, Eye, EyeCalibration, Track
from store.types.sampling import points
from tests.scoring.traces import lost, noisy, track

BOTH = pytest.mark.parametrize("key", ["amblyopia", "attention"])


@cache
def good(key):
    return simulate(registry.battery(key), "typical", 3)


def measured(recording):
    return registry.battery(recording.battery).measure(recording)


def altered(recording, change, task=None):
    """`change` makes new positions from an eye's times and positions."""

    def eye(own, seed):
        return track(own.time_s, change(own.time_s, points(own), seed), own.pupil_mm)

    trials = (
        replace(each, left=eye(each.left, each.number), right=eye(each.right, 1000 + each.number))
        if task in (None, each.task)
        else each
        for each in recording.trials
    )
    return replace(recording, trials=tuple(trials))


def only(recording, keep, **changes):
    return replace(recording, trials=tuple(filter(keep, recording.trials)), **changes)


@BOTH
def test_a_good_recording_has_no_problem_and_every_measure_a_label(key):
    found = measured(good(key))
    assert found.problem is None
    assert found.rows.shape == (len(found.row_eyes), len(found.names))
    assert np.isfinite(found.rows).mean() > 0.99
    assert found.summary.keys() == registry.battery(key).labels.keys()


@BOTH
def test_one_tracked_eye_is_enough(key):
    one_eye = replace(good(key), trials=tuple(replace(each, left=Track()) for each in good(key).trials))
    assert measured(one_eye).problem is None


@BOTH
@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda time_s, at_deg, seed: noisy(at_deg, 0.4, seed), quality.TOO_NOISY),
        (lambda time_s, at_deg, seed: lost(time_s % 1, at_deg, 0.3, 0.6), quality.TOO_MUCH_LOST),
        (lambda time_s, at_deg, seed: at_deg * np.nan, quality.TOO_MUCH_LOST),
        (lambda time_s, at_deg, seed: noisy(0 * time_s, 0.05, seed), quality.COULD_NOT_DO),
    ],
    ids=["noisy", "gaps", "nothing", "staring"],
)
def test_poor_gaze_is_a_problem(key, change, problem):
    assert measured(altered(good(key), change)).problem == problem


@BOTH
def test_slow_cameras_and_a_failed_calibration_are_problems(key):
    assert measured(at_rate(good(key), 15)).problem is not None
    failed = Calibration((EyeCalibration(Eye.LEFT, False, 2.0, 0.1, 0.9),))
    assert measured(replace(good(key), calibrations=(failed,))).problem == quality.NOT_CALIBRATED


@BOTH
def test_an_unfinished_recording_is_a_problem(key):
    whole = good(key)
    for recording in (
        replace(whole, trials=whole.trials[:-1]),
        replace(whole, trials=()),
        replace(whole, abandoned=True),
    ):
        assert measured(recording).problem == quality.INCOMPLETE


@BOTH
def test_failed_practice_is_a_problem(key):
    first, *rest = good(key).trials
    trials = (replace(first, events=(Event(1.0, UNABLE),)), *rest)
    assert measured(replace(good(key), trials=trials)).problem == quality.COULD_NOT_DO


@pytest.mark.parametrize("task", ["search", "pursuit"])
def test_a_lost_task_is_not_outvoted_by_the_gratings(task):
    recording = altered(good("amblyopia"), lambda time_s, at_deg, seed: at_deg * np.nan, task)
    assert measured(recording).quality.valid_share > 0.8
    assert measured(recording).problem == quality.TOO_MUCH_LOST


@pytest.mark.parametrize("rounds", range(1, 6))
def test_whole_rounds_are_complete_only_if_the_rule_stopped_them(rounds):
    early = only(good("amblyopia"), lambda trial: trial.round < rounds, stopped_early=True)
    assert measured(early).problem is None
    assert measured(replace(early, stopped_early=False)).problem == quality.INCOMPLETE
    assert measured(replace(early, trials=early.trials[:-1])).problem == quality.INCOMPLETE


def test_every_amblyopia_row_holds_all_three_tasks_in_rotation():
    recording = good("amblyopia")
    found = measured(recording)
    for task in amblyopia.TASKS:
        kept = [each.features for each in amblyopia.score_trials(recording, task) if each.features]
        columns = found.rows[:, [name.startswith(task) for name in found.names]]
        np.testing.assert_array_equal(columns, (kept * 72)[: len(columns)])
    assert len(found.rows) > 65


def test_remembered_trials_are_scored_again_under_other_options():
    name = "search.fixation_duration_mean_s"
    usual, loose, again = (
        amblyopia.measure(good("amblyopia"), Options(dispersion_deg=each)) for each in (0.5, 2, 0.5)
    )
    assert loose.summary[name] > usual.summary[name] == again.summary[name]


def test_28_biomarkers_give_183_variables():
    assert len({name for group in GROUPS for name in group.names}) == 28
    assert len(set(attention.NAMES)) == 183
    assert measured(good("attention")).rows.shape == (1, 183)


def test_a_variable_is_the_mean_of_its_four_trials():
    recording = good("attention")
    trials = [each for each in recording.scored("antisaccade") if each.conditions["eccentricity_deg"] == 15]
    spans_s = np.diff([quality.scored_span_s(each) for each in trials])
    column = attention.NAMES.index("antisaccade.trial_duration_s_at_15")
    assert len(trials) == 4
    assert measured(recording).rows[0, column] == pytest.approx(spans_s.mean())


def test_at_30_hz_saccade_durations_and_speeds_alone_go_missing():
    fast, slow = measured(good("attention")), measured(at_rate(good("attention"), 30))
    gone = np.array(fast.names)[np.isnan(slow.rows[0]) & ~np.isnan(fast.rows[0])]
    assert slow.quality.rate_hz == pytest.approx(30, abs=0.01)  # stored times are rounded
    assert slow.problem is None
    assert len(gone) == 27
    assert all("saccade_duration" in name or "speed" in name for name in gone)


@pytest.mark.parametrize(("lost_share", "problem"), [(0.12, None), (0.21, quality.TOO_MUCH_LOST)])
def test_attention_needs_80_percent_of_samples(lost_share, problem):
    recording = altered(
        good("attention"), lambda time_s, at_deg, seed: lost(time_s, at_deg, 0, lost_share * time_s[-1])
    )
    assert measured(recording).problem == problem


def test_measuring_does_not_import_scipy():
    code = (
        "import sys, scoring.amblyopia.measure, scoring.attention.measure; sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("noise_deg", "problem"), [(0.1, None), (0.2, quality.TOO_NOISY)])
def test_the_precision_gate_closes_before_noise_breaks_fixations(noise_deg, problem):
    recording = altered(good("amblyopia"), lambda time_s, at_deg, seed: noisy(at_deg, noise_deg, seed))
    assert amblyopia.measure(recording, Options(stream=Eye.RIGHT)).problem == problem
