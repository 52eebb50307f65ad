from random import Random

import pytest

from store.types.messages import UserError
from store.types.recording import UNABLE, Eye
from store.types.screen import Screen
from tasks.acuity.protocol import LETTER, LOGMAR, drawable_sizes, plan
from tests.tasks.observer import SCREEN, measure, reader, recovery
from tests.tasks.playing import play

BLIND = 5.0


@pytest.mark.parametrize(
    "traits",
    [
        {"spread": 0.06},
        {"spread": 0.1},
        {"spread": 0.1, "lapses": 0.08},
        {"spread": 0.1, "unsure": ["space"]},
    ],
    ids=["steep", "usual", "careless", "will not guess"],
)
def test_the_threshold_is_found_within_a_line_in_25_letters(traits):
    within, _, letters = recovery(400, **traits)
    assert within >= 0.9
    assert letters <= 25


def test_guessing_never_reaches_a_pass_mark():
    assert min(measure(seed, BLIND)[0] for seed in range(400)) > 0.6


def test_sight_beyond_the_letters_is_reported_at_the_end_of_their_range():
    assert measure(0, -1.0, lapses=0)[0] == pytest.approx(-0.2, abs=0.02)
    assert measure(0, BLIND, unsure=["space"], lapses=0)[0] == pytest.approx(1.1, abs=0.02)


def test_an_eye_that_is_never_answered_for_ends_with_the_worst_acuity():
    assert play(plan(0, SCREEN, Eye.LEFT)[-1].script, frame_s=1, limit_s=1000).values(LOGMAR)[0] > 1


def test_practice_tells_a_child_who_understands_from_one_who_guesses():
    def unable(threshold):
        trials = (plan(seed, SCREEN, Eye.BOTH)[0] for seed in range(200))
        keys = reader(Random("reader"), threshold)
        return sum(bool(play(trial.script, keys=keys, frame_s=0.3).when(UNABLE)) for trial in trials) / 200

    assert unable(0.5) < 0.03
    assert unable(BLIND) > 0.95


@pytest.mark.parametrize(("seeing", "eyes"), [(Eye.BOTH, [Eye.RIGHT, Eye.LEFT]), (Eye.LEFT, [Eye.LEFT])])
def test_practice_comes_first_and_then_each_seeing_eye_with_the_other_covered(seeing, eyes):
    practice, *trials = plan(0, SCREEN, seeing)
    assert practice.practice and practice.viewing is seeing
    assert "3 m" in str(practice.briefing.text)
    assert [trial.viewing for trial in trials] == eyes
    for trial in trials:
        covered = "left" if trial.viewing is Eye.RIGHT else "right"
        assert f"Cover their {covered} eye" in str(trial.briefing.text)
        assert trial.briefing.scene.items[0].name == f"cover-{covered}"


def test_the_youngest_see_only_symbols():
    for trial in plan(0, SCREEN, Eye.BOTH, symbols=True):
        scenes = play(trial.script, keys=reader(Random(0), 0.2)).scenes
        assert {item.symbols for scene in scenes for item in scene.items} == {True}


def test_sizes_that_the_screen_cannot_draw_are_never_shown():
    coarse = Screen(1366, 768, distance_cm=200)
    assert min(drawable_sizes(coarse)) == -0.05
    played = play(plan(0, coarse, Eye.LEFT)[-1].script, keys=reader(Random(0), -1.0, lapses=0))
    assert min(played.values(LETTER)) == -0.05
    assert max(drawable_sizes(Screen(distance_cm=600))) == 0.95


@pytest.mark.parametrize(
    ("screen", "remedy"),
    [(Screen(distance_cm=100), "raise"), (Screen(width_cm=17, distance_cm=600), "lower")],
)
def test_a_screen_without_the_sizes_for_a_verdict_is_refused(screen, remedy):
    with pytest.raises(UserError, match=f"{remedy} display.acuity_distance_cm"):
        plan(0, screen, Eye.BOTH)
