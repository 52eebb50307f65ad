"""What every task is made of.

A trial is a generator that yields one `Step` a frame and ends when the trial does. It reads the time,
gaze and keys from `Now`, which the run loop refreshes between steps. It never sleeps, draws or reads a clock.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from store.types.messages import Message, Value
from store.types.recording import Eye
from store.types.scene import Scene
from store.types.screen import Point

Happening = tuple[str, Value]


@dataclass(slots=True)
class Now:
    time_s: float = 0.0  # when the coming frame will be seen, from the trial's first frame
    gaze: Point | None = None
    keys: tuple[str, ...] = ()  # answer keys pressed since the last step


class Step(NamedTuple):
    scene: Scene
    events: tuple[Happening, ...] = ()  # the loop stamps them with this frame's flip


Script = Iterator[Step]


@dataclass(frozen=True)
class Briefing:
    """A break: the operator reads `text` while the person sees `scene`, until the operator goes on."""

    title: Message
    text: Message
    scene: Scene


@dataclass(frozen=True)
class PlannedTrial:
    """A trial that can be started, and started again. Its number is its place in the plan."""

    task: str
    script: Callable[[Now], Script]
    conditions: dict[str, Value] = field(default_factory=dict)
    viewing: Eye = Eye.BOTH
    practice: bool = False
    round: int = 0
    briefing: Briefing | None = None  # comes before the trial
    gate: bool = False  # a check that must be passed: skipping it counts as being unable
    on_skip: Scene | None = None  # shown briefly if the operator skips the trial


def hold(now: Now, scene: Scene, duration_s: float, *events: Happening) -> Script:
    """Show one scene for a time, with `events` on its first frame."""
    # The slack keeps a flip that comes a hair early from adding a frame.
    end_s = now.time_s + duration_s - 0.002
    yield Step(scene, events)
    step = Step(scene)
    while now.time_s < end_s:
        yield step
