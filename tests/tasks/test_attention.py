import math
from collections import Counter
from itertools import cycle, groupby
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.types.keys import ANSWER_KEYS
from store.types.recording import OFFSET, ONSET, UNABLE, Eye
from store.types.scene import CENTRE, WHITE, Cross, Picture
from store.types.screen import Screen
from tasks.attention.protocol import plan
from tasks.attention.trials import CUE, REACHED, TIMEOUT
from tests.tasks.playing import FRAME_S, on_target, play

PLAN = plan(1, Screen(), Eye.BOTH)
HEARING = next(trial for trial in PLAN if trial.task == "delayed")


def at_15_right(task):
    wanted = {"eccentricity_deg": 15, "side": "right", "order": 1}
    return next(trial for trial in PLAN if trial.task == task and trial.conditions == wanted)


def looking(*spans):
    """Each span is its start in seconds and the gaze from then on."""
    return lambda scene, time_s: [CENTRE, *(gaze for from_s, gaze in spans if time_s >= from_s - 1e-6)][-1]


@given(st.integers(0, 2**32))
def test_each_task_has_practice_and_then_every_place_twice(seed):
    blocks = groupby(plan(seed, Screen(), Eye.BOTH), lambda trial: (trial.task, trial.practice))
    blocks = [(key, list(trials)) for key, trials in blocks]
    tasks = "prosaccade", "antisaccade", "delayed"
    assert [key for key, _ in blocks] == [(task, practice) for task in tasks for practice in (True, False)]
    assert all(trials[0].briefing for _, trials in blocks[::2])
    for _, trials in blocks[1::2]:
        assert Counter(tuple(trial.conditions.values()) for trial in trials) == {
            (far, side, order): 1 for far in (7, 15, 20) for side in ("left", "right") for order in (1, 2)
        }


def test_the_star_comes_after_the_cross_where_its_conditions_say_and_the_cross_stays():
    for trial in (trial for trial in PLAN if not trial.practice):
        played = play(trial.script)
        x_deg = trial.conditions["eccentricity_deg"] * {"left": -1, "right": 1}[trial.conditions["side"]]
        assert played.when(ONSET) == pytest.approx([1.5])
        assert played.scene_at(1.6).items == (Cross(), Picture((x_deg, 0), 4.4, "star"))


@pytest.mark.parametrize(
    ("gaze", "reached_s"),
    [
        (looking((2.0, (15, 0))), 2.3),
        (looking((2.0, (17.1, -2.1))), 2.3),
        (looking((2.0, (15, 0)), (2.2, CENTRE), (2.5, (15, 0))), 2.8),
        (looking((2.0, (15, 0)), (2.1, None), (2.15, (15, 0))), 2.3),
        (looking((2.0, (15, 0)), (2.1, None), (2.5, (15, 0))), 2.8),
        (looking((0.0, (15, 0))), 1.8),
    ],
    ids=["centre", "corner", "looks back", "lost sample", "blink", "there early"],
)
def test_the_frame_after_300_ms_of_dwell_ends_a_prosaccade(gaze, reached_s):
    played = play(at_15_right("prosaccade").script, gaze)
    assert played.when(REACHED) == played.when(OFFSET) == pytest.approx([reached_s + FRAME_S])


@pytest.mark.parametrize("gaze", [(17.3, 0), (15, 2.3), (-15, 0), (math.nan, math.nan), None])
def test_a_gaze_elsewhere_times_out(gaze):
    played = play(at_15_right("prosaccade").script, looking((2.0, gaze)))
    assert played.when(TIMEOUT) == pytest.approx([6.5])
    assert not played.when(REACHED)


@pytest.mark.parametrize(("gaze", "ending"), [(looking((2.0, (-15, 0))), REACHED), (on_target, TIMEOUT)])
def test_an_antisaccade_ends_with_a_white_cross_opposite_the_star(gaze, ending):
    trial = at_15_right("antisaccade")
    played = play(trial.script, gaze)
    (ended_s,) = played.when(ending)
    assert played.scene_at(ended_s) == trial.on_skip
    assert [(item.at, item.colour) for item in trial.on_skip.items[1:]] == [((-15, 0), WHITE)]


def test_the_cue_sounds_once_a_second_after_the_star_and_three_before_the_end():
    played = play(at_15_right("delayed").script, on_target)
    sounded_s = [time_s for time_s, scene in zip(played.times_s, played.scenes, strict=True) if scene.cue]
    assert sounded_s == played.when(CUE) == pytest.approx([2.5])
    assert len(played.scenes) * FRAME_S == pytest.approx(5.5)


def hears(after_s, missing=()):
    cues_s = []

    def keys(scene, time_s):
        if scene.cue:
            cues_s.append(time_s)
        due = cues_s and len(cues_s) not in missing and abs(time_s - cues_s[-1] - after_s) < FRAME_S / 2
        return ("space",) if due else ()

    return keys


@pytest.mark.parametrize(
    ("keys", "unable"),
    [
        (hears(0.5), False),
        (hears(1.2, missing=[1]), False),
        (hears(0.5, missing=[1, 3]), True),
        (hears(1.8), True),
        (lambda scene, time_s: (), True),
        (lambda scene, time_s: ("space",), True),
    ],
    ids=["hears", "misses one", "misses two", "late", "deaf", "presses all the time"],
)
def test_the_hearing_check_comes_before_any_delayed_trial(keys, unable):
    assert HEARING.practice and HEARING.gate
    assert bool(play(HEARING.script, keys=keys).when(UNABLE)) is unable


@pytest.mark.parametrize("presses_per_s", [0.1, 0.3, 1.0])
def test_a_deaf_child_who_guesses_rarely_passes(presses_per_s):
    rng = Random(0)

    def keys(scene, time_s):
        return ("space",) if rng.random() < presses_per_s * 0.1 else ()

    passes = sum(not play(HEARING.script, keys=keys, frame_s=0.1).when(UNABLE) for _ in range(300))
    assert passes <= 15


def test_nothing_on_the_screen_gives_the_beep_away():
    assert len({scene.items for scene in play(HEARING.script).scenes[:-1]}) == 1


places = st.sampled_from([(x, 0.0) for x in (-20, -15, -7, 0, 7, 15, 20)])
gazes = st.none() | places | st.tuples(st.floats(), st.floats())
spells = st.tuples(gazes, st.lists(st.sampled_from(ANSWER_KEYS), max_size=2), st.integers(1, 25))


@settings(max_examples=300)
@given(st.sampled_from(PLAN), st.lists(spells, min_size=1, max_size=12), st.floats(1 / 240, 0.2))
def test_no_trial_hangs_whatever_the_gaze_and_keys_do(trial, spells, frame_s):
    frames = [(gaze, tuple(keys)) for gaze, keys, count in spells for _ in range(count)]
    gaze, keys = (cycle(column) for column in zip(*frames, strict=True))
    played = play(trial.script, lambda *_: next(gaze), lambda *_: next(keys), frame_s, limit_s=30)
    assert played.times_s[-1] < (28 if trial is HEARING else 11)
