"""Pieces that several tasks use."""

from collections.abc import Callable, Container, Generator, Sequence
from dataclasses import replace

from store.types.recording import ANSWER, CORRECT, STEADY_FROM, STEADY_UNTIL
from store.types.scene import CENTRE, Ask, Cross, Item, Scene
from store.types.screen import Point
from tasks.script import Briefing, Happening, Now, PlannedTrial, Script, Step, hold

CROSS = Scene((Cross(),), Ask.LOOK, CENTRE)


def fixate(now: Now, duration_s: float) -> Script:
    """The central cross, marked as a span in which the headset's slip can be judged."""
    yield from hold(now, CROSS, duration_s - 0.02, (STEADY_FROM, None))
    yield Step(CROSS, ((STEADY_UNTIL, None),))


def follow(
    now: Now,
    draw: Callable[[Point], tuple[Item, ...]],
    path: Callable[[float], Point],
    duration_s: float,
    *events: Happening,
) -> Script:
    """Move a target along `path`, a function of the time since its first frame."""
    start_s = now.time_s
    while (elapsed_s := now.time_s - start_s) < duration_s:
        at = path(elapsed_s)
        yield Step(Scene(draw(at), Ask.LOOK, at), events)
        events = ()


def pressed(now: Now, keys: Container[str]) -> str | None:
    """The first of these keys that was pressed since the last frame."""
    for key in now.keys:
        if key in keys:
            return key
    return None


def await_key(
    now: Now, scene: Scene, keys: Container[str], limit_s: float, *events: Happening
) -> Generator[Step, None, str | None]:
    """Show a scene until one of `keys` is pressed. Keys from before its first frame do not count."""
    for step in hold(now, scene, limit_s, *events):
        yield step
        if key := pressed(now, keys):
            return key
    return None


def answered(key: str | None, right_key: str) -> tuple[Happening, ...]:
    return ((ANSWER, key), (CORRECT, key == right_key)) if key else ()


def briefed(briefing: Briefing, trials: Sequence[PlannedTrial]) -> list[PlannedTrial]:
    """The trials, with the briefing before the first."""
    return [replace(trials[0], briefing=briefing), *trials[1:]]


def introduction(briefing: Briefing, *trials: PlannedTrial) -> list[PlannedTrial]:
    """A task's briefing, then these trials as practice."""
    return briefed(briefing, [replace(trial, practice=True) for trial in trials])
