from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.types.recording import ONSET, UNABLE, Eye
from store.types.scene import CENTRE, Blob
from store.types.screen import Screen
from tasks.visual_field.protocol import plan
from tasks.visual_field.trials import JUMP
from tasks.visual_field.walk import RANGE_DEG, RATE_HZ, field_points, walk
from tests.tasks.playing import on_target, play


def scored(task, seed=1):
    return [trial for trial in plan(seed, Screen(), Eye.LEFT) if trial.task == task and not trial.practice]


def path(trial, **options):
    played = play(trial.script, **options)
    return played.targets(played.when(ONSET)[0])


@pytest.mark.parametrize(
    ("seeing", "order"), [(Eye.BOTH, [Eye.RIGHT, Eye.LEFT]), (Eye.LEFT, [Eye.LEFT]), (Eye.RIGHT, [Eye.RIGHT])]
)
def test_each_seeing_eye_has_practice_and_six_rounds(seeing, order):
    rounds = [(task, number, False) for number in range(6) for task in ("smooth", "displaced")]
    expected = [(eye, *trial) for eye in order for trial in [("smooth", 0, True), *rounds]]
    assert [
        (each.viewing, each.task, each.round, each.practice) for each in plan(1, Screen(), seeing)
    ] == expected


def test_every_walk_differs_and_is_the_same_at_any_refresh_rate():
    trials = [trial for trial in plan(1, Screen(), Eye.BOTH) if not trial.practice]
    assert len({tuple(path(trial, frame_s=0.5)[2, 1:]) for trial in trials}) == 24
    slow, fast = (path(trials[1], frame_s=frame_s)[:, 1:] for frame_s in (1 / 60, 1 / 120))
    assert slow == pytest.approx(fast[::2])


def test_the_blob_is_the_papers_and_moves_for_twenty_seconds():
    played = play(scored("smooth")[0].script)
    moving = [scene for scene in played.scenes if isinstance(scene.items[0], Blob)]
    assert len(moving) == 1200
    assert all(scene.items == (Blob(scene.target, 0.43, 0.05),) for scene in moving)
    assert moving[0].target == pytest.approx(CENTRE)
    assert not played.when(JUMP)


def test_the_walk_has_the_authors_speed_and_smoothness():
    (stretch,) = walk(np.random.default_rng(0), 600.0)
    velocity = np.diff(stretch, axis=0) * RATE_HZ
    assert velocity.std(axis=0) == pytest.approx([11.7, 5.7], rel=0.04)
    # Noise smoothed by a Gaussian of SD s correlates by 1/e at a lag of 2s.
    lag = round(2 * 0.038 * RATE_HZ)
    assert np.corrcoef(velocity[lag:, 0], velocity[:-lag, 0])[0, 1] == pytest.approx(1 / np.e, abs=0.04)


@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_each_eye_is_tested_once_at_every_point_of_the_field(seed):
    jumps = []
    for trial in scored("displaced", seed):
        played = play(trial.script)
        targets = played.targets()
        assert np.all(np.abs(targets[:, 1:]) <= RANGE_DEG)
        assert np.subtract(played.when(JUMP), played.when(ONSET)) == pytest.approx(range(2, 20, 2))
        frames = np.searchsorted(targets[:, 0], played.when(JUMP))
        jumps += list(targets[frames, 1:] - targets[frames - 1, 1:])
    # A frame of the walk is in each measured jump.
    misses = np.linalg.norm(np.array(jumps)[:, None] - field_points(54), axis=2)
    assert sorted(misses.argmin(axis=1)) == list(range(54))
    assert misses.min(axis=1).max() < 1


class CountingGenerator(np.random.Generator):
    shuffles = 0

    def permutation(self, items):
        self.shuffles += 1
        return super().permutation(items)


def test_an_order_in_which_the_jumps_fit_is_always_found_quickly():
    for seed in range(600):
        rng = CountingGenerator(np.random.PCG64(seed))
        walk(rng, 2.0, field_points(54)[seed % 6 :: 6])
        assert rng.shuffles < 200


def test_the_points_cover_the_field_evenly_and_every_round_visits_every_quadrant():
    points = np.array(field_points(54))
    assert set(Counter(map(tuple, points > 0)).values()) <= {13, 14}
    assert all(len(set(map(tuple, points[number::6] > 0))) == 4 for number in range(6))
    grid = [(x, y) for x in range(-21, 22) for y in range(-15, 16) if np.hypot(x / 21, y / 15) < 0.9]
    farthest_deg = np.linalg.norm(np.array(grid)[:, None] - points, axis=2).min(axis=1).max()
    assert farthest_deg < np.hypot(3, 3)  # what a clinic's grid of 6 degrees leaves


def sees_only_bold(scene, time_s):
    return (
        scene.target
        if isinstance(scene.items and scene.items[0], Blob) and scene.items[0].contrast > 0.1
        else CENTRE
    )


def sees_one_quadrant(scene, time_s):
    return scene.target if scene.target and scene.target[0] > 0 > scene.target[1] else CENTRE


@pytest.mark.parametrize(
    ("gaze", "unable"),
    [
        (on_target, False),
        (sees_one_quadrant, False),
        (sees_only_bold, True),
        (lambda scene, time_s: None, False),
    ],
    ids=["sees", "sees one quadrant", "misses the faint blob", "not tracked"],
)
def test_practice_finds_an_eye_that_is_tracked_but_does_not_see_the_blob(gaze, unable):
    assert bool(play(plan(1, Screen(), Eye.BOTH)[0].script, gaze).when(UNABLE)) is unable
