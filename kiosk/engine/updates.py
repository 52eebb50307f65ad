"""What the run loop is asked to do, and what it tells whoever started it."""

from dataclasses import dataclass
from enum import Enum, auto

from device.simulated.person import Person
from device.tracker import HeadsetView
from kiosk.settings import Settings
from store.types.messages import Message
from store.types.recording import Eye, Recording, Trial
from store.types.scene import Scene
from store.types.screen import Point


@dataclass(frozen=True)
class Job:
    test: str
    settings: Settings
    language: str
    age_years: float
    seeing: Eye
    stand_in: Person | None = None  # in practice
    so_far: Recording | None = None  # to resume
    rendered: bool = True  # the stand-in's gaze comes through camera frames


class Phase(Enum):
    FIT = auto()
    CALIBRATION = auto()
    BRIEFING = auto()
    TRIAL = auto()
    PAUSED = auto()
    FAULT = auto()


@dataclass(frozen=True)
class Status:
    phase: Phase
    title: Message
    instruction: Message
    waiting: bool = False  # for the operator to go on


@dataclass(frozen=True)
class Live:
    """A glimpse of the run, several times a second."""

    scene: Scene
    gaze: Point | None
    headset: HeadsetView | None  # while it is being fitted
    markers_on_show: bool
    trials_done: int
    trials_planned: int


@dataclass(frozen=True)
class Header:
    """The recording without its trials, whenever that part changes."""

    recording: Recording


@dataclass(frozen=True)
class Ended:
    recording: Recording
    stopped: bool  # by the operator


@dataclass(frozen=True)
class Failed:
    reason: Message


Update = Status | Live | Header | Trial | Ended | Failed
