"""Where a simulated person's eyes, head and headset are at one moment."""

from typing import NamedTuple

from store.types.recording import Eye


class EyePose(NamedTuple):
    x_deg: float  # the point on the screen that this eye is aimed at, in the screen's degrees
    y_deg: float
    opening: float  # of the lids, from 0 (shut) to 1
    pupil_mm: float
    covered: bool


class Pose(NamedTuple):
    left: EyePose
    right: EyePose
    head_cm: tuple[float, float, float]  # from the planned seat: right, up, and away from the screen
    head_deg: tuple[float, float, float]  # yaw (to the right), pitch (up), roll
    slip_mm: tuple[float, float]  # of the headset on the face: right, up

    def eye(self, side: Eye) -> EyePose:
        return self.left if side is Eye.LEFT else self.right
