import json
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from scoring.statistics import at_prevalence, predictive_values, weighted_wilson, wilson
from scoring.training import metrics
from scoring.training.decision import calibrate, decide, youden_cut
from scoring.training.groups import differences, references

COUNTS = st.integers(0, 200)
JUDGED = st.lists(
    st.tuples(
        st.floats(0, 1) | st.sampled_from([0.0, 0.5, 1.0]), st.booleans(), st.sampled_from([1.0, 20.0])
    ),
    min_size=2,
    max_size=40,
).filter(lambda people: len({label for _, label, _ in people}) == 2)


def test_the_amblyopia_papers_counts_give_its_figures(kiosk):
    run = kiosk(
        "predictive-values", "--tp", 31, "--fn", 4, "--tn", 33, "--fp", 2, "--prevalence", 0.05, "--json"
    )
    figures = json.loads(run.stdout)
    assert [figures[name] for name in ("sensitivity", "specificity", "ppv", "npv")] == pytest.approx(
        [0.886, 0.943, 0.449, 0.994], abs=5e-4
    )
    assert figures["sensitivity_interval"] == pytest.approx([0.740, 0.955], abs=5e-4)
    assert figures["specificity_interval"] == pytest.approx([0.814, 0.984], abs=5e-4)


@pytest.mark.parametrize(("tp", "prevalence", "cause"), [(31, 5, "between 0 and 1"), (0, 0.05, "one case")])
def test_impossible_figures_get_one_sentence(kiosk, tp, prevalence, cause):
    run = kiosk("predictive-values", "--tp", tp, "--fn", 0, "--tn", 3, "--fp", 2, "--prevalence", prevalence)
    assert run.returncode and cause in run.stderr and run.stderr.count("\n") == 1


@given(COUNTS, COUNTS, COUNTS, COUNTS, st.floats(0.001, 0.9))
def test_predictive_values_lie_inside_their_intervals(tp, fn, tn, fp, prevalence):
    values = predictive_values(wilson(tp + 1, tp + fn + 1), wilson(tn + 1, tn + fp + 1), prevalence)
    for each in (values.ppv, values.npv):
        assert 0 <= each.low < each.high <= 1
        assert each.low <= each.value <= each.high


def test_the_interval_of_a_predictive_value_covers_the_truth():
    rng, truth = np.random.default_rng(0), 0.85 * 0.05 / (0.85 * 0.05 + 0.07 * 0.95)
    ppvs = [
        predictive_values(wilson(tp, 35), wilson(tn, 35), 0.05).ppv
        for tp, tn in rng.binomial(35, (0.85, 0.93), (2000, 2))
    ]
    assert 0.93 < np.mean([each.low <= truth <= each.high for each in ppvs]) < 0.985


def test_even_odds_shift_to_the_prevalence():
    assert at_prevalence(0.5, 0.014) == pytest.approx(0.014)
    assert at_prevalence(0.9, 0.1) == pytest.approx(0.5)


@given(COUNTS, COUNTS)
def test_equal_weights_give_wilsons_interval(hits, misses):
    outcomes = np.repeat([1.0, 0.0], [hits + 1, misses])
    weighted = weighted_wilson(outcomes, np.full(len(outcomes), 3.0), 3.0)
    assert astuple(weighted) == pytest.approx(astuple(wilson(hits + 1, len(outcomes))))


def test_no_missed_case_in_a_thin_sample_of_passes_proves_little():
    assert weighted_wilson(np.ones(40), np.ones(40), heaviest=20).low < 0.5


@given(JUDGED)
def test_auc_and_average_precision_are_scikit_learns(people):
    scores, labels, weights = map(np.array, zip(*people, strict=True))
    expected = reference.roc_auc_score(labels, scores, sample_weight=weights)
    assert metrics.auc(scores, labels, weights) == pytest.approx(expected)
    expected = reference.average_precision_score(labels, scores, sample_weight=weights)
    assert metrics.average_precision(scores, labels, weights) == pytest.approx(expected)


