"""Pieces that several tasks use."""

import math
from collections.abc import Callable, Container, Generator, Sequence
from dataclasses import replace

from store.types.recording import ANSWER, CORRECT, STEADY_FROM, STEADY_UNTIL, Eye
from store.types.scene import CENTRE, Ask, Cross, Item, Picture, Scene
from store.types.screen import Point
from tasks.script import Briefing, Happening, Now, PlannedTrial, Script, Step, hold

CROSS = Scene((Cross(),), Ask.LOOK, CENTRE)
SLACK_S = 0.002  # keeps a flip that comes a hair early from adding a frame
DWELL_S = 0.3
BRIDGED_S = 0.1  # a loss of gaze this short does not end a dwell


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
    while (elapsed_s := now.time_s - start_s) < duration_s - SLACK_S:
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


def await_dwell(
    now: Now, scene: Scene, centre: Point, side_deg: float, limit_s: float, *events: Happening
) -> Generator[Step, None, bool]:
    """Show a scene until the gaze has dwelt in a square, and say whether it did so in time."""
    entered_s, last_inside_s = None, now.time_s
    for step in hold(now, scene, limit_s, *events):
        yield step
        if now.gaze is None:
            if now.time_s - last_inside_s > BRIDGED_S + SLACK_S:
                entered_s = None
        elif abs(now.gaze[0] - centre[0]) <= side_deg / 2 and abs(now.gaze[1] - centre[1]) <= side_deg / 2:
            last_inside_s = now.time_s
            if entered_s is None:
                entered_s = now.time_s
            if now.time_s - entered_s >= DWELL_S - SLACK_S:
                return True
        else:
            entered_s = None
    return False


def glide(start: Point, end: Point, duration_s: float, time_s: float) -> Point:
    """A straight path that starts and ends at rest."""
    share = (1 - math.cos(math.pi * time_s / duration_s)) / 2
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def in_test_order(seeing: Eye) -> tuple[Eye, ...]:
    """The right eye first, as in a clinic."""
    return seeing.sides[::-1]


def cover_picture(tested: Eye, at: Point, size_deg: float) -> Picture:
    return Picture(at, size_deg, "cover-left" if tested is Eye.RIGHT else "cover-right")


def answered(key: str | None, right_key: str) -> tuple[Happening, ...]:
    return ((ANSWER, key), (CORRECT, key == right_key)) if key else ()


def briefed(briefing: Briefing, trials: Sequence[PlannedTrial]) -> list[PlannedTrial]:
    """The trials, with the briefing before the first."""
    return [replace(trials[0], briefing=briefing), *trials[1:]]


def introduction(briefing: Briefing, *trials: PlannedTrial) -> list[PlannedTrial]:
    """A task's briefing, then these trials as practice."""
    return briefed(briefing, [replace(trial, practice=True) for trial in trials])
