"""What the run loop asks of a headset, real or simulated. Times here are the run loop's clock."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from store.types.arrays import Image
from store.types.messages import Message
from store.types.recording import Calibration, Eye, Track
from store.types.screen import Point


class Slip(Enum):
    NONE = auto()
    SUSPECTED = auto()  # the loop shows the validation points and calls `validate`


@dataclass(frozen=True, eq=False)
class EyeView:
    picture: Image | None = None  # small, grey and upright
    pupil: tuple[float, float, float] | None = None  # x, y and diameter, as shares of the picture's width


@dataclass(frozen=True, eq=False)
class HeadsetView:
    """What the fit screen shows."""

    left: EyeView = EyeView()
    right: EyeView = EyeView()
    scene: Image | None = None
    markers: tuple[Point, ...] = ()  # centres of those found, as shares of the scene picture's width
    markers_expected: int = 0
    distance_cm: float | None = None
    eye_advice: Message | None = None  # the first thing to fix about the eyes or the cameras
    screen_advice: Message | None = None  # about markers and distance, which need the markers on show

    @property
    def advice(self) -> Message | None:
        return self.eye_advice or self.screen_advice


class Tracker(Protocol):
    def latest(self, time_s: float) -> Point | None:
        """Take in what has arrived by now, and give the newest gaze. Called every frame."""

    def samples(self, start_s: float, end_s: float) -> tuple[Track, Track]:
        """Left and right gaze in that span. An eye that is covered or not calibrated is all NaN."""

    def view(self, viewing: Eye) -> HeadsetView:
        """The fit for a test of these eyes. A covered eye that can be seen is something to fix."""

    def fault(self) -> Message | None:
        """What is wrong with the equipment, until it has mended. Called every frame."""

    def calibrate(self, fit: Track, check: Track, viewing: Eye) -> Calibration:
        """Fit on the target's path in `fit`, judge on `check`, and use the accepted eyes from now on."""

    def slip(self, target: Point, start_s: float, end_s: float) -> Slip:
        """Judge the headset's seating from a span in which a fixation cross was shown."""

    def validate(self, check: Track) -> Calibration:
        """Judge the present calibration on new points, correcting a slip where that is safe."""

    def close(self) -> None: ...
