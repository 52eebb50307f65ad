"""Look at a grating and say which way its stripes run."""

import math
from functools import partial
from itertools import chain
from random import Random

from store.types.keys import ARROWS
from store.types.messages import say
from store.types.recording import OFFSET, ONSET
from store.types.scene import CENTRE, Ask, Gabor, Item, Picture, Scene
from tasks.common import answered, fixate, pressed
from tasks.script import Briefing, Now, PlannedTrial, Script, hold

ORIENTATIONS_DEG = range(0, 180, 15)
CONTRASTS = (0.2, 0.4, 0.8)
DIAMETER_DEG = 3.0
CYCLES_PER_DEG = 6.0
SHOWN_S = 2.0
BLANK_S = 1.0
LEAD_IN_S = 1.5
KEYS = {0: "down", 45: "right", 90: "up", 135: "left"}  # lying down, leaning right, standing, leaning left


def _legend(y_deg: float, size_deg: float) -> tuple[Item, ...]:
    """Coarse stripes of each kind, above the key that answers them."""
    items: list[Item] = []
    for place, orientation_deg in enumerate((135, 90, 0, 45)):
        x_deg = (place - 1.5) * 1.6 * size_deg
        key_at = x_deg, y_deg - 0.5 * size_deg
        items += [
            Gabor((x_deg, y_deg + 0.5 * size_deg), 1.4 * size_deg, 5 / size_deg, orientation_deg, 1.0, 0.0),
            Picture(key_at, 0.7 * size_deg, "key"),
            Picture(key_at, 0.4 * size_deg, f"arrow-{KEYS[orientation_deg]}"),
        ]
    return tuple(items)


BRIEFING = Briefing(
    say("Which way do the stripes go?"),
    say(
        "Say: Keep looking at the stripes. Press up if they stand, down if they lie flat, "
        "and left or right if they lean that way."
    ),
    Scene(_legend(0.0, 4.0)),
)


def key_for(orientation_deg: float) -> str:
    return KEYS[round(orientation_deg / 45) * 45 % 180]


def practice(rng: Random) -> list[PlannedTrial]:
    """One bold grating for each key, with the legend below it."""
    orientations_deg = rng.sample(list(KEYS), len(KEYS))
    return [_trial(rng, each, max(CONTRASTS), legend=_legend(-5.5, 2.0)) for each in orientations_deg]


def blocks(rng: Random, count: int) -> list[list[PlannedTrial]]:
    """Each block has every orientation once and every contrast four times; three have every pair once."""
    offsets = rng.sample(range(len(ORIENTATIONS_DEG)), len(ORIENTATIONS_DEG))
    made = []
    for block in range(count):
        pairs = [
            (orientation_deg, CONTRASTS[(offset + block) % len(CONTRASTS)])
            for orientation_deg, offset in zip(ORIENTATIONS_DEG, offsets, strict=True)
        ]
        rng.shuffle(pairs)
        made.append([_trial(rng, *pair, lead_in=place == 0) for place, pair in enumerate(pairs)])
    return made


def _trial(
    rng: Random, orientation_deg: float, contrast: float, lead_in: bool = False, legend: tuple[Item, ...] = ()
) -> PlannedTrial:
    gabor = Gabor(CENTRE, DIAMETER_DEG, CYCLES_PER_DEG, orientation_deg, contrast, rng.uniform(0, math.tau))
    conditions = {"orientation_deg": orientation_deg, "contrast": contrast}
    return PlannedTrial("grating", partial(_script, gabor, lead_in, legend), {**conditions})


def _script(gabor: Gabor, lead_in: bool, legend: tuple[Item, ...], now: Now) -> Script:
    """The timing is fixed. The answer only keeps the child looking, and may come during the blank."""
    if lead_in:
        yield from fixate(now, LEAD_IN_S)
    right_key = key_for(gabor.orientation_deg)
    steps = chain(
        hold(now, Scene((gabor, *legend), Ask.NAME_ORIENTATION, CENTRE, right_key), SHOWN_S, (ONSET, None)),
        hold(now, Scene(legend, Ask.NAME_ORIENTATION, None, right_key), BLANK_S, (OFFSET, None)),
    )
    yield next(steps)
    for step in steps:
        if now.keys and (key := pressed(now, ARROWS)):
            yield step._replace(events=step.events + answered(key, right_key))
            break
        yield step
    yield from steps
