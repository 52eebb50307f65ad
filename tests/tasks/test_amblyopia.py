from collections import Counter
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.types.recording import ANSWER, CORRECT, OFFSET, ONSET, STEADY_FROM, STEADY_UNTIL, Eye
from store.types.screen import Screen
from tasks.amblyopia.gratings import key_for
from tasks.amblyopia.protocol import plan
from tests.tasks.playing import FRAME_S, play, pressing

seeds = st.integers(0, 2**32)


def scored(task, seed=1):
    return [trial for trial in plan(seed, Screen(), Eye.BOTH) if trial.task == task and not trial.practice]


@given(seeds)
def test_the_rounds_together_are_the_papers_trials(seed):
    assert len({trial.conditions["animal"] for trial in scored("search", seed)}) == 8
    assert [len(scored(task, seed)) for task in ("search", "grating", "pursuit")] == [8, 72, 6]
    pairs = Counter(tuple(trial.conditions.values()) for trial in scored("grating", seed))
    assert pairs == {(angle, contrast): 2 for angle in range(0, 180, 15) for contrast in (0.2, 0.4, 0.8)}


@given(seeds)
def test_each_round_is_balanced_and_in_the_papers_order(seed):
    rounds = [
        list(trials) for _, trials in groupby(plan(seed, Screen(), Eye.BOTH), lambda trial: trial.round)
    ]
    assert len(rounds) == 6
    for trials in rounds:
        assert [task for task, _ in groupby(trial.task for trial in trials)] == [
            "search",
            "grating",
            "pursuit",
        ]
        gratings = [trial.conditions for trial in trials if trial.task == "grating" and not trial.practice]
        assert sorted(each["orientation_deg"] for each in gratings) == list(range(0, 180, 15))
        assert Counter(each["contrast"] for each in gratings) == {0.2: 4, 0.4: 4, 0.8: 4}


@pytest.mark.parametrize("task", ["search", "grating", "pursuit"])
def test_each_task_begins_with_a_briefing_and_practice(task):
    first = next(trial for trial in plan(1, Screen(), Eye.BOTH) if trial.task == task)
    assert first.practice and first.briefing


def test_the_seed_alone_decides_what_is_shown_even_when_a_trial_is_repeated():
    def shown(trials):
        return [play(trial.script, frame_s=0.5).scenes for trial in trials]

    first = plan(5, Screen(), Eye.BOTH)
    assert shown(first) == shown(first) == shown(plan(5, Screen(), Eye.BOTH))
    assert shown(first) != shown(plan(6, Screen(), Eye.BOTH))


@given(seeds, st.integers(0, 7))
def test_one_digit_answers_a_search(seed, index):
    trial = scored("search", seed)[index]
    played = play(trial.script, keys=pressing(str(trial.conditions["count"]), 5.0))
    array = played.scene_at(3.0)
    assert len(array.items) == 24
    assert [picture.name for picture in array.items].count(array.subject) == trial.conditions["count"]
    assert played.values(CORRECT) == [True]
    assert played.when(OFFSET) == pytest.approx([5.0 + FRAME_S])


def test_a_wrong_count_is_recorded():
    played = play(scored("search")[0].script, keys=pressing("9", 5.0))
    assert (played.values(ANSWER), played.values(CORRECT)) == (["9"], [False])


@pytest.mark.parametrize("keys", [pressing("3", 2.0 - FRAME_S), pressing("left", 5.0)])
def test_an_unanswered_search_ends_after_a_minute(keys):
    played = play(scored("search")[0].script, keys=keys)
    assert played.when(OFFSET)[0] - played.when(ONSET)[0] == pytest.approx(60)
    assert not played.when(ANSWER)


@pytest.mark.parametrize("answer_s", [0.5, 2.0 - FRAME_S, 2.5])
def test_a_grating_lasts_two_seconds_whenever_it_is_answered(answer_s):
    trial = scored("grating")[1]
    played = play(trial.script, keys=pressing(key_for(trial.conditions["orientation_deg"]), answer_s))
    assert [bool(scene.items) for scene in played.scenes] == [True] * 120 + [False] * 60
    assert played.scenes[0].items[0][1:5] == (3.0, 6.0, *trial.conditions.values())
    assert played.when(ONSET) + played.when(OFFSET) == pytest.approx([0, 2])
    assert played.values(CORRECT) == [True]


def test_only_the_first_answer_to_a_grating_counts():
    played = play(scored("grating")[1].script, keys=lambda scene, time_s: ("up" if time_s < 1 else "down",))
    assert played.values(ANSWER) == ["up"]


def test_each_arrow_answers_three_orientations():
    keys = [key_for(angle) for angle in range(-15, 165, 15)]
    assert keys == ["down"] * 3 + ["right"] * 3 + ["up"] * 3 + ["left"] * 3


@pytest.mark.parametrize("frame_s", [1 / 60, 1 / 144])
def test_pursuit_spans_the_papers_range_and_peaks_near_ten_degrees_a_second(frame_s):
    for trial in scored("pursuit"):
        played = play(trial.script, frame_s=frame_s)
        path = played.targets(played.when(ONSET)[0])
        speed = np.hypot(*np.diff(path[:, 1:], axis=0).T) / frame_s
        assert played.when(STEADY_UNTIL)[0] - played.when(STEADY_FROM)[0] == pytest.approx(3, abs=0.03)
        assert len(path) * frame_s == pytest.approx(20)
        assert np.ptp(path[:, 1:], axis=0) == pytest.approx([30, 15], abs=0.01)
        assert 9 < speed.max() < 10
        assert speed[0] > 8  # well above the 5 deg/s by which pursuit onset is timed
