import numpy as np
import pytest

from device.simulated.field import INTACT
from scoring.visual_field.eyes import score_eyes
from scoring.visual_field.field_map import Region, Response, responses, slowest_region, wait_map
from scoring.visual_field.tracking import Tracking
from store.types.recording import Eye
from tests.scoring.visual_field.people import PATTERNS, lost, one_eyed, pattern


def jump(wait_s, to_deg=12 + 6j, blink_s=(0, 0)):
    """Gaze and blob rest at 2 degrees right; the blob jumps at 1 s."""
    time_s = np.arange(180) / 60
    gaze_deg, blob_deg = (np.where(time_s >= at_s - 1e-9, to_deg, 2) for at_s in (1 + wait_s, 1))
    return responses(
        Tracking(time_s, gaze_deg, blob_deg, (time_s < blink_s[0]) | (time_s >= blink_s[1])), [1.0]
    )


def test_a_response_is_placed_from_the_gaze_and_timed_from_the_jump():
    assert jump(0.3) == [Response(10 + 6j, 0.3)]
    assert jump(9) == [Response(10 + 6j, 1.9)]
    assert jump(0.3, to_deg=4) == []


def test_a_wait_that_a_blink_explains_is_not_taken_for_a_blind_place():
    assert jump(0.6, blink_s=(1.0, 1.4)) == []
    assert jump(0.3, blink_s=(1.1, 1.3)) == jump(0.3)
    assert jump(9, blink_s=(1.0, 1.4)) == jump(9)


def test_the_map_has_its_top_row_first_and_shows_where_data_is_too_little():
    found = [Response(-30 + 10j, 1.0), Response(-13 + 20j, 2.0), Response(5 - 5j, 0.3)]
    waits_s = wait_map(found)
    assert waits_s[0, 0] == 1.5
    assert np.isnan(waits_s).sum() == waits_s.size - 1
    assert np.isnan(wait_map([])).all()
    assert slowest_region(found) is slowest_region([]) is None


def region_found(field, seed, side=Eye.RIGHT):
    [eye] = score_eyes(one_eyed(field, seed, side))
    return slowest_region(eye.responses)


def test_the_map_points_to_a_lost_half_or_quarter_in_either_eye():
    cases = [(region, side) for region in Region for side in Eye.BOTH.sides * 2]
    right = [
        region_found(lost(region), 500 + seed, side) is region for seed, (region, side) in enumerate(cases)
    ]
    assert np.mean(right) >= 0.9


def test_the_map_points_to_the_loss_in_real_patterns(shared_data):
    cases = list(PATTERNS.items()) * 4
    right = [
        region_found(pattern(shared_data, number), 600 + seed) is region
        for seed, (number, region) in enumerate(cases)
    ]
    assert np.mean(right) >= 0.9


def test_the_map_of_a_lost_half_is_slow_on_that_side_alone():
    [eye] = score_eyes(one_eyed(lost(Region.LEFT), 1))
    waits_s = wait_map(eye.responses)
    assert np.nanmedian(waits_s[:, :2]) > 0.8
    assert np.nanmedian(waits_s[:, 2:]) == pytest.approx(0.33, abs=0.1)


def test_a_whole_field_points_nowhere():
    assert [region_found(INTACT, seed) for seed in range(8)] == [None] * 8
