"""The health worker's guide, to read on the screen or to print with its pictures."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content

from kiosk.i18n import _
from kiosk.reports import guide
from kiosk.reports.printing import PrintPage
from kiosk.tui.page import Action, Page, Text

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp


class GuidePage(Page[None]):
    def __init__(self) -> None:
        super().__init__()
        settings = self.kiosk.settings
        self.printing = PrintPage(lambda: guide.as_html(settings, print_now=True))

    def heading(self) -> str:
        return _("Guide for the health worker")

    def instruction(self) -> str:
        if self.printing.address:
            return _(
                "Print from the browser. If it did not open, go to {address}", address=self.printing.address
            )
        return _("Press P to see it with pictures, and to print it.")

    def help(self) -> str:
        return _(
            "The arrows move through the guide. It prints on two pages, in the language that you chose on "
            "the first screen. Keep a copy beside the laptop."
        )

    def body(self) -> ComposeResult:
        yield VerticalScroll(*map(_card, guide.parts(self.kiosk.settings)))

    def actions(self) -> list[Action]:
        return [Action("p", _("Print"), self._print), Action("escape", _("Back"), self.dismiss)]

    def _print(self) -> None:
        self.printing.open()
        self.redraw()

    def on_unmount(self) -> None:
        self.printing.close()


def _card(part: guide.Part) -> Text:
    tips = (
        Content.assemble((f"- {tip.title}", "bold $accent"), f"\n{tip.text}".rstrip()) for tip in part.tips
    )
    lines = [Content.styled(part.title, "bold $primary"), *tips]
    return Text(Content("\n").join(lines), classes="card")


async def show_guide(app: "KioskApp") -> None:
    await app.ask(GuidePage())
