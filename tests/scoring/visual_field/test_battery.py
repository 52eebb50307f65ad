from dataclasses import replace

import numpy as np
import pytest

from device.simulated.field import Field
from kiosk.batteries.visual_field import BATTERY
from kiosk.engine.grading import grade
from kiosk.engine.models import model_for
from kiosk.engine.simulation import simulate
from kiosk.plots import Chart, Map
from kiosk.reports.svg import to_svg
from kiosk.reports.tree_path import path_in_words
from kiosk.reports.visual_field import patients_against_controls, sites_against_each_other
from scoring import quality
from scoring.statistics import per_class
from scoring.training.cohort import Participant, from_visits
from scoring.visual_field.eyes import JUMP, MODES, ROUNDS
from scoring.visual_field.field_map import Region
from scoring.visual_field.measure import CANNOT_FOLLOW, NAMES, measure
from store.types.recording import Eye, Track
from store.types.result import Verdict
from tasks.visual_field import protocol, trials
from tests.scoring.visual_field.people import lost, one_eyed, real_correlogram, simulated_correlogram

BLIND = Field(((-30.0,) * 10,) * 10)


@pytest.fixture(scope="module")
def typical():
    return [simulate(BATTERY, "typical", seed) for seed in range(10)]


def graded(recording):
    return grade(BATTERY, recording, model_for(BATTERY, recording.simulated), 50, BATTERY.prevalence)


def altered(recording, side, change):
    """With `change(track)` in place of that eye's gaze in every trial."""
    changed = (replace(trial, **{side.value: change(trial.gaze(side))}) for trial in recording.trials)
    return replace(recording, trials=tuple(changed))


def staring(track):
    return Track(track.time_s, *np.random.default_rng(0).normal(0, 0.05, (2, len(track.time_s))))


def half_lost(track):
    return replace(track, x_deg=np.where(track.time_s % 2 < 1, np.nan, track.x_deg))


def shaky(track):
    return replace(track, x_deg=track.x_deg + np.random.default_rng(0).normal(0, 0.5, len(track.time_s)))


def test_scoring_and_the_task_agree_on_the_protocol():
    assert (JUMP, ROUNDS) == (trials.JUMP, protocol.ROUNDS)


def test_each_eye_has_forty_labelled_properties(typical):
    found = measure(typical[0])
    assert found.rows.shape == (2, 40) and np.isfinite(found.rows).all()
    assert set(BATTERY.labels) == {*NAMES, *found.summary}
    assert found.summary["right_displaced_y.ccg_lag_s"] == found.rows[1, NAMES.index("displaced.y_ccg_lag_s")]


def test_the_covered_eye_s_camera_is_ignored(typical):
    recording = typical[0]
    lured = tuple(
        replace(trial, **{"left" if trial.viewing is Eye.RIGHT else "right": staring(trial.left)})
        for trial in recording.trials
    )
    assert (measure(replace(recording, trials=lured)).rows == measure(recording).rows).all()


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("axis", ["x", "y"])
def test_the_typical_adult_s_correlogram_resembles_the_real_one(typical, shared_data, mode, axis):
    real, simulated = (
        real_correlogram(shared_data, mode, axis).fit,
        simulated_correlogram(typical, mode, axis).fit,
    )
    assert simulated.amplitude == pytest.approx(real.amplitude, rel=0.3)
    assert simulated.mean == pytest.approx(real.mean, abs=0.02)
    assert simulated.sd == pytest.approx(real.sd, rel=0.3)


def test_typical_adults_mostly_pass_affected_ones_are_mostly_referred_and_restless_ones_retested(typical):
    def verdicts(kind, count):
        return [graded(simulate(BATTERY, kind, seed)).verdict for seed in range(count)]

    assert [graded(recording).verdict for recording in typical].count(Verdict.PASS) >= 7
    assert verdicts("affected", 10).count(Verdict.REFER) >= 7
    assert set(verdicts("restless", 6)) == {Verdict.RETEST}


def test_someone_who_cannot_see_the_blob_is_referred_only_where_a_model_may_grade():
    recording = one_eyed(BLIND, 0)
    result = graded(recording)
    assert (result.verdict, result.reason) == (Verdict.REFER, CANNOT_FOLLOW)
    assert graded(replace(recording, simulated=False)).verdict is Verdict.UNGRADED


def test_one_eye_that_does_not_follow_refers_even_if_the_other_was_tracked_badly(typical):
    recording = altered(altered(typical[0], Eye.RIGHT, staring), Eye.LEFT, half_lost)
    assert graded(recording).verdict is Verdict.REFER