def test_figures_from_known_judgements():
    labels = np.repeat([True, True, False, False], [31, 4, 33, 2])
    referred = np.repeat([True, False, False, True], [31, 4, 33, 2])[np.newaxis]
    probability = np.where(referred, 0.95, 0.15)
    found = metrics.performance(metrics.HeldOut(labels, np.ones(70), probability, probability, referred))
    assert (found.accuracy, found.precision, found.f1) == pytest.approx((64 / 70, 31 / 33, 62 / 68))
    assert found.brier == pytest.approx(reference.brier_score_loss(labels, probability[0]))
    assert found.calibration_error == pytest.approx((abs(0.95 * 33 - 31) + abs(0.15 * 37 - 4)) / 70)
    assert found.auc.low < found.auc.value == pytest.approx((31 + 33) / 70)
    assert 0.09 < found.auc.high - found.auc.low < 0.17  # 3.92 standard errors of 0.033


@given(JUDGED, st.sampled_from([0.0, 0.9, 1.0]))
def test_any_scores_give_a_sound_curve_and_a_threshold_that_keeps_its_promise(people, floor):
    scores, labels, weights = map(np.array, zip(*people, strict=True))
    scores = scores.round(6)
    decision = decide(scores[np.newaxis], labels, weights, floor)
    assert decision.curve.sound() and 0 < decision.threshold < 1
    referred = decision.curve(scores) >= decision.threshold
    assert np.average(referred[labels], weights=weights[labels]) >= floor - 1e-9


def test_separated_groups_are_cut_mid_gap_and_never_made_certain():
    scores, labels = np.r_[np.linspace(0, 0.2, 30), np.linspace(0.8, 1, 30)], np.arange(60) >= 30
    assert youden_cut(scores, labels, np.ones(60), 0) == pytest.approx(0.5)
    assert youden_cut(scores, labels, np.ones(60), 0.8) == pytest.approx(0.5)
    ends = calibrate(scores, labels, np.ones(60))(np.array([0, 0.5, 1]))
    assert ends == pytest.approx([0.5 / 31, 0.5, 30.5 / 31], abs=1e-3)


def test_a_test_that_tells_nobody_apart_refers_everybody():
    assert youden_cut(np.full(4, 0.3), np.arange(4) < 2, np.ones(4), 0) == 0


def test_one_person_does_not_throw_the_threshold_across_a_zone_where_the_groups_mix():
    scores = np.linspace(0, 1, 61)
    labels = np.r_[np.zeros(20), np.arange(21) % 2, np.ones(20)].astype(bool)
    for left_out in range(61):
        kept = np.arange(61) != left_out
        assert youden_cut(scores[kept], labels[kept], np.ones(60), 0) == pytest.approx(0.5, abs=0.1)


def test_calibration_finds_the_true_probability_whatever_the_share_of_cases():
    rng = np.random.default_rng(0)
    labels = rng.random(20_000) < 0.2
    scores = np.sqrt(rng.random(20_000))  # densities 2s for cases and 2(1 - s) for controls, so p is s
    curve = calibrate(np.where(labels, scores, 1 - scores), labels, np.ones(20_000))
    assert curve(np.array([0.1, 0.5, 0.8])) == pytest.approx([0.1, 0.5, 0.8], abs=0.04)


def test_groups_are_compared_by_the_test_that_suits_them():
    bell, labels = stats.norm.ppf(np.linspace(0.01, 0.99, 40)), np.arange(80) >= 40
    measures = {
        "a.normal": np.r_[bell, bell + bell.std(ddof=1)],
        "a.same": np.r_[bell, bell],
        "b.skewed": np.r_[np.exp(2 * bell), -np.exp(2 * bell)],
        "b.constant": np.ones(80),
    }
    normal, _, skewed = differences(measures, labels)
    assert (normal.normal, normal.effect) == (True, pytest.approx(1))
    assert (skewed.normal, skewed.effect) == (False, pytest.approx(-1))
    assert (normal.q, skewed.q) == pytest.approx((2 * normal.p, skewed.p))


def test_reference_ranges_come_from_the_healthy_alone():
    healthy = np.arange(22) < 12
    found = references(
        {"a": np.r_[np.arange(12.0), np.full(10, 99)], "flat": np.ones(22)}, healthy, np.ones(22)
    )
    assert list(found) == ["a"] and astuple(found["a"]) == (5.5, 3.0)
    assert found["a"].z_score(5.5 + 2 * 1.486 * 3) == pytest.approx(2)


def test_a_measure_that_varies_only_by_rounding_has_no_reference_range():
    one_frame_s = 1 / 30 + np.arange(40) * 1e-12
    assert references({"latency_s": one_frame_s}, np.ones(40, bool), np.ones(40)) == {}
