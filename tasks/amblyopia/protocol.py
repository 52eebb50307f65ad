"""The 8 search trials, 72 gratings and 6 pursuit trials, dealt into six rounds."""

from dataclasses import replace
from itertools import islice
from random import Random

from store.types.messages import say
from store.types.recording import Eye
from store.types.scene import Picture, Scene
from store.types.screen import Screen
from tasks.amblyopia import gratings, pursuit, search
from tasks.common import briefed, introduction
from tasks.script import Briefing, PlannedTrial
from tasks.seating import Needs

PROTOCOL_VERSION = 1
NEEDS = Needs(
    half_width_deg=pursuit.AMPLITUDE_DEG[0] + pursuit.DIAMETER_DEG / 2,
    half_height_deg=pursuit.AMPLITUDE_DEG[1] + pursuit.DIAMETER_DEG / 2,
    distance_cm=60.0,
    cycles_per_deg=gratings.CYCLES_PER_DEG,
)
SEARCHES_BY_ROUND = (1, 1, 2, 1, 1, 2)
REST_BEFORE_ROUND = 3

REST = Briefing(
    say("A short rest"),
    say("Let the child blink and rest, with the headset left as it is."),
    Scene(tuple(Picture((6.0 * x, 0.0), 5.0, name) for x, name in ((-1, "cat"), (0, "star"), (1, "frog")))),
)


def plan(seed: int, screen: Screen, seeing: Eye) -> list[PlannedTrial]:
    """No eye is covered, and the trials are the same on every screen that `seat` accepts."""
    rng = Random(seed)
    searches = iter(search.trials(rng))
    planned = []
    for number, block in enumerate(gratings.blocks(rng, len(SEARCHES_BY_ROUND))):
        counting, following = list(islice(searches, SEARCHES_BY_ROUND[number])), [pursuit.trial(rng)]
        if number == 0:
            counting = introduction(search.BRIEFING, search.practice(rng)) + counting
            block = introduction(gratings.BRIEFING, *gratings.practice(rng)) + block
            following = introduction(pursuit.BRIEFING, pursuit.practice(rng)) + following
        elif number == REST_BEFORE_ROUND:
            counting = briefed(REST, counting)
        planned += [replace(trial, round=number, viewing=seeing) for trial in counting + block + following]
    return planned
