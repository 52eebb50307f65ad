import numpy as np
import pytest
from scipy.signal import savgol_filter

from scoring.cleaning import Smoothing, clean, smooth
from scoring.quality import precision_deg
from scoring.saccades import find_movements
from store.types.recording import Track
from tests.scoring.traces import lost, noisy, path, times, track

RATES = pytest.mark.parametrize("rate_hz", [30, 60, 120])


def cleaned(time_s, at_deg, half_span_deg=None):
    return clean(track(time_s, at_deg), Track(), half_span_deg)


def test_the_cyclopean_stream_is_the_mean_of_the_eyes():
    time_s = times(1, 30)
    assert clean(track(time_s, 1 + 1j), track(time_s, 2 + 3j)).at_deg == pytest.approx(1.5 + 2j)


def test_eyes_are_paired_by_time_and_not_by_index():
    left_s, right_s = times(2, 30), times(2, 29)[3:] + 0.011
    gaze = clean(track(left_s, 10 * left_s), track(right_s, 10 * right_s))
    assert gaze.x_deg == pytest.approx(10 * gaze.time_s)


def test_losing_one_eye_makes_neither_a_gap_nor_a_saccade():
    time_s = times(3, 30)
    gaze = clean(track(time_s, lost(time_s, np.full(90, -1.0), 1, 2)), track(time_s, 1))
    assert gaze.at_deg == pytest.approx(0)
    assert gaze.measured.all()
    assert not find_movements(gaze).saccades


def test_the_other_eye_covers_frames_that_never_arrived():
    time_s = times(10, 30)
    left_s = np.delete(time_s, slice(30, 90))
    gaze = clean(track(left_s, left_s), track(time_s, lost(time_s, time_s, 5, 9)))
    assert gaze.time_s == pytest.approx(time_s)
    assert gaze.x_deg == pytest.approx(time_s)


def test_one_eyes_glitch_does_not_reach_the_mean():
    time_s = times(1, 120)
    glitch = np.where(np.arange(120) == 60, 12.0, 0.0)  # 1,440 deg/s, and half that in the mean
    assert clean(track(time_s, glitch), track(time_s, 0)).at_deg == pytest.approx(0)


@RATES
def test_samples_off_the_screen_are_lost(rate_hz):
    time_s = times(2, rate_hz)
    at_deg = np.where((time_s >= 1) & (time_s < 1.5), 10.5j, 9j)
    assert cleaned(time_s, at_deg, (17, 11)).measured.all()
    assert np.nanmax(cleaned(time_s, at_deg, (17, 10)).y_deg) == 9


@RATES
def test_a_blink_loses_a_thirtieth_of_a_second_on_each_side(rate_hz):
    time_s = times(3, rate_hz)
    gaze = cleaned(time_s, lost(time_s, 0 * time_s, 1, 1.3))
    assert gaze.measured_share(3) == pytest.approx(1 - (0.3 + 2 / 30) / 3)


@RATES
@pytest.mark.parametrize(("gap_s", "bridged"), [(6 / 30, True), (7 / 30, False)])
def test_gaps_of_up_to_200_ms_are_bridged_by_a_line(rate_hz, gap_s, bridged):
    time_s = times(3, rate_hz)
    gaze = cleaned(time_s, lost(time_s, 2 * time_s, 1, 1 + gap_s - 2 / 30))
    assert np.count_nonzero(~gaze.measured) == round(gap_s * rate_hz)
    assert np.allclose(gaze.x_deg, 2 * time_s) == bridged


def test_a_jump_in_the_clock_is_a_gap_and_takes_no_memory():
    time_s = np.r_[times(1, 500), 1e7 + times(1, 500)]
    gaze = cleaned(time_s, np.repeat([0, 5], 500))
    assert len(gaze.time_s) < 2000
    assert np.isnan(gaze.x_deg).any()
    assert not find_movements(gaze).saccades


@pytest.mark.parametrize(("rate_hz", "window"), [(30, 5), (90, 15)])
def test_smoothing_is_scipys_savitzky_golay_over_a_sixth_of_a_second(rate_hz, window):
    time_s = times(2, rate_hz)
    gaze = cleaned(time_s, noisy(0 * time_s, 0.1))
    inner = slice(window // 2, -(window // 2))
    assert smooth(gaze).y_deg[inner] == pytest.approx(savgol_filter(gaze.y_deg, window, 2)[inner])


@pytest.mark.parametrize("smoothing", Smoothing)
def test_smoothing_keeps_velocity_and_gaps_and_lowers_noise(smoothing):
    time_s = times(20, 30)
    glide = cleaned(time_s, lost(time_s, (0.3 + 0.4j) * time_s, 1, 2))
    assert np.nanmedian(smooth(glide, smoothing).velocity_deg_s) == pytest.approx(0.3 + 0.4j)
    assert (np.isnan(smooth(glide, smoothing).at_deg) == np.isnan(glide.at_deg)).all()
    assert smooth(cleaned(time_s, noisy(0 * time_s, 0.1)), smoothing).x_deg.std() < 0.075


@RATES
def test_precision_is_the_noise_whatever_the_eyes_do(rate_hz):
    time_s = times(60, rate_hz)
    moving = path(time_s, *((second, 5 * (-1) ** second) for second in range(0, 60, 3))) + 9j * np.sin(time_s)
    assert precision_deg(cleaned(time_s, noisy(moving, 0.1))) == pytest.approx(0.1, rel=0.08)
