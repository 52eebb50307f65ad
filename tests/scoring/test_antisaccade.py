import json

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from scoring.attention.response import Outcome, first_response, score_antisaccade
from scoring.cleaning import clean
from scoring.saccades import find_movements
from store.gaze_table import read_gaze_table
from store.tables import read_table
from tests.scoring import coded
from tests.scoring.traces import lost, noisy, path, saccade_duration_s, times, track

RATES = pytest.mark.parametrize("rate_hz", [30, 120, 250])


def responded(rate_hz, *looks, gap_s=(0, 0)):
    """To a target on the right that appears at 0.5 s."""
    time_s = times(2, rate_hz)
    eye = track(time_s, lost(time_s, noisy(path(time_s, *looks), 0.04), *gap_s))
    gaze = clean(eye, eye)
    return first_response(gaze, find_movements(gaze).saccades, 0.5, 15)


@RATES
@given(latency_s=st.floats(0.1, 0.6), size_deg=st.floats(3, 20), away=st.booleans())
@example(latency_s=0.2617, size_deg=3.0, away=False)  # all but over within one frame at 30 Hz
def test_latency_is_timed_between_samples(rate_hz, latency_s, size_deg, away):
    found = responded(rate_hz, (0.5 + latency_s, -size_deg if away else size_deg))
    assert found.away == away
    # A saccade that is briefer than a frame leaves the same samples wherever it lies within the frame.
    unknowable_s = max(1 / rate_hz - saccade_duration_s(size_deg), 0) / 2
    assert found.latency_s == pytest.approx(latency_s, abs=0.005 + unknowable_s)


@RATES
def test_small_and_earlier_saccades_are_passed_over(rate_hz):
    found = responded(rate_hz, (0.2, 3), (0.62, 4.5), (0.9, -10), (1.2, 15))
    assert (found.away, found.latency_s) == (True, pytest.approx(0.4, abs=0.007))


@RATES
def test_an_error_counts_although_it_is_corrected_at_once(rate_hz):
    assert responded(rate_hz, (0.7, 5), (0.76, -15)).away is False


@RATES
@pytest.mark.parametrize("gap_s", [(0.68, 0.74), (0.52, 0.9), (0, 0.8), (0.6, 2), (0, 2)])
def test_a_saccade_that_was_not_seen_is_not_replaced_by_the_next(rate_hz, gap_s):
    found = responded(rate_hz, (0.7, 15), (1.1, -15), gap_s=gap_s)
    assert (found.outcome, found.away, found.latency_s) == (Outcome.LOST_DATA, None, None)


@RATES
@pytest.mark.parametrize("gap_s", [(0.1, 0.3), (0.6, 0.62), (1.1, 2)])
def test_a_loss_that_can_hide_nothing_does_no_harm(rate_hz, gap_s):
    assert responded(rate_hz, (0.9, -15), gap_s=gap_s).latency_s == pytest.approx(0.4, abs=0.007)


def test_no_saccade_and_no_target_are_told_apart_from_lost_data():
    assert responded(120).outcome is Outcome.NO_SACCADE
    still = track(times(1, 120), 0)
    assert score_antisaccade(1, still, still, still).status is Outcome.NO_TARGET


def errors_against_the_tracker(shared_data, found):
    """The share of directions that agree, and the median latency error."""
    answers = read_table(shared_data / "antisaccade" / "answers.csv", ["trial"])
    ours = [found[int(label)] for label in answers.numbers("trial")]
    agree = [
        str(each["correct"]) == theirs for each, theirs in zip(ours, answers.text("correct"), strict=True)
    ]
    return np.mean(agree), np.median(
        np.abs([each["latency_s"] for each in ours] - answers.numbers("latency_s"))
    )


def test_the_command_agrees_with_a_research_tracker(kiosk, shared_data):
    printed = kiosk("measure", "antisaccade", shared_data / "antisaccade" / "trials.csv", "--json").stdout
    found = {each["trial"]: each for each in json.loads(printed)["trials"]}
    agreement, error_s = errors_against_the_tracker(shared_data, found)
    assert len(found) == 56
    assert agreement >= 0.94
    assert error_s <= 0.008
    for blinked in (7, 31, 77, 93, 103):
        assert (found[blinked]["status"], found[blinked]["correct"]) == ("lost data", None)


@pytest.mark.parametrize("offset_s", [0, 0.009, 0.017, 0.025])
def test_agreement_holds_at_30_hz(shared_data, offset_s):
    found = {}
    for trial in read_gaze_table(shared_data / "antisaccade" / "trials.csv"):
        tracks = (coded.sampled(each, 30, offset_s)[0] for each in (trial.left, trial.right, trial.target))
        found[trial.label] = vars(score_antisaccade(trial.label, *tracks))
    agreement, error_s = errors_against_the_tracker(shared_data, found)
    assert agreement >= 0.94
    assert error_s <= 0.02
