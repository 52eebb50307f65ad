"""What passes between the equipment check and whoever started it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum

from device.setup.delivery import Delivery
from kiosk.engine.equipment import Equipment
from kiosk.settings import Settings
from store.types.messages import Message, UserError, say
from store.types.screen import Screen

STOPPED = say("The check was stopped before its end, and nothing was saved.")


class Depth(StrEnum):
    UNATTENDED = "unattended"  # all that needs nobody to answer
    MORNING = "morning"  # that, the test pattern, and which camera is which today
    GUIDED = "guided"


@dataclass(frozen=True)
class Request:
    depth: Depth
    settings: Settings
    language: str


@dataclass(frozen=True)
class Prompt:
    """An instruction, and the keys that answer it with their labels."""

    text: Message
    keys: dict[str, Message] = field(default_factory=dict)


@dataclass(frozen=True)
class Finding:
    topic: str
    ok: bool
    text: Message


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    cameras: list[Delivery] = field(default_factory=list)
    screen: Screen | None = None
    equipment: Equipment = field(default_factory=Equipment)

    @property
    def ready(self) -> bool:
        return all(finding.ok for finding in self.findings)

    def note(self, topic: str, ok: bool, good: Message, bad: Message) -> bool:
        self.findings.append(Finding(topic, ok, good if ok else bad))
        return ok

    @contextmanager
    def trying(self, topic: str) -> Iterator[None]:
        """A part of the check that cannot go on becomes a finding, and the rest goes on."""
        try:
            yield
        except UserError as error:
            self.problem(topic, error.message)

    def problem(self, topic: str, text: Message) -> None:
        self.findings.append(Finding(topic, False, text))
