"""Each of the 28 biomarkers, on a trace whose value is known by construction."""

import math

import numpy as np
import pytest
from pytest import approx

from scoring.attention import pupil
from scoring.attention.areas import Area, Layout
from scoring.attention.biomarkers import biomarkers
from scoring.attention.viewing import view
from store.types.recording import Event
from tests.scoring.traces import lost, noisy, path, saccade_duration_s, times, track, trial

SIDES = pytest.mark.parametrize("side", ["left", "right"])
RATES = pytest.mark.parametrize("rate_hz", [30, 120, 1200])
ONSET_S, CUE_S, OFFSET_S = 1.5, 2.5, 5.5


def scored(task, *looks, rate_hz=120, side="right", start=0, pupil_mm=None):
    """Looks are given for a stimulus 15 degrees to the right, and mirrored for one on the left."""
    time_s = times(6, rate_hz)
    at_deg = noisy(path(time_s, *looks, start=start), 0.02)
    eye = track(time_s, at_deg if side == "right" else -at_deg.conj(), pupil_mm and pupil_mm(time_s))
    conditions = {"eccentricity_deg": 15, "side": side}
    events = [Event(CUE_S, "cue")] if task == "delayed" else []
    return biomarkers(
        view(trial(task, eye, onset_s=ONSET_S, offset_s=OFFSET_S, events=events, conditions=conditions))
    )


@RATES
def test_counts_durations_and_amplitude_cover_the_time_with_the_stimulus(rate_hz):
    found = scored("prosaccade", (0.4, 0), (2, 10), (3, 15), (4, 15.6), (5.7, 0), start=-7, rate_hz=rate_hz)
    assert (found["fixations"], found["saccades"]) == (3, 2)
    assert found["trial_duration_s"] == 4
    assert found["fixation_duration_s"] == approx((4 - 0.043 - 0.032) / 3, abs=0.025)
    assert found["saccade_amplitude_deg"] == approx(7.5, abs=0.15)


@pytest.mark.parametrize("rate_hz", [120, 250, 1200])
def test_saccade_duration_and_speeds(rate_hz):
    found = scored("prosaccade", (2.003, 10), (3.001, 15), rate_hz=rate_hz)
    long_s, short_s = saccade_duration_s(10), saccade_duration_s(5)
    assert found["saccade_duration_s"] == approx((long_s + short_s) / 2, rel=0.1)
    assert found["saccade_speed_deg_s"] == approx((10 / long_s + 5 / short_s) / 2, rel=0.1)
    assert found["saccade_peak_speed_deg_s"] == approx(math.pi / 2 * 10 / long_s, rel=0.07)


@pytest.mark.parametrize("rate_hz", [30, 60])
def test_a_slow_camera_gives_no_saccade_duration_or_speed(rate_hz):
    found = scored("prosaccade", (2, 15), rate_hz=rate_hz)
    assert np.isnan(
        [found[f"saccade_{name}"] for name in ("duration_s", "speed_deg_s", "peak_speed_deg_s")]
    ).all()


@RATES
def test_pupil_measures(rate_hz):
    def triangle(time_s):
        return np.interp(time_s, [0, 1.5, 3.5, 5.5, 6], [2.5, 4, 6, 4, 3.5])

    found = scored("prosaccade", rate_hz=rate_hz, pupil_mm=triangle)
    sizes = [found[f"pupil_{name}_mm"] for name in ("mean", "max", "min", "sd")]
    assert sizes == approx([5, 6, 4, 2 / math.sqrt(12)], abs=0.04)


@SIDES
@RATES
@pytest.mark.parametrize(("task", "target"), [("prosaccade", 15), ("antisaccade", -15)])
def test_reaching_the_target(task, target, side, rate_hz):
    found = scored(task, (1.8, target + 1 + 1j), side=side, rate_hz=rate_hz)
    assert found["target_fixated"] == 1
    assert found["target_latency_s"] == approx(0.3 + saccade_duration_s(15), abs=0.02)
    missed = scored(task, (1.8, target + 2.5), side=side, rate_hz=rate_hz)
    assert missed["target_fixated"] == 0
    assert math.isnan(missed["target_latency_s"])


@SIDES
def test_unrelated_fixations_are_outside_the_centre_target_and_stimulus(side):
    looks = (2, 8), (2.5, 15 + 3j), (3, -15), (3.5, 0), (4, 15)
    assert scored("prosaccade", *looks, side=side)["unrelated_fixations"] == 3
    assert scored("antisaccade", *looks, side=side)["unrelated_fixations"] == 2


@SIDES
@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ([], (0, 0, 0, 0)),
        ([1.5, -15], (0, 1, 0, 1)),
        ([14, 16, -15], (2, 1, 1, 0)),
        ([-6, 6], (0, 1, 1, 1)),
        ([8], (0, 0, 1, 0)),
    ],
)
def test_sides_in_the_antisaccade_task(side, places, expected):
    found = scored("antisaccade", *enumerate(places, 2), side=side)
    names = ("stimulus_fixations", "proper_side_fixated", "wrong_side_fixated", "proper_side_first")
    assert tuple(found[name] for name in names) == expected


