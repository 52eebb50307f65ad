"""Twelve trials of each saccade task, in the paper's order. This battery is never cut short."""

from collections import Counter
from dataclasses import replace
from functools import partial
from random import Random

from store.types.recording import Eye
from store.types.screen import Screen
from tasks.attention import briefings, hearing, trials
from tasks.common import introduction
from tasks.script import PlannedTrial
from tasks.seating import Needs

PROTOCOL_VERSION = 1
ECCENTRICITIES_DEG = (7, 15, 20)
REPEATS = 2
# The height is for the calibration points and the instructions.
NEEDS = Needs(max(ECCENTRICITIES_DEG) + trials.STIMULUS_DEG / 2, 7.75, distance_cm=65.0)
TASKS = {
    "prosaccade": (trials.prosaccade, briefings.PROSACCADE),
    "antisaccade": (trials.antisaccade, briefings.ANTISACCADE),
    "delayed": (trials.delayed, briefings.DELAYED),
}


def plan(seed: int, screen: Screen, seeing: Eye) -> list[PlannedTrial]:
    rng = Random(seed)
    planned = []
    for task, (_, briefing) in TASKS.items():
        if task == "delayed":
            check = PlannedTrial(task, partial(hearing.check, rng.getrandbits(32)), gate=True)
            planned += introduction(briefings.HEARING, check)
        # Practice goes from near to far, on alternate sides.
        first_side = rng.choice((-1, 1))
        practice = [first_side * (-1) ** index * each for index, each in enumerate(ECCENTRICITIES_DEG)]
        planned += introduction(briefing, *_trials(task, practice))
        places = [side * each for each in ECCENTRICITIES_DEG for side in (-1, 1)] * REPEATS
        planned += _trials(task, rng.sample(places, len(places)))
    return [replace(trial, viewing=seeing) for trial in planned]


def _trials(task: str, places_deg: list[int]) -> list[PlannedTrial]:
    script, _ = TASKS[task]
    shown: Counter[int] = Counter()
    made = []
    for x_deg in places_deg:
        shown[x_deg] += 1
        at = float(x_deg), 0.0
        made.append(
            PlannedTrial(
                task,
                partial(script, at),
                {
                    "eccentricity_deg": abs(x_deg),
                    "side": "left" if x_deg < 0 else "right",
                    "order": shown[x_deg],
                },
                on_skip=trials.feedback(at) if script is trials.antisaccade else None,
            )
        )
    return made
