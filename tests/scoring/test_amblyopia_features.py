"""Every feature, on a trace whose value is known by construction."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial import ConvexHull

from scoring.amblyopia import grating, pursuit, search
from scoring.amblyopia.options import Options
from scoring.amblyopia.viewing import view
from store.types.recording import Eye
from tests.scoring.traces import lost, noisy, path, times, track, trial

pytestmark = pytest.mark.parametrize("rate_hz", [30, 120])
HALF_SPAN_DEG = (19.0, 11.0)


def viewing(task, time_s, left, right=None, stream=Eye.BOTH, **fields):
    eyes = track(time_s, left), track(time_s, left if right is None else right)
    return view(trial(task, *eyes, **fields), HALF_SPAN_DEG, Options(stream))


def searched(rate_hz, places):
    """A second at each place."""
    time_s = times(len(places), rate_hz)
    at_deg = path(time_s, *enumerate(places[1:], 1), start=places[0])
    return search.features(viewing("search", time_s, at_deg))


def test_fixation_durations(rate_hz):
    time_s = times(3, rate_hz)
    found = search.features(viewing("search", time_s, path(time_s, (0.5, 3), (1.5, 6))))
    assert found.fixation_duration_mean_s == approx(1.0, abs=0.05)
    assert found.fixation_duration_sd_s == approx(0.5, abs=0.035)


def test_fixation_dispersion_is_the_radius_of_a_circling_eye(rate_hz):
    time_s = times(3, rate_hz)
    found = search.features(viewing("search", time_s, 5 + 0.2 * np.exp(2j * np.pi * time_s)))
    assert found.fixation_dispersion_deg == approx(0.2, rel=0.01)


def test_saccade_amplitude_is_between_fixations(rate_hz):
    assert searched(rate_hz, [0, 3 + 4j, 3 - 3j]).saccade_amplitude_deg == approx(6, rel=0.01)


def test_refixations_are_returns_and_not_small_corrections(rate_hz):
    assert searched(rate_hz, [0, 1.3, 6, 12, 6.5, -6, 0.2]).refixations == 2


@pytest.mark.parametrize("direction", [1, -1])
def test_regressions_go_against_the_childs_own_direction(rate_hz, direction):
    places = direction * np.array([-12, -8, -4, -7, 0, 4, 4 + 5j, 1 + 5j, 8 + 5j])
    assert searched(rate_hz, places).regressions == 2


def test_scan_path_entropy_counts_kinds_of_transition(rate_hz):
    a, b, c, d = -7 + 5j, 7 + 5j, 7 - 5j, -7 - 5j
    assert searched(rate_hz, [a, b, a, b, a]).scan_path_entropy_bits == approx(1)
    assert searched(rate_hz, [a, b, c, d, a, b, c, d, a]).scan_path_entropy_bits == approx(2)


def looked(time_s, left, right=None, orientation_deg=0, **fields):
    conditions = {"orientation_deg": orientation_deg}
    return grating.features(viewing("grating", time_s, left, right, conditions=conditions, **fields))


def test_fixation_latency_runs_from_onset_to_arrival(rate_hz):
    time_s = times(3, rate_hz)
    assert looked(time_s, path(time_s, (1.4, 0), start=5), onset_s=1).fixation_latency_s == approx(
        0.45, abs=0.04
    )
    assert looked(time_s, 0, onset_s=1).fixation_latency_s == 0
    assert looked(time_s, 3, onset_s=1).fixation_latency_s == approx(2)


@pytest.mark.parametrize(("orientation_deg", "share"), [(45, 1), (135, 0), (0, 0.5**0.5), (165, 0.5)])
def test_drift_is_along_the_stripes(rate_hz, orientation_deg, share):
    time_s = times(2, rate_hz)
    at_deg = np.exp(0.25j * np.pi) * np.interp(time_s, [0.3, 1.7], [-0.4, 0.4])
    assert looked(time_s, at_deg, orientation_deg=orientation_deg).drift_deg == approx(0.8 * share, abs=0.005)


def test_dispersion_is_the_area_covered_inside_the_region(rate_hz):
    time_s = times(3, rate_hz)
    circling = lost(time_s, np.where(time_s < 2.2, np.exp(1j * np.pi * time_s), 3), 2.1, 2.5)
    assert looked(time_s, circling).dispersion_deg2 == approx(math.pi, rel=0.01)


@given(seed=st.integers(0, 10**6))
def test_hull_area_equals_scipys(rate_hz, seed):
    cloud = noisy(np.zeros(rate_hz), 1, seed).round(1)
    assert grating.hull_area(cloud) == approx(ConvexHull(np.c_[cloud.real, cloud.imag]).volume)


def test_small_saccades_are_those_from_a_third_of_a_degree_to_one(rate_hz):
    time_s = times(2, rate_hz)
    at_deg = path(time_s, (0.3, 0.5), (0.7, 0.35), (1.1, -1.2), (1.5, -1.2 + 0.8j))
    assert looked(time_s, noisy(at_deg, 0.015)).small_saccades_per_min == approx(60)


def test_one_unsteady_eye_shows_between_the_eyes_and_a_constant_gap_does_not(rate_hz):
    time_s = times(2, rate_hz)
    circle = np.exp(2j * np.pi * time_s)
    for eyes in ((0.1 * circle, 1 + 0.4 * circle), (1 + 0.4 * circle, 0.1 * circle)):
        assert looked(time_s, *eyes).eye_gap_sd_deg == approx(0.3)
        assert looked(time_s, *eyes).eye_spread_difference_deg == approx(0.3)
        assert search.features(viewing("search", time_s, *eyes)).eye_gap_sd_deg == approx(0.3)


def test_one_eyes_stream_ignores_the_other_eye(rate_hz):
    time_s = times(2, rate_hz)
    eyes = 0 * time_s, np.exp(1j * np.pi * time_s)
    areas = [looked(time_s, *eyes, stream=stream).dispersion_deg2 for stream in Eye]
    assert areas == approx([0, math.pi, math.pi / 4], abs=0.03)
    assert math.isnan(looked(time_s, *eyes, stream=Eye.LEFT).eye_gap_sd_deg)


def circling_dot(time_s):
    """Ten degrees a second throughout."""
    return 8 * np.exp(1j * time_s * 10 / 8)


def followed(time_s, left, right=None, dot=circling_dot):
    flips_s = times(time_s[-1] + 0.1, 60)
    return pursuit.features(viewing("pursuit", time_s, left, right, target=track(flips_s, dot(flips_s))))


def test_tracking_error_and_its_difference_between_the_eyes(rate_hz):
    time_s = times(20, rate_hz)
    found = followed(time_s, 1.05 * circling_dot(time_s), 1.15 * circling_dot(time_s))
    assert found.tracking_error_deg == approx(0.8, abs=0.01)
    assert found.eye_error_difference_deg == approx(0.8, abs=0.01)
    assert found.eye_gap_sd_deg == approx(0.8, abs=0.01)


def test_both_gains_of_a_slow_eye(rate_hz):
    time_s = times(20, rate_hz)
    found = followed(time_s, 0.8 * circling_dot(time_s))
    assert (found.gain, found.smooth_gain) == approx((0.8, 0.8), abs=0.005)


def test_sideways_movement_raises_the_published_gain_alone(rate_hz):
    time_s = times(20, rate_hz)
    found = followed(time_s, (0.8 + 0.6j) * circling_dot(time_s))
    assert (found.gain, found.smooth_gain) == approx((1.0, 0.8), abs=0.005)


def test_gain_leaves_out_the_time_when_the_dot_is_slow(rate_hz):
    def dot(time_s):
        return np.interp(time_s, [0, 6, 8], [-9, -3, 9])

    time_s = times(8, rate_hz)
    assert followed(time_s, 0.7 * np.maximum(dot(time_s), -3), dot=dot).gain == approx(0.7, abs=0.005)


def test_catch_up_saccades_are_large_and_lower_the_error(rate_hz):
    time_s = times(6, rate_hz)
    # Away, back, away, back in two small steps, away, back.
    errors = path(time_s, (0.5, 2j), (1.2, 0), (2, 2j), (2.7, 1j), (3.4, 0), (4, 2j), (5, 0))
    found = followed(time_s, 4 * time_s - 12 + errors, dot=lambda time_s: 4 * time_s - 12)
    assert found.catch_up_saccades_per_min == approx(20)


def test_smooth_gain_is_not_raised_by_saccades(rate_hz):
    time_s = times(4, rate_hz)
    jumps = path(time_s, *((0.4 * count, 1.6 * count) for count in range(1, 10)))
    found = followed(time_s, 4 * time_s - 16 + jumps, dot=lambda time_s: 8 * time_s - 16)
    assert found.smooth_gain == approx(0.5, abs=0.01)


def test_onset_latency_waits_for_movement_the_dots_way(rate_hz):
    time_s = times(2, rate_hz)
    at_deg = np.interp(time_s, [0.1, 0.3, 0.6, 2], [0, -2, -2, 12])
    assert followed(time_s, at_deg, dot=lambda time_s: 9 * time_s).onset_latency_s == approx(0.6, abs=0.035)
    assert math.isnan(followed(time_s, 0, dot=lambda time_s: 9 * time_s).onset_latency_s)
