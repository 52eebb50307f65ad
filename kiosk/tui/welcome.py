"""The first screen. It imports no work until it is chosen, so that it appears at once."""

from collections.abc import Awaitable, Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList

from kiosk.home import data_folder
from kiosk.i18n import LANGUAGES, _, current_language, set_language
from kiosk.tui.page import Action, Page, Text
from store.folders import is_set_up
from store.types.messages import say

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

LOGO = """\
   ▄▄▀▀▀▀▀▀▄▄
 ▄▀   ▄██▄   ▀▄    F I E L D G A Z E
 ▀▄   ▀██▀   ▄▀    {tagline}
   ▀▀▄▄▄▄▄▄▀▀"""

DOORS = (
    (say("Practice"), say("Try it on a simulated person. Needs nothing."), "kiosk.tui.practice:practise"),
    (
        say("Screening day"),
        say("Screen real people, and keep their results."),
        "kiosk.tui.day.start:screening_day",
    ),
    (
        say("Check the equipment"),
        say("Set up the headset, screen and sound."),
        "kiosk.tui.setup.check:check_equipment",
    ),
    (
        say("Hospital"),
        say("Take in sessions, enter diagnoses, train models."),
        "kiosk.tui.hospital.start:hospital",
    ),
)


class Welcome(Page[None]):
    def heading(self) -> str:
        return _("Welcome")

    def instruction(self) -> str:
        return _("Choose with the arrow keys, then press Enter.")

    def help(self) -> str:
        return _(
            "Practice needs no headset and no set-up, and never touches real records. The keys that work are "
            "always on the bottom line.\n\nData folder: {folder}",
            folder=data_folder(),
        )

    def body(self) -> ComposeResult:
        yield Text(LOGO.format(tagline=_("Eye screening, with no network needed")), id="logo")
        doors = OptionList(
            *(
                Content.assemble((f"{place}  {_(title)}\n", "bold"), f"   {_(about)}")
                for place, (title, about, _flow) in enumerate(DOORS, 1)
            )
        )
        doors.highlighted = int(is_set_up(data_folder()))
        yield doors
        if current_language() != "en":
            yield Text(_("Model-translated: a local clinician should check the wording."), classes="muted")

    def actions(self) -> list[Action]:
        return [
            Action("enter", _("Choose"), lambda: self._open(self.query_one(OptionList).highlighted or 0)),
            Action("g", _("Guide"), partial(self._start, "kiosk.tui.guide:show_guide")),
            Action("l", " / ".join(LANGUAGES.values()), self._next_language),
            Action("q", _("Quit"), self.app.exit),
            *(Action(str(index + 1), "", partial(self._open, index)) for index in range(len(DOORS))),
        ]

    def _open(self, index: int) -> None:
        self._start(DOORS[index][2])

    def _start(self, flow: str) -> None:
        steps: Callable[[KioskApp], Awaitable[None]] = resolve_name(flow)
        self.kiosk.flow(partial(steps, self.kiosk), then=self._start_afresh)

    def _next_language(self) -> None:
        languages = list(LANGUAGES)
        set_language(languages[(languages.index(current_language()) + 1) % len(languages)])
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.kiosk.context = ""
        self.call_later(self._rebuild)

    async def _rebuild(self) -> None:
        await self.recompose()
        self.query_one(OptionList).focus()
