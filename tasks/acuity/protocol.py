"""Practice with both eyes open, then a staircase for each eye. The operator presses the person's answers."""

import math
from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path
from random import Random

from store.types.keys import ARROWS
from store.types.messages import UserError, say
from store.types.recording import UNABLE, Eye
from store.types.scene import CENTRE, Ask, Item, Optotype, Picture, Scene
from store.types.screen import Screen
from tasks.acuity.staircase import Staircase
from tasks.common import answered, await_key, cover_picture, in_test_order
from tasks.letters import CROWDED_STROKES, drawable
from tasks.script import Briefing, Now, PlannedTrial, Script, Step, hold

PROTOCOL_VERSION = 1
CARD = Path(__file__).parent / "card.svg"  # to print, for matching symbols
SYMBOLS_BELOW_YEARS = 5
LETTER = "letter"  # value: its size in logMAR
LOGMAR = "logmar"  # value: the eye's acuity

SIZES_LOGMAR = tuple(step / 20 for step in range(-4, 21))
NEEDED_LOGMAR = (0.0, 0.7)  # two lines past the strictest pass mark, and three past the mildest
CANNOT_TELL = "space"
ANSWER_S = 60.0
BLANK_S = 0.3
PRACTICE_LETTERS = 8
PRACTICE_RUN = 4
BLANK = Scene(background=1.0)


def plan(seed: int, screen: Screen, seeing: Eye, symbols: bool = False) -> list[PlannedTrial]:
    sizes = drawable_sizes(screen)
    rng = Random(seed)
    practice = partial(_practice, rng.getrandbits(32), max(sizes), symbols)
    planned = [
        PlannedTrial("acuity", practice, viewing=seeing, practice=True, briefing=_lesson(screen, symbols))
    ]
    for eye in in_test_order(seeing):
        script = partial(_measure, rng.getrandbits(32), sizes, symbols)
        planned.append(PlannedTrial("acuity", script, viewing=eye, briefing=_covering(screen, eye)))
    return planned


def drawable_sizes(screen: Screen) -> list[float]:
    """Refuse a screen that lacks the sizes on which a verdict rests."""
    smallest, largest = NEEDED_LOGMAR
    if not drawable(smallest, screen):
        raise UserError(
            "Small letters blur on this screen, so raise display.acuity_distance_cm in kiosk.toml."
        )
    if not drawable(largest, screen):
        raise UserError(
            "Large letters overflow this screen, so lower display.acuity_distance_cm in kiosk.toml."
        )
    return [size for size in SIZES_LOGMAR if drawable(size, screen)]


def _practice(seed: int, logmar: float, symbols: bool, now: Now) -> Script:
    """A run of right answers to the largest letters shows that the person knows what to do."""
    rng, run = Random(seed), 0
    for _ in range(PRACTICE_LETTERS):
        run = run + 1 if (yield from _ask(now, Optotype(CENTRE, logmar, rng.choice(ARROWS), symbols))) else 0
        if run == PRACTICE_RUN:
            return
    yield Step(BLANK, ((UNABLE, None),))


def _measure(seed: int, sizes_logmar: Sequence[float], symbols: bool, now: Now) -> Script:
    rng, staircase = Random(seed), Staircase(sizes_logmar)
    while not staircase.finished:
        letter = Optotype(CENTRE, staircase.size_logmar, rng.choice(ARROWS), symbols)
        staircase.record((yield from _ask(now, letter)))
    yield Step(BLANK, ((LOGMAR, round(staircase.logmar, 2)),))


def _ask(now: Now, letter: Optotype) -> Generator[Step, None, bool]:
    """The blank shows that a new letter has come, even when it is the same one."""
    scene = Scene((letter,), Ask.NAME_OPTOTYPE, background=BLANK.background)
    key = yield from await_key(now, scene, (*ARROWS, CANNOT_TELL), ANSWER_S, (LETTER, letter.logmar))
    yield from hold(now, BLANK, BLANK_S, *answered(key, letter.name))
    return key == letter.name


def _lesson(screen: Screen, symbols: bool) -> Briefing:
    """The four letters, each on the side of its arrow. For symbols, this is the matching card."""
    unit_deg = min(screen.half_span_deg)
    logmar = math.log10(0.5 * unit_deg * 60 / CROWDED_STROKES)
    items: list[Item] = []
    for name, (x, y) in zip(ARROWS, ((-1, 0), (1, 0), (0, 1), (0, -1)), strict=True):
        items += [
            Optotype((0.6 * x * unit_deg, (0.55 * y + 0.12) * unit_deg), logmar, name, symbols),
            Picture((0.19 * x * unit_deg, (0.17 * y + 0.12) * unit_deg), 0.17 * unit_deg, f"arrow-{name}"),
        ]
    metres = screen.distance_cm / 100
    text = (
        say("From {metres:g} m they point to the same shape on the card. Press its arrow.", metres=metres)
        if symbols
        else say("From {metres:g} m they point the way the E's legs go. Press that arrow.", metres=metres)
    )
    guessing = say("{how} Let them guess when unsure, and press Space if they will not.", how=text)
    return Briefing(say("How to answer"), guessing, BLANK._replace(items=tuple(items)))


def _covering(screen: Screen, eye: Eye) -> Briefing:
    picture = cover_picture(eye, CENTRE, 1.3 * min(screen.half_span_deg))
    text = (
        say("Cover their left eye, and watch for peeping. Distance glasses stay on.")
        if eye is Eye.RIGHT
        else say("Cover their right eye, and watch for peeping. Distance glasses stay on.")
    )
    return Briefing(say("One eye at a time"), text, BLANK._replace(items=(picture,)))
