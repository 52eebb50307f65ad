"""Shows the slip, to print or to copy by hand."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from kiosk.i18n import SLIP_LANGUAGES, _, current_language
from kiosk.reports.printing import PrintPage
from kiosk.reports.slip import Slip, as_html, as_text, compose, short_form
from kiosk.settings import Settings
from kiosk.tui.page import Action, Page, Text
from store.records import Person, Visit
from store.types.result import Result


class SlipPage(Page[bool]):
    def __init__(
        self, person: Person, visit: Visit, results: list[Result], settings: Settings, practice: bool
    ) -> None:
        super().__init__()
        self._slip_in = partial(compose, person, visit, results, settings.programme, practice=practice)
        self.slip: Slip = self._slip_in(settings.programme.slip_language or current_language())
        self.printing = PrintPage(lambda: as_html(self.slip, print_now=True))

    def heading(self) -> str:
        return _("Guardian's slip") if self.slip.confidential else _("Slip")

    def instruction(self) -> str:
        if self.printing.address:
            return _(
                "Print from the browser. If it did not open, go to {address}", address=self.printing.address
            )
        if self.slip.confidential:
            return _("Give this slip to the guardian alone, never to the school.")
        return _("Print the slip, or copy the short form by hand and read it aloud.")

    def help(self) -> str:
        return _(
            "P opens the slip in the browser, ready to print on one page. No file is written, and the page "
            "is gone once you leave this screen. L changes the slip's language."
        )

    def body(self) -> ComposeResult:
        short = Text(short_form(self.slip), id="short", classes="card")
        short.border_title = _("Short form")
        yield short
        yield VerticalScroll(Text(as_text(self.slip), id="whole"), classes="card fill")

    def actions(self) -> list[Action]:
        return [
            Action("enter", _("Done"), lambda: self.dismiss(True)),
            Action("p", _("Print"), self._print),
            Action("l", _("Language"), self._next_language),
            Action("escape", _("Back"), lambda: self.dismiss(False)),
        ]

    def _print(self) -> None:
        self.printing.open()
        self.redraw()

    def _next_language(self) -> None:
        languages = list(SLIP_LANGUAGES)
        self.slip = self._slip_in(languages[(languages.index(self.slip.language) + 1) % len(languages)])
        self.query_one("#short", Text).show(short_form(self.slip))
        self.query_one("#whole", Text).show(as_text(self.slip))

    def on_unmount(self) -> None:
        self.printing.close()
