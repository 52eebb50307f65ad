"""Following the blob, and the practice that shows whether it is seen at all."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from store.types.recording import ONSET, UNABLE
from store.types.scene import CENTRE, Ask, Blob, Item, Scene
from store.types.screen import Point
from tasks.common import CROSS, await_dwell, fixate, follow, glide
from tasks.script import Now, Script, Step, hold
from tasks.visual_field.walk import position, walk

JUMP = "jump"  # on the first frame at the new place

FWHM_DEG = 0.43
CONTRAST = 0.05
CROSS_S = 1.5
TRIAL_S = 20.0
JUMP_EVERY_S = 2.0
JUMPS_PER_TRIAL = round(TRIAL_S / JUMP_EVERY_S) - 1

BOLD_CONTRAST = 0.3
PROBES = ((5.0, 4.0), (-5.0, -4.0), (-5.0, 4.0), (5.0, -4.0))
PROBE_GLIDE_S = 1.2
PROBE_LIMIT_S = 3.0
PROBE_AREA_DEG = 4.0
FEWEST_TRACKED_SHARE = 0.7
UNSEEN = Step(Scene(), ((UNABLE, None),))


def _blob(contrast: float, at: Point) -> tuple[Item, ...]:
    return (Blob(at, FWHM_DEG, contrast),)


def tracking(seed: Sequence[int], jumps: Sequence[Point], now: Now) -> Script:
    """With no jumps this is the smooth mode."""
    return _track(now, seed, TRIAL_S / (len(jumps) + 1), jumps, CONTRAST)


def practice(seed: Sequence[int], now: Now) -> Script:
    """A bold blob shows what to do. Then the faint one glides into each quadrant, until it is followed."""
    yield from _track(now, seed, JUMP_EVERY_S, PROBES[:1], BOLD_CONTRAST)
    tracked = []
    for step in _probe(now):
        tracked.append(now.gaze is not None)
        # Without gaze nothing was learned about the eye, and the fault is the equipment's.
        if step is not UNSEEN or np.mean(tracked) >= FEWEST_TRACKED_SHARE:
            yield step


def _track(
    now: Now, seed: Sequence[int], stretch_s: float, jumps: Sequence[Point], contrast: float
) -> Script:
    # Before the first frame, so that no flip waits for it.
    stretches = walk(np.random.default_rng(seed), stretch_s, jumps).tolist()
    yield from fixate(now, CROSS_S)
    for index, stretch in enumerate(stretches):
        event = JUMP if index else ONSET, None
        yield from follow(now, partial(_blob, contrast), partial(position, stretch), stretch_s, event)


def _probe(now: Now) -> Script:
    for place in PROBES:
        yield from hold(now, CROSS, 1.0)
        path = partial(glide, CENTRE, place, PROBE_GLIDE_S)
        yield from follow(now, partial(_blob, CONTRAST), path, PROBE_GLIDE_S)
        resting = Scene(_blob(CONTRAST, place), Ask.LOOK, place)
        if (yield from await_dwell(now, resting, place, PROBE_AREA_DEG, PROBE_LIMIT_S)):
            return
    yield UNSEEN
