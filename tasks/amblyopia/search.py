"""Count one kind of animal in an array."""

from functools import partial
from random import Random

from store.types.keys import DIGITS
from store.types.messages import say
from store.types.recording import OFFSET, ONSET
from store.types.scene import CENTRE, WHITE, Ask, Dot, Picture, Scene, Words
from tasks.common import answered, await_key
from tasks.script import Briefing, Now, PlannedTrial, Script, hold

ANIMALS = ("panda", "cat", "frog", "elephant", "lion", "rabbit", "owl", "monkey")
COUNTS = (3, 4, 4, 5, 5, 6, 6, 7)  # one for each trial, so that every child counts as many
KINDS_IN_ARRAY = 5
PICTURE_DEG = 2.8
SPACING_DEG = (4.8, 3.8)
PROMPT_S = 2.0
LIMIT_S = 60.0
REVEAL_S = 0.6

BRIEFING = Briefing(
    say("Count the animals"),
    say("Say: First you see one animal. Count how many of it are in the crowd, then press that number."),
    Scene(
        (
            *(
                Picture((4.0 * place - 10, 0.0), 3.6, name)
                for place, name in enumerate(("panda", "frog", "panda", "elephant"))
            ),
            Words((-10.0, -3.0), 1.5, "1"),
            Words((-2.0, -3.0), 1.5, "2"),
            Picture((6.0, 0.0), 2.4, "arrow-right"),
            Picture((10.0, 0.0), 3.6, "key"),
            Words((10.0, 0.2), 2.0, "2"),
        )
    ),
)


def practice(rng: Random) -> PlannedTrial:
    return _trial(rng, "panda", count=2, columns=3, rows=2)


def trials(rng: Random) -> list[PlannedTrial]:
    """Each animal is the one to count once."""
    animals, counts = rng.sample(ANIMALS, len(ANIMALS)), rng.sample(COUNTS, len(COUNTS))
    return [_trial(rng, *pair, columns=6, rows=4) for pair in zip(animals, counts, strict=True)]


def _trial(rng: Random, animal: str, count: int, columns: int, rows: int) -> PlannedTrial:
    others = rng.sample([name for name in ANIMALS if name != animal], KINDS_IN_ARRAY - 1)
    names = [animal] * count + [others[index % len(others)] for index in range(columns * rows - count)]
    rng.shuffle(names)
    places = [
        ((column - (columns - 1) / 2) * SPACING_DEG[0], ((rows - 1) / 2 - row) * SPACING_DEG[1])
        for row in range(rows)
        for column in range(columns)
    ]
    array = tuple(Picture(at, PICTURE_DEG, name) for at, name in zip(places, names, strict=True))
    return PlannedTrial("search", partial(_script, array, animal), {"animal": animal, "count": count})


def _script(array: tuple[Picture, ...], animal: str, now: Now) -> Script:
    prompt = Dot(CENTRE, 8.0, WHITE), Picture(CENTRE, 6.0, animal), Words((5.6, 0.0), 3.0, "?")
    yield from hold(now, Scene(prompt, Ask.LOOK, CENTRE), PROMPT_S)
    key = yield from await_key(now, Scene(array, Ask.COUNT, subject=animal), DIGITS, LIMIT_S, (ONSET, None))
    wanted = tuple(picture for picture in array if picture.name == animal)
    yield from hold(now, Scene(wanted), REVEAL_S, *answered(key, str(len(wanted))), (OFFSET, None))
