"""The three saccade tasks. Each ends within a fixed time, whatever the gaze does."""

from store.types.recording import OFFSET, ONSET
from store.types.scene import WHITE, Ask, Cross, Picture, Scene
from store.types.screen import Point
from tasks.common import await_dwell, fixate
from tasks.script import Happening, Now, Script, Step, hold

REACHED = "reached"  # the gaze has dwelt in the target area
TIMEOUT = "timeout"
CUE = "cue"

STIMULUS_DEG = 4.4  # also the side of the target area
CROSS_S = 1.5
PROSACCADE_LIMIT_S = 5.0
ANTISACCADE_LIMIT_S = 8.0
FEEDBACK_S = 0.6
DELAY_S = 1.0
AFTER_CUE_S = 3.0


def prosaccade(at: Point, now: Now) -> Script:
    yield from fixate(now, CROSS_S)
    scene = _stimulus(at, Ask.LOOK)
    reached = yield from await_dwell(now, scene, at, STIMULUS_DEG, PROSACCADE_LIMIT_S, (ONSET, None))
    yield Step(Scene(), _ending(reached))


def antisaccade(at: Point, now: Now) -> Script:
    yield from fixate(now, CROSS_S)
    scene = _stimulus(at, Ask.LOOK_AWAY)
    reached = yield from await_dwell(
        now, scene, _mirror(at), STIMULUS_DEG, ANTISACCADE_LIMIT_S, (ONSET, None)
    )
    yield from hold(now, feedback(at), FEEDBACK_S, *_ending(reached))


def delayed(at: Point, now: Now) -> Script:
    yield from fixate(now, CROSS_S)
    scene = _stimulus(at, Ask.WAIT_FOR_CUE)
    yield from hold(now, scene, DELAY_S, (ONSET, None))
    after_cue = hold(now, scene, AFTER_CUE_S, (CUE, None))
    yield next(after_cue)._replace(scene=scene._replace(cue=True))
    yield from after_cue


def feedback(stimulus_at: Point) -> Scene:
    """The white cross where an antisaccade should land."""
    at = _mirror(stimulus_at)
    return Scene((Cross(), Cross(at, 3.0, WHITE)), Ask.LOOK, at)


def _stimulus(at: Point, ask: Ask) -> Scene:
    return Scene((Cross(), Picture(at, STIMULUS_DEG, "star")), ask, at)


def _mirror(at: Point) -> Point:
    return -at[0], at[1]


def _ending(reached: bool) -> tuple[Happening, ...]:
    return (REACHED if reached else TIMEOUT, None), (OFFSET, None)
