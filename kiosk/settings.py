"""Reads `kiosk.toml` into the frozen settings that each package owns."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import msgspec

from device.settings import HeadsetSettings
from kiosk import batteries, typed_toml
from kiosk.engine.acuity import AcuitySettings
from kiosk.engine.red_flags import RedFlagSettings
from kiosk.home import data_folder
from kiosk.i18n import LANGUAGES, SLIP_LANGUAGES
from store.settings import DaySettings
from store.sync.settings import SyncSettings
from store.types.messages import Message, UserError
from tasks.settings import DisplaySettings

if TYPE_CHECKING:
    from kiosk.engine.battery import Battery

FILE_NAME = "kiosk.toml"
MAX_BYTES = 100_000
PREVALENCE = "prevalence_percent"
# The floor catches a fraction typed where a percentage belongs.
Prevalence = Annotated[float, msgspec.Meta(ge=0.1, le=90)]
Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]
Line = Annotated[str, msgspec.Meta(max_length=120)]  # more would push the slip onto a second page


@dataclass(frozen=True)
class Programme:
    site: Line = ""
    language: str = "en"
    slip_language: str = ""  # the operator's, when empty
    referral_place: Line = ""
    referral_when: Line = ""
    urgent_contact: Line = ""
    screen_again_months: Annotated[int, msgspec.Meta(ge=1, le=60)] = 12
    headset_share_percent: Percent = 10.0
    full_protocol_percent: Percent = 5.0

    def __post_init__(self) -> None:
        for name, known in (("language", LANGUAGES), ("slip_language", {"": "", **SLIP_LANGUAGES})):
            object.__setattr__(self, name, getattr(self, name).lower())
            if getattr(self, name) not in known:
                raise UserError("It must be one of {known}.", known=", ".join(filter(None, known)))


@dataclass(frozen=True)
class Settings:
    programme: Programme = field(default_factory=Programme)
    prevalence_percent: dict[str, float] = field(default_factory=dict)
    acuity: AcuitySettings = field(default_factory=AcuitySettings)
    red_flags: RedFlagSettings = field(default_factory=RedFlagSettings)
    headset: HeadsetSettings = field(default_factory=HeadsetSettings)
    display: DisplaySettings = field(default_factory=DisplaySettings)
    day: DaySettings = field(default_factory=DaySettings)
    sync: SyncSettings = field(default_factory=SyncSettings)

    def prevalence(self, battery: "Battery") -> float:
        percent = self.prevalence_percent.get(battery.key)
        return battery.prevalence if percent is None else round(percent / 100, 10)


def load() -> Settings:
    """From the data folder, or else the working folder. With no file, the defaults."""
    paths = (folder / FILE_NAME for folder in (data_folder(), Path.cwd()))
    path = next((path for path in paths if path.is_file()), None)
    return read(path) if path else Settings()


def read(path: Path) -> Settings:
    if path.stat().st_size > MAX_BYTES:
        raise UserError("{path} is too large to be a settings file; replace it.", path=str(path))
    document = typed_toml.read(path)
    settings = Settings()
    for name, table in _known_keys(document, [each.name for each in fields(Settings)], within="").items():
        if not isinstance(table, dict):
            raise UserError(
                "In kiosk.toml, {key} must be a section: write [{key}] on a line of its own.", key=name
            )
        section: Any = (
            _prevalences(table) if name == PREVALENCE else _section(getattr(settings, name), table, name)
        )
        settings = replace(settings, **{name: section})
    return settings


def _prevalences(table: dict[str, Any]) -> dict[str, float]:
    return {
        key: _convert(value, Prevalence, f"{PREVALENCE}.{key}")
        for key, value in _known_keys(table, batteries.KEYS, f"{PREVALENCE}.").items()
    }


def _section(section: Any, table: dict[str, Any], name: str) -> Any:
    """Keys are applied one at a time, so that whichever is refused can be named."""
    types = get_type_hints(type(section), include_extras=True)
    for key, value in _known_keys(table, types, f"{name}.").items():
        converted = _convert(value, types[key], f"{name}.{key}")
        try:
            section = replace(section, **{key: converted})
        except UserError as error:
            raise _wrong(f"{name}.{key}", error.message) from None
    return section


def _convert(value: object, kind: Any, key: str) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _wrong(key, f"{str(error).replace('`', '')}.") from None


def _wrong(key: str, cause: str | Message) -> UserError:
    return UserError("In kiosk.toml, {key} is wrong: {cause}", key=key, cause=cause)


def _known_keys(table: dict[str, Any], known: Collection[str], within: str) -> dict[str, Any]:
    """The table under our spelling of its keys. Letter case, and hyphen against underscore, do not matter."""
    spellings = {_plain(key): key for key in known}
    found = {}
    for written, value in table.items():
        key = spellings.get(_plain(written))
        if key is None:
            raise UserError(
                "In kiosk.toml, {key} is not a setting; use one of {known}.",
                key=within + written,
                known=", ".join(known),
            )
        if key in found:
            raise UserError("In kiosk.toml, {key} is set twice; keep one.", key=within + key)
        found[key] = value
    return found


def _plain(key: str) -> str:
    return key.lower().replace("-", "_")
