"""What capture sends on. Whole frames never leave it."""

from typing import NamedTuple, Protocol

from device.settings import Role
from store.types.arrays import Floats, Image
from store.types.messages import Message


class EyeReading(NamedTuple):
    """The pupil, in shares of the picture's width. NaN where there is none to use."""

    role: Role
    time_s: float
    x: float
    y: float
    major: float
    minor: float


class SceneReading(NamedTuple):
    time_s: float
    size: tuple[int, int]
    corners: dict[int, Floats]


class Glance(NamedTuple):
    """The cameras' state, a few times a second."""

    pictures: dict[Role, Image]
    fault: Message | None


Reading = EyeReading | SceneReading | Glance


class Feed(Protocol):
    def take(self, time_s: float) -> list[Reading]:
        """What has arrived by now. Never waits."""

    def close(self) -> None: ...
