"""The one loop that plays any script, frame by frame, in real or virtual time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from kiosk.engine.rig import Rig
from store.types.keys import ANSWER_KEYS, Control
from store.types.messages import Message
from store.types.recording import Event, Track
from store.types.scene import Scene
from store.types.screen import Point
from tasks.script import Now, Script

NOWHERE = (np.nan, np.nan)
GLIMPSE_EVERY_S = 0.1
LATE_FLIP_FRAMES = 1.5


@dataclass(frozen=True)
class Played:
    """What a script showed, on the loop's clock."""

    target: Track
    events: tuple[Event, ...]
    end_s: float
    dropped_frames: int
    cut_by: Control | Message | None  # the operator's key, or what went wrong with the equipment

    @property
    def start_s(self) -> float:
        return float(self.target.time_s[0])


@dataclass
class Operator:
    """Someone watching the run from the terminal."""

    keys: Callable[[], Sequence[str]]
    glimpse: Callable[[Scene, Point | None], None]


class Loop:
    def __init__(self, rig: Rig, operator: Operator | None = None) -> None:
        self._rig, self._operator = rig, operator
        self._glimpse_due_s = -np.inf

    def play(
        self, script: Callable[[Now], Script], controls: Sequence[Control], *, heed_faults: bool = True
    ) -> Played:
        """Play to the script's end, or until one of `controls` is pressed or the equipment fails."""
        display, tracker, operator = self._rig.display, self._rig.tracker, self._operator
        flips_s: list[float] = []
        targets: list[Point] = []
        events: list[Event] = []
        cut_by: Control | Message | None = None
        now, start_s = Now(), display.next_flip_s()
        for scene, happenings in script(now):
            flip_s = display.show(scene)
            flips_s.append(flip_s)
            targets.append(scene.target or NOWHERE)
            if happenings:
                events.extend(Event(flip_s, name, value) for name, value in happenings)
            keys = display.keys()
            if tracker:
                now.gaze = tracker.latest(flip_s)
                cut_by = tracker.fault() if heed_faults else None
            if operator:
                keys = (*keys, *operator.keys())
                self._glimpse(operator, scene, now.gaze)
            now.keys = ()
            if keys:
                now.keys = tuple(key for key in keys if key in ANSWER_KEYS)
                cut_by = next((Control(key) for key in keys if key in controls), cut_by)
            if cut_by:
                break
            now.time_s = display.next_flip_s() - start_s

        time_s = np.array(flips_s)
        x_deg, y_deg = np.fromiter(chain.from_iterable(targets), float).reshape(-1, 2).T
        gaps = np.diff(time_s) * display.screen.refresh_hz
        return Played(
            Track(time_s, x_deg, y_deg),
            tuple(events),
            end_s=flips_s[-1] + 1 / display.screen.refresh_hz,
            dropped_frames=int(np.sum(np.round(gaps[gaps > LATE_FLIP_FRAMES]) - 1)),
            cut_by=cut_by,
        )

    def _glimpse(self, operator: Operator, scene: Scene, gaze: Point | None) -> None:
        # By the wall clock, since virtual time would flood the terminal.
        if time.perf_counter() >= self._glimpse_due_s:
            self._glimpse_due_s = time.perf_counter() + GLIMPSE_EVERY_S
            operator.glimpse(scene, gaze)
