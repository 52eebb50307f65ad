import numpy as np
import pytest

from scoring.visual_field.blinks import fill_gaps
from scoring.visual_field.tracking import align, clean
from tests.scoring.visual_field.traces import noise, track, walk


def steady(rate_hz, seconds=4):
    return noise(np.random.default_rng(0), seconds * rate_hz, 0.02)


def removed_s(at_deg, rate_hz):
    eye = track(at_deg, rate_hz)
    gaze = clean(eye, eye)
    return gaze.time_s[~gaze.measured]


@pytest.mark.parametrize("rate_hz", [30, 60, 240])
@pytest.mark.parametrize("during", [8j, np.nan], ids=["flat", "missing"])
def test_a_spike_and_what_follows_it_go_with_a_margin(rate_hz, during):
    at_deg, start, stop = steady(rate_hz), rate_hz, round(1.2 * rate_hz)
    at_deg[start], at_deg[start + 1 : stop] = 8j, during
    gone_s = removed_s(at_deg, rate_hz)
    assert (gone_s[0], gone_s[-1]) == pytest.approx((1 - 5 / 60, 1.2 + 5 / 60), abs=1.6 / rate_hz)
    assert len(gone_s) == round((gone_s[-1] - gone_s[0]) * rate_hz) + 1


def test_a_fast_vertical_saccade_is_no_blink():
    at_deg = steady(60)
    at_deg[60:] += 8j
    assert len(removed_s(at_deg, 60)) == 0


def test_a_single_leap_is_removed():
    at_deg = steady(30)
    at_deg[45] += 5
    assert removed_s(at_deg, 30).tolist() == [1.5]


def test_filling_carries_on_a_curve_better_than_a_straight_line():
    whole = np.exp(2j * np.pi * np.arange(120) / 14)
    holed = whole.copy()
    holed[50:56] = np.nan
    straight = np.linspace(whole[49], whole[56], 8)[1:-1]
    filled = fill_gaps(holed)
    assert np.abs(filled - whole).max() < np.abs(straight - whole[50:56]).max() / 3
    assert (np.delete(filled, range(50, 56)) == np.delete(whole, range(50, 56))).all()


def test_a_saccade_cut_off_by_a_blink_is_not_carried_on():
    at_deg = np.concatenate([np.zeros(20), [1, 5, 11], np.full(30, np.nan), np.full(20, 15)]) + 0j
    assert np.abs(fill_gaps(at_deg)).max() < 20


def test_gaps_at_the_ends_and_side_by_side_are_filled_but_a_long_one_is_not():
    at_deg = np.full(300, 2 + 1j)
    at_deg[:5] = at_deg[-5:] = at_deg[20:25] = at_deg[26:30] = at_deg[100:200] = np.nan
    filled = fill_gaps(at_deg)
    assert np.isnan(filled[100:200]).all()
    assert np.delete(filled, range(100, 200)) == pytest.approx(2 + 1j)


@pytest.mark.parametrize(("lost_share", "kept"), [(0.32, True), (0.34, False)])
@pytest.mark.parametrize("frames_arrive", [True, False])
def test_a_trial_that_lost_more_than_a_third_is_discarded(lost_share, kept, frames_arrive):
    blob = walk(np.random.default_rng(1))
    whole = round(1200 * (1 - lost_share))
    eye = track(np.append(blob[:whole], [np.nan] * (1200 - whole) * frames_arrive))
    assert (align(clean(eye, eye), track(blob), 0, 20) is not None) == kept


@pytest.mark.parametrize("refresh_hz", [59.94, 75, 144])
def test_a_jump_stays_one_step_at_any_refresh_rate(refresh_hz):
    time_s = np.arange(21 * refresh_hz) / refresh_hz
    eye, blob = track(steady(60, 21)), track(10.0 * (time_s // 1.93 % 2) + 0j, refresh_hz)
    assert set(np.abs(np.diff(align(clean(eye, eye), blob, 0, 20).blob_deg))) == {0, 10}
