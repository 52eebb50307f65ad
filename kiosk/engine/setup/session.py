"""Starts the equipment check's process and listens to it."""

from device.process import Child, Closed
from kiosk.engine.setup.report import Depth, Finding, Prompt, Report, Request
from kiosk.i18n import _, current_language
from kiosk.settings import Settings
from store.types.messages import say

POLL_S = 0.1
CRASHED = say("The check broke off and saved nothing. Plug the headset in again, and check again.")


class CheckProcess(Child):
    def __init__(self, depth: Depth, settings: Settings) -> None:
        super().__init__("kiosk.engine.setup")
        self.send(Request(depth, settings, current_language()))
        self.prompt: Prompt | None = None

    def poll(self) -> Report | None:
        """Wait a moment for news. The report ends it."""
        for message in self.receive(POLL_S):
            if isinstance(message, Prompt):
                self.prompt = message
            else:
                return Report([Finding("check", False, CRASHED)]) if isinstance(message, Closed) else message
        return None


def lines(report: Report) -> list[str]:
    """What needs mending comes first."""
    findings = sorted(report.findings, key=lambda finding: finding.ok)
    return [f"{'+' if finding.ok else '!'} {_(finding.text)}" for finding in findings]


def summary(report: Report) -> str:
    return _("The equipment is ready.") if report.ready else _("Mend the lines marked ! and check again.")
