import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.cleaning import clean
from scoring.events import list_events
from scoring.fixations import by_dispersion
from scoring.gaze import Gaze
from scoring.saccades import find_movements
from tests.scoring import coded
from tests.scoring.traces import lost, noisy, path, times, track

RATES = pytest.mark.parametrize("rate_hz", [30, 60, 120, 500, 1200])


def saccades(time_s, at_deg):
    eye = track(time_s, at_deg)
    return find_movements(clean(eye, eye)).saccades


@RATES
def test_saccades_of_every_size_are_found_where_they_are(rate_hz):
    time_s = times(5, rate_hz)
    looks = [(1.01, 0.7), (2.02, 0.7 + 3j), (3.0, -9.3 + 3j), (4.03, 15.7 + 3j)]
    found = saccades(time_s, noisy(path(time_s, *looks), 0.03))
    assert [each.amplitude_deg for each in found] == pytest.approx([0.7, 3, 10, 25], abs=0.15)
    assert [each.start_s for each in found] == pytest.approx([start_s for start_s, _ in looks], abs=0.035)


@RATES
@pytest.mark.parametrize("noise_deg", [0.02, 0.1, 0.3])
def test_noise_is_not_taken_for_saccades(rate_hz, noise_deg):
    time_s = times(60, rate_hz)
    found = saccades(time_s, noisy(path(time_s, (30, 8)), noise_deg))
    assert [round(each.start_s) for each in found if each.amplitude_deg > 5] == [30]
    assert len(found) <= 2


@RATES
def test_pursuit_is_no_saccade_and_does_not_hide_one(rate_hz):
    time_s = times(10, rate_hz)
    found = saccades(time_s, noisy(15 * np.sin(1.3 * time_s) + path(time_s, (4.9, 1.5)), 0.03))
    assert [each.start_s for each in found] == pytest.approx([4.9], abs=0.035)


@RATES
def test_an_error_that_is_corrected_at_once_is_two_saccades(rate_hz):
    time_s = times(2, rate_hz)
    found = saccades(time_s, noisy(path(time_s, (1.0, 5), (1.06, -12)), 0.03))
    assert [each.to_deg.real for each in found] == pytest.approx([5, -12], abs=0.7)


@pytest.mark.parametrize("rate_hz", [30, 60, 120, 500])
def test_a_one_sample_glitch_is_no_saccade(rate_hz):
    time_s = times(2, rate_hz)
    at_deg = noisy(0 * time_s, 0.03)
    at_deg[rate_hz] += 1.5
    assert not saccades(time_s, at_deg)


@RATES
def test_the_lid_dragging_the_pupil_is_no_saccade(rate_hz):
    time_s = times(3, rate_hz)
    dragged = -8j * np.interp(time_s, [1.0, 1.1, 1.2, 1.4], [0, 1, 1, 0])
    assert not saccades(time_s, lost(time_s, noisy(dragged, 0.03), 1.1, 1.2))


def plain_idt(x, y, length, limit):
    def fits(start, stop):
        return np.ptp(x[start:stop]) + np.ptp(y[start:stop]) <= limit

    start = 0
    while (stop := start + length) <= len(x):
        if not fits(start, stop):
            start += 1
            continue
        while stop < len(x) and fits(start, stop + 1):
            stop += 1
        yield start, stop
        start = stop


@given(seed=st.integers(0, 10**6), count=st.integers(0, 200), rate_hz=st.sampled_from([30, 70, 120]))
def test_fast_idt_equals_the_definition(seed, count, rate_hz):
    at_deg = noisy(np.zeros(count), 0.12, seed).cumsum()
    at_deg[np.random.default_rng(seed).random(count) < 0.03] = complex(np.nan, np.nan)
    gaze = Gaze(np.arange(count) / rate_hz, at_deg, rate_hz, ~np.isnan(at_deg))
    found = by_dispersion(gaze, 1.0, 0.1)
    assert [(each.first, each.stop) for each in found] == list(
        plain_idt(gaze.x_deg, gaze.y_deg, rate_hz // 10, 1)
    )
    assert [each.at_deg for each in found] == pytest.approx([at_deg[a.first : a.stop].mean() for a in found])


@given(
    samples=st.lists(
        st.tuples(st.sampled_from([1, 1, 1, 2, 40]), st.sampled_from([0, 0, 0.1, 3, -20, np.nan]))
    ),
    rate_hz=st.sampled_from([30, 250]),
)
def test_events_never_overlap_whatever_the_gaze_does(samples, rate_hz):
    steps, x_deg = np.array(samples, dtype=float).reshape(-1, 2).repeat(3, axis=0).T
    eye = track(steps.cumsum() / rate_hz, x_deg)
    found = list_events([(1, eye, eye)])
    spans = sorted((each.start_s, each.end_s) for each in found.fixations + found.saccades)
    assert all(start_s < end_s for start_s, end_s in spans)
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))


@pytest.mark.parametrize(
    ("rate_hz", "least_f1", "least_kappa"), [(30, 0.94, 0.6), (125, 0.95, 0.7), (500, 0.95, 0.73)]
)
def test_events_agree_with_a_coder(shared_data, rate_hz, least_f1, least_kappa):
    f1, kappa = coded.agreement(coded.load(shared_data, rate_hz), coded.our_events, rate_hz)
    assert f1 >= least_f1
    assert kappa >= least_kappa


def test_the_command_lists_each_trials_events(kiosk, tmp_path):
    time_s = times(2, 30)
    rows = [
        f"{label},{t},{x},0"
        for label, start_s in ((7, 0.5), ("b", 1.5))
        for t, x in zip(time_s, path(time_s, (start_s, 4)).real, strict=True)
    ]
    (tmp_path / "gaze.csv").write_text("\n".join(["trial,time_s,x_deg,y_deg", *rows]), encoding="utf-8")
    found = json.loads(kiosk("measure", "events", tmp_path / "gaze.csv", "--json").stdout)
    assert [(each["trial"], each["start_s"]) for each in found["saccades"]] == [(7, 0.5), ("b", 1.5)]
    assert [(each["trial"], each["x_deg"]) for each in found["fixations"]] == [
        (7, 0),
        (7, 4),
        ("b", 0),
        ("b", 4),
    ]
    assert "Saccades: 2" in kiosk("measure", "events", tmp_path / "gaze.csv").stdout
