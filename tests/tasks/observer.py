"""A simulated reader of letters. Its curve is not the staircase's: the shape, slope and lapses differ."""

from random import Random
from statistics import NormalDist

import numpy as np

from store.types.keys import ARROWS
from store.types.recording import Eye
from store.types.scene import Ask
from store.types.screen import Screen
from tasks.acuity.protocol import LETTER, LOGMAR, plan
from tests.tasks.playing import play

SCREEN = Screen(distance_cm=300)


def reader(rng, threshold, spread=0.1, lapses=0.03, unsure=ARROWS):
    def keys(scene, time_s):
        if scene.ask is not Ask.NAME_OPTOTYPE:
            return ()
        (letter,) = scene.items
        if rng.random() < lapses:
            return (rng.choice([key for key in ARROWS if key != letter.name]),)
        seen = rng.random() < NormalDist(threshold, spread).cdf(letter.logmar)
        return (letter.name if seen else rng.choice(unsure),)

    return keys


def measure(seed, threshold, **traits):
    """The acuity found in one eye, and the letters that it took."""
    trial = plan(seed, SCREEN, Eye.RIGHT)[-1]
    played = play(trial.script, keys=reader(Random(f"reader {seed}"), threshold, **traits), frame_s=0.3)
    return played.values(LOGMAR)[0], len(played.values(LETTER))


def recovery(runs, **traits):
    """The share of runs within 0.1 logMAR, the mean error and the mean letters, over -0.1 to 0.9."""
    thresholds = np.linspace(-0.1, 0.9, runs)
    found, letters = np.array([measure(seed, each, **traits) for seed, each in enumerate(thresholds)]).T
    return np.mean(np.abs(found - thresholds) <= 0.1), np.mean(found - thresholds), letters.mean()