@SIDES
def test_a_search_is_two_or_more_fixations_around_the_target(side):
    first, lone, second = (
        [(2, -11), (2.3, -15 + 4j), (2.6, 0)],
        [(3, -11), (3.3, -5)],
        [(4, -19), (4.4, -11), (5, -15)],
    )
    found = scored("antisaccade", *first, *lone, *second, side=side)
    assert (found["searched"], found["searches"]) == (1, 2)
    assert found["search_duration_s"] == approx(0.6 + 1.0 - 0.045 - 0.052, abs=0.03)
    direct = scored("antisaccade", *lone, (4, -15), side=side)
    assert (direct["searched"], direct["searches"], direct["search_duration_s"]) == (0, 0, 0)


@SIDES
def test_target_fixations_before_and_after_the_cue(side):
    found = scored("delayed", (1.8, 15), (2.2, 0), (2.9, 14), (4, 15.5), side=side)
    assert (found["target_fixations"], found["timely_target_fixations"], found["early_target_fixations"]) == (
        3,
        2,
        1,
    )
    assert found["target_latency_s"] == approx(0.4 + saccade_duration_s(14), abs=0.02)
    assert scored("delayed", (1.8, 15), side=side)["target_fixated"] == 0


@pytest.mark.parametrize(
    ("start", "looks", "intruded"),
    [(0, [(1.8, 15)], 0), (15, [(0.3, 0)], 0), (0, [(0.6, 4j), (1, 0)], 1), (15, [], 1)],
)
def test_an_intrusive_saccade_leaves_the_cross_before_the_stimulus(start, looks, intruded):
    assert scored("delayed", *looks, start=start)["intrusive_saccade"] == intruded


@pytest.mark.parametrize(("task", "areas"), [("prosaccade", 6), ("antisaccade", 8), ("delayed", 6)])
def test_entropies(task, areas):
    # Centre, side, centre, above: the centre has half of the fixations and two exits.
    found = scored(task, (2, 15), (3, 0), (4, 6j))
    assert found["stationary_entropy"] == approx(1.5 / math.log2(areas))
    assert found["transition_entropy"] == approx(0.5 / math.log2(areas))
    assert (scored(task)["stationary_entropy"], scored(task)["transition_entropy"]) == (0, 0)


@pytest.mark.parametrize("stimulus_deg", [-7, 15, 20])
@pytest.mark.parametrize("mirrored", [False, True])
def test_the_screen_has_as_many_areas_as_entropy_is_scaled_by(stimulus_deg, mirrored):
    layout = Layout(stimulus_deg, mirrored)
    areas = {layout.area(complex(x, y)) for x in range(-22, 23) for y in range(-12, 13)}
    assert len(areas) == layout.area_count == (8 if mirrored else 6)
    assert layout.area(0j) is Area.CENTRE


def test_pupil_step_1_keeps_feasible_sizes():
    np.testing.assert_array_equal(pupil.feasible(np.array([1.4, 1.5, 9, 9.1])), [np.nan, 1.5, 9, np.nan])


def test_pupil_step_2_drops_jumps_and_about_a_fifth_of_clean_samples():
    sizes = np.random.default_rng(0).normal(4, 0.02, 12_000)
    sizes[600] = 3
    kept = pupil.without_jumps(times(100, 120), sizes)
    assert np.isnan(kept[599:602]).all()
    assert np.isnan(kept).mean() == approx(0.19, abs=0.02)


def test_pupil_step_3_needs_both_eyes_at_that_time():
    time_s = times(0.4, 10)
    _, sizes = pupil.both_eyes(
        [(time_s, np.array([4, np.nan, 4, 4])), (time_s + 0.02, np.array([5, 5, np.nan, 6]))]
    )
    np.testing.assert_array_equal(sizes, [4.5, np.nan, np.nan, 5])


def test_pupil_step_4_smooths_over_40_ms_and_skips_long_gaps():
    time_s = times(1, 1000)
    sizes = lost(time_s, lost(time_s, np.where(time_s < 0.2, 4, 5), 0.4, 0.44), 0.6, 0.66).real
    even_s, smoothed = pupil.resampled(time_s, sizes)
    assert np.diff(even_s) == approx(0.002)
    assert smoothed[[99, 109, 119]] == approx([4, 4.73, 5], abs=0.01)
    assert even_s[np.isnan(smoothed)][[0, -1]] == approx([0.6, 0.66], abs=0.003)


def test_a_tracker_without_pupil_sizes_gives_none():
    assert math.isnan(scored("prosaccade")["pupil_mean_mm"])
