"""How a programme runs its screening days."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta


@dataclass(frozen=True)
class DaySettings:
    idle_lock_minutes: Annotated[float, Meta(gt=0, le=120)] = 5.0
    backup_folder: str = ""  # empty: whichever USB stick is plugged in
    consent_script: str = ""  # the programme's own approved wording, in place of the kiosk's
