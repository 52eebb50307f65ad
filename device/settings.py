"""What the programme says about its headset, and what the set-up check has measured of it."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

from store.types.messages import UserError

RATES_HZ = (30, 120)
SIDES_PX = (128, 1920)
FIELDS_OF_VIEW_DEG = (40, 130)


class Role(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    SCENE = "scene"


EYE_ROLES = (Role.LEFT, Role.RIGHT)


@dataclass(frozen=True)
class HeadsetSettings:
    # A camera's number or a video file. Without one, the set-up check's finding is used.
    left_eye: int | str | None = None
    right_eye: int | str | None = None
    scene: int | str | None = None
    eye_size: tuple[int, int] = (640, 480)
    eye_rate_hz: float = 60.0
    scene_size: tuple[int, int] = (1280, 720)
    scene_fov_deg: float = 80.0  # across the picture; used until the set-up check has measured the lens
    printed_markers: bool = False

    def __post_init__(self) -> None:
        for key, values, (low, high) in (
            ("eye_size", self.eye_size, SIDES_PX),
            ("scene_size", self.scene_size, SIDES_PX),
            ("eye_rate_hz", [self.eye_rate_hz], RATES_HZ),
            ("scene_fov_deg", [self.scene_fov_deg], FIELDS_OF_VIEW_DEG),
        ):
            if not all(low <= value <= high for value in values):
                raise UserError(
                    "Set {key} to between {low} and {high}.", key=f"headset.{key}", low=low, high=high
                )
        if len(set(self.sources.values())) < len(self.sources):
            raise UserError("Give headset.left_eye, right_eye and scene each a camera or file of its own.")

    @property
    def sources(self) -> dict[Role, int | str]:
        named = zip(Role, (self.left_eye, self.right_eye, self.scene), strict=True)
        return {role: source for role, source in named if source is not None}


@dataclass(frozen=True)
class Lens:
    """A pinhole with radial distortion, centred on the picture."""

    focal_widths: float  # the focal length over the picture's width
    k1: float = 0.0

    @classmethod
    def nominal(cls, fov_deg: float) -> "Lens":
        return cls(0.5 / math.tan(math.radians(fov_deg / 2)))


@dataclass(frozen=True)
class Mount:
    """One camera as the set-up check found it."""

    address: str
    model: str
    quarter_turns: int = 0  # anticlockwise, to bring its picture upright
    signature: tuple[float, ...] = ()  # see device.capture.roles


@dataclass(frozen=True)
class Hardware:
    mounts: dict[Role, Mount] = field(default_factory=dict)
    lens: Lens | None = None
    delay_s: float = 0.0  # from a flip to the stamp of the frame that shows it