@pytest.mark.parametrize(
    ("fault", "reason"), [(half_lost, quality.TOO_MUCH_LOST), (shaky, quality.TOO_NOISY)]
)
@pytest.mark.parametrize("side", Eye.BOTH.sides)
@pytest.mark.parametrize("follows", [True, False])
def test_poor_data_from_either_eye_neither_passes_nor_refers(typical, fault, reason, side, follows):
    result = graded(altered(typical[0], side, fault if follows else lambda track: fault(staring(track))))
    assert (result.verdict, result.reason) == (Verdict.RETEST, reason)


def test_stopping_early_may_leave_out_rounds_but_never_an_eye_or_a_mode(typical):
    def problem(keep, stopped_early=True):
        kept = tuple(filter(keep, typical[0].trials))
        return measure(replace(typical[0], trials=kept, stopped_early=stopped_early)).problem

    assert problem(lambda trial: trial.round < (2 if trial.viewing is Eye.LEFT else 4)) is None
    assert problem(lambda trial: trial.round < 5, stopped_early=False) == quality.INCOMPLETE
    assert problem(lambda trial: trial.viewing is Eye.RIGHT) == quality.INCOMPLETE
    assert problem(lambda trial: trial.task == "smooth") == quality.INCOMPLETE
    assert problem(lambda trial: False) == quality.INCOMPLETE


def test_a_one_eyed_person_s_pictures_and_path_name_the_loss_and_the_verdict_names_no_disease():
    recording = one_eyed(lost(Region.UPPER), 2, Eye.LEFT)
    plots, result = BATTERY.plots(recording), graded(recording)
    assert [type(plot) for plot in plots] == [Map, Chart, Chart, Chart, Chart]
    assert "Left eye, field as the person sees it: slow above" in to_svg(plots[0])
    words = "\n".join(path_in_words(BATTERY, model_for(BATTERY, True), measure(recording)))
    assert "jumping" in words and "glaucoma" in words and "Right eye" not in words
    assert result.verdict is Verdict.REFER and "glaucoma" not in repr(result)


def test_table_5_gives_tables_6_and_7():
    confusion = [[18, 0, 3], [2, 9, 4], [0, 1, 36]]
    figures = per_class(confusion)
    values = [
        [each.sensitivity.value, each.specificity.value, each.ppv.value, each.npv.value] for each in figures
    ]
    table_6 = [(18, 2, 3, 50), (9, 1, 6, 57), (36, 7, 1, 29)]
    from_table_6 = [
        [tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), tn / (tn + fn)] for tp, fp, fn, tn in table_6
    ]
    assert np.allclose(values, from_table_6)
    percent = 100 * np.array(values)
    assert percent[:, :2].round().tolist() == [[86, 96], [60, 98], [97, 81]]
    # The paper cuts these off after one decimal, and does not round them.
    assert np.floor(10 * percent[:, 2:] + 1e-9).tolist() == [[900, 943], [900, 904], [837, 966]]
    assert round(100 * np.average(np.array(values)[:, 0], weights=np.sum(confusion, axis=1)), 1) == 86.3


def test_spiders_show_a_site_or_a_patient_group_that_differs(typical):
    rng, lag, template = np.random.default_rng(0), NAMES.index("smooth.x_ccg_lag_s"), measure(typical[0])
    groups = [(Participant(False, site="Hill"), 80, 0), (Participant(False, site="Port"), 40, 3)]
    groups += [(Participant(False, site="Ford"), 40, 0), (Participant(True, kind="glaucoma"), 20, 6)]
    people, visits = [], []
    for person, count, shift in groups:
        for _ in range(count):
            people.append(person)
            row = rng.normal(size=40) + shift * (np.arange(40) == lag)
            visits.append([replace(template, rows=np.array([row, row]))])
    cohort = from_visits(people, visits, True)

    sites = sites_against_each_other(cohort)
    assert sites.warnings == ["The controls at Port differ from those at Hill in: gliding, across: lag (s)."]
    assert len(sites.plots) == 4
    assert sites.plots[0].rings["Port"] == pytest.approx(3 * (np.arange(10) == lag), abs=0.8)
    assert patients_against_controls(cohort).plots[0].rings["glaucoma"].argmax() == lag
    assert not sites_against_each_other(cohort.only(np.array([each.site == "Hill" for each in people]))).plots
