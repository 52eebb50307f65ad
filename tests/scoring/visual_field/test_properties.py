import math
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import curve_fit, minimize_scalar

from scoring.visual_field.gaussian import fit_gaussian
from scoring.visual_field.properties import LAGS_S, cosine_similarity, observation_noise_deg2
from store.types.messages import UserError
from store.types.recording import Track
from tests.scoring.visual_field.traces import measured, noise, track, walk


def bell(x, amplitude, mean, sd):
    return amplitude * np.exp(-0.5 * ((x - mean) / sd) ** 2)


@given(st.floats(0.01, 1), st.floats(-0.8, 0.8), st.floats(0.015, 0.5))
def test_a_gaussian_is_recovered(amplitude, mean, sd):
    fit = fit_gaussian(LAGS_S, bell(LAGS_S, amplitude, mean, sd))
    assert fit == pytest.approx((amplitude, mean, sd, 1), abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_a_noisy_gaussian_is_fitted_as_scipy_fits_it(seed):
    y = bell(LAGS_S, 0.1, 0.3, 0.06) + np.random.default_rng(seed).normal(0, 0.015, len(LAGS_S))
    expected, _ = curve_fit(bell, LAGS_S, y, (0.1, 0.3, 0.06))
    r2 = 1 - np.sum((y - bell(LAGS_S, *expected)) ** 2) / np.sum((y - y.mean()) ** 2)
    assert fit_gaussian(LAGS_S, y) == pytest.approx((*expected, 1 - (1 - r2) * 120 / 118), abs=1e-4)


@pytest.mark.parametrize(
    "y",
    [
        0 * LAGS_S,
        -bell(LAGS_S, 1, 0, 0.5),
        bell(LAGS_S, 1, 1.3, 0.2),
        bell(LAGS_S, 1, 0, 3),
    ],
    ids=["flat", "a dip", "beyond the end", "too wide"],
)
def test_a_fit_that_ends_on_a_bound_is_missing(y):
    assert np.isnan(fit_gaussian(LAGS_S, y)).all()


@pytest.mark.parametrize("delay", [0, 7, 18])
def test_a_pure_delay_has_a_lag_but_no_measurable_width(delay):
    blob = walk(np.random.default_rng(0), 1200 + delay)
    found = measured([(track(blob[:1200]), track(blob[delay:]))]).x
    assert (found.ccg_amplitude, found.ccg_lag_s) == pytest.approx((1, delay / 60), abs=0.015)
    assert math.isnan(found.ccg_sd_s)


def test_the_error_distribution_gives_the_offset_and_spread_of_each_axis():
    rng = np.random.default_rng(0)
    blobs = [walk(rng) for _ in range(12)]
    errors = [rng.normal(-0.6, 0.3, 1200) + 1j * rng.normal(0.2, 0.15, 1200) for _ in blobs]
    found = measured([(track(blob + error), track(blob)) for blob, error in zip(blobs, errors, strict=True)])
    for axis, offset_deg, sd_deg in ((found.x, 0.6, 0.3), (found.y, 0.2, 0.15)):
        peak_share = 0.1 / (sd_deg * math.sqrt(2 * math.pi))
        assert astuple(axis)[:4] == pytest.approx((peak_share, offset_deg, sd_deg, 1), rel=0.04)


@pytest.mark.parametrize(("lag_s", "sd_s"), [(0.15, 0.03), (0.31, 0.06)])
def test_the_correlogram_is_the_follower_s_impulse_response(lag_s, sd_s):
    rng, response = np.random.default_rng(1), bell(np.arange(60) / 60, 1, lag_s, sd_s)
    blobs = [walk(rng) for _ in range(20)]
    pairs = [(track(np.convolve(blob, response / response.sum())[:1200]), track(blob)) for blob in blobs]
    found = measured(pairs)
    for axis in found.x, found.y:
        assert astuple(axis)[4:8] == pytest.approx((1 / np.linalg.norm(response), lag_s, sd_s, 1), rel=0.05)


def test_cosine_similarity_is_about_the_screen_s_centre():
    angles = np.linspace(0, 20 * np.pi, 1200, endpoint=False)
    assert cosine_similarity([(3 * np.sin(angles - 1), np.sin(angles))]) == pytest.approx(math.cos(1))
    assert cosine_similarity([(np.sin(angles) + 1, np.sin(angles))]) == pytest.approx(3**-0.5)


def kalman_follower(rng, noise_deg2, delay=12, step_deg2=0.01):
    posterior = step_deg2 / 2 * (math.sqrt(1 + 4 * noise_deg2 / step_deg2) - 1)
    gain = (step_deg2 + posterior) / (step_deg2 + posterior + noise_deg2)
    # The fit puts a zero before the first sample, which biases it unless the blob starts at its mean.
    out = rng.normal(0, step_deg2**0.5, 750).cumsum()
    blob, gaze = np.concatenate([np.zeros(60), out, out[::-1], -out, -out[::-1]]), [0.0] * delay
    for seen in blob + rng.normal(0, noise_deg2**0.5, len(blob)):
        gaze.append(gaze[-1] + gain * (seen - gaze[-1]))
    return np.array(gaze[: len(blob)]), blob


@pytest.mark.parametrize(
    ("noise_deg2", "delay", "lag_s"), [(0.5, 12, 0.35), (4, 12, math.nan), (0.5, 6, 0.1)]
)
def test_the_observation_noise_of_a_kalman_filter_is_recovered(noise_deg2, delay, lag_s):
    rng = np.random.default_rng(2)
    pairs = [kalman_follower(rng, noise_deg2, delay) for _ in range(10)]
    assert observation_noise_deg2(pairs, lag_s) == pytest.approx(noise_deg2, rel=0.12)


def test_the_closed_form_is_the_likelihood_s_maximum():
    gaze, blob = kalman_follower(np.random.default_rng(3), 1.0)
    y, x = gaze[72:] - gaze[72:].mean(), blob[60:-12] - blob[60:-12].mean()
    q = np.mean(np.diff(x) ** 2)

    def surprise(r):
        p = q / 2 * (math.sqrt(1 + 4 * r / q) - 1)
        k = (q + p) / (q + p + r)
        return math.log(k * k * r) + np.mean((y - (1 - k) * np.append(0, y[:-1]) - k * x) ** 2) / (k * k * r)

    best = minimize_scalar(surprise, bounds=(0.01, 100)).x
    assert observation_noise_deg2([(gaze, blob)], 0.2) == pytest.approx(best, rel=1e-3)


def test_an_axis_on_which_the_target_stands_still_is_missing():
    rng = np.random.default_rng(4)
    blob = walk(rng).real + 0j
    found = measured([(track(np.roll(blob, 12) + noise(rng, 1200, 0.2)), track(blob))])
    assert np.isnan(astuple(found.y)).all()
    assert found.x.cosine_similarity > 0.8


@pytest.mark.parametrize(
    ("gaze", "target", "cause"),
    [
        (np.ones(600), np.zeros(600), "never moves"),
        (np.full(600, np.nan), np.arange(600) / 60, "No trial"),
        (np.ones(600), np.full(600, np.nan), "No trial"),
        (np.ones(60), np.arange(60) / 60, "No trial"),
    ],
)
def test_a_table_that_measures_nothing_says_why(gaze, target, cause):
    with pytest.raises(UserError, match=cause):
        measured([(track(gaze + 0j), track(target + 0j))])


def test_a_wild_time_does_not_fill_the_memory():
    wild = Track(np.append(np.arange(600) / 60, 1e12), np.arange(601) / 60, np.zeros(601))
    with pytest.raises(UserError, match="No trial"):
        measured([(wild, wild)])


@pytest.mark.filterwarnings("error")
@given(
    st.integers(0, 99), st.sampled_from([10, 30, 60, 250]), st.floats(0, 0.2), st.sampled_from([0, 0.05, 3])
)
def test_any_gaze_gives_properties_within_their_ranges_or_missing(seed, rate_hz, lost_share, noise_deg):
    rng = np.random.default_rng(seed)
    blob = walk(rng, 8 * rate_hz)
    gaze = rng.choice([0, 1, -1]) * blob + noise(rng, len(blob), noise_deg)
    start = rng.integers(len(blob))
    gaze[start : start + int(lost_share * len(blob))] = np.nan
    try:
        found = measured([(track(gaze, rate_hz), track(blob, rate_hz))])
    except UserError as error:
        assert noise_deg == 3, error
        return
    values = np.array([astuple(found.x), astuple(found.y)])
    assert not (values < [0, 0, 0, -np.inf, 0, -1, 0, -np.inf, 0, -1.001]).any()
    assert not (values > [1.2, 30, 30, 1, 1.2, 1, 1, 1, 1e18, 1.001]).any()
