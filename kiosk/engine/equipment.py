"""What the equipment check has measured. It is kept in the data folder, and every later test uses it."""

from dataclasses import dataclass, field, replace

import msgspec

from device.settings import Hardware
from kiosk.home import data_folder
from store.files import write_whole
from store.types.messages import UserError
from store.types.screen import Screen
from tasks.settings import DisplaySettings

FILE_NAME = "equipment.json"


@dataclass(frozen=True)
class Monitor:
    size_px: tuple[int, int]
    is_main: bool
    width_cm: float
    gamma: float


@dataclass(frozen=True)
class Equipment:
    hardware: Hardware = field(default_factory=Hardware)
    monitor: Monitor | None = None

    def display(self, settings: DisplaySettings) -> DisplaySettings:
        if self.monitor is None:
            return settings
        return replace(settings, width_cm=self.monitor.width_cm, gamma=self.monitor.gamma)

    def confirm(self, screen: Screen, is_main: bool) -> None:
        """Another screen's width would give every stimulus the wrong size, and nobody would see it."""
        found = (screen.width_px, screen.height_px), is_main
        if self.monitor and (self.monitor.size_px, self.monitor.is_main) != found:
            raise UserError("This is not the screen that was measured, so run the equipment check again.")


def load() -> Equipment:
    path = data_folder() / FILE_NAME
    if not path.is_file():
        return Equipment()
    try:
        return msgspec.json.decode(path.read_bytes(), type=Equipment)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise UserError("{path} is damaged, so run the equipment check again.", path=str(path)) from None


def save(equipment: Equipment) -> None:
    data_folder().mkdir(parents=True, exist_ok=True)
    write_whole(data_folder() / FILE_NAME, msgspec.json.encode(equipment))
