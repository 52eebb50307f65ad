"""The Textual app: its look, and the running of flows from one page to the next."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import ClassVar, TypeVar

import rich.text
from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.screen import Screen
from textual.theme import Theme

from kiosk import settings
from kiosk.failures import explain
from kiosk.i18n import _, set_language
from kiosk.tui.dialogs import Notice
from kiosk.tui.page import Page
from kiosk.tui.welcome import Welcome

Answer = TypeVar("Answer")
KEY_WAIT_S = 0.1

THEME = Theme(
    name="fieldgaze",
    primary="#5fb3a8",
    secondary="#7aa2c8",
    accent="#e8c37a",
    foreground="#e4e9ec",
    background="#141c22",
    surface="#1b262e",
    panel="#24333d",
    success="#7cc48f",
    warning="#e8b85c",
    error="#ef8378",
)


class Backdrop(Screen[None]):
    """Lies under a flow, so that a key pressed between two of its pages lands nowhere."""


class KioskApp(App[None]):
    CSS_PATH = "kiosk.tcss"
    TITLE = "Fieldgaze"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = []

    def __init__(self, programme: settings.Settings) -> None:
        super().__init__()
        self.settings = programme
        self.context = ""  # top right of every page: the mode, the operator or the person
        self.testing = False  # a test is running, so the kiosk must not lock
        self.last_key_s = time.monotonic()
        self.animation_level = "none"
        self.register_theme(THEME)
        self.theme = THEME.name
        set_language(programme.programme.language)

    def get_default_screen(self) -> Screen[None]:
        return Welcome()

    async def on_event(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key) and not event.is_forwarded
        path = (self.focused or self.screen).ancestors_with_self[:-1] if typed else []
        if typed:
            self.last_key_s = time.monotonic()
        await super().on_event(event)
        # In a burst, a letter would otherwise overtake the Enter before it, which has further to go.
        with suppress(TimeoutError):
            async with asyncio.timeout(KEY_WAIT_S):
                for node in path:
                    handled = asyncio.Event()
                    if node.post_message(events.Callback(handled.set)):
                        await handled.wait()

    async def ask(self, page: Page[Answer]) -> Answer:
        """Show a page and wait for its answer. For use inside a flow."""
        return await self.push_screen_wait(page)

    def flow(self, steps: Callable[[], Awaitable[object]], then: Callable[[], object] | None = None) -> None:
        """Run a sequence of pages over the present one. A failure ends it with a plain sentence."""
        backdrop = Backdrop()
        self.push_screen(backdrop)

        async def guarded() -> None:
            try:
                await steps()
            except Exception as error:  # noqa: BLE001 - operators never see a traceback
                await self.ask(Notice(_("Something went wrong"), _(explain(error))))
            self._close_from(backdrop)
            if then:
                self.attempt(then)

        self.run_worker(guarded())

    @contextmanager
    def showing(self, subject: str) -> Iterator[None]:
        """Add whom the pages are about to their top right corner."""
        before = self.context
        self.context = " · ".join(filter(None, (subject, before)))
        try:
            yield
        finally:
            self.context = before

    def end_test(self, page: Screen[None]) -> None:
        """Close the test's page, and any help over it. The time until the idle lock starts again."""
        self.testing, self.last_key_s = False, time.monotonic()
        self._close_from(page)

    def _close_from(self, screen: Screen[None]) -> None:
        while self.is_running and screen in self.screen_stack:
            self.pop_screen()

    def attempt(self, action: Callable[[], object]) -> None:
        """Run an action. A failure is explained on the page, which stays as it was."""
        try:
            action()
        except Exception as error:  # noqa: BLE001 - operators never see a traceback
            if isinstance(self.screen, Page):
                self.screen.complain(_(explain(error)))

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback on its way out, with local variables that may hold names."""
        super()._handle_exception(error)
        self._exit_renderables[:] = [rich.text.Text(_(explain(error)))]


def run() -> None:
    app = KioskApp(settings.load())
    app.run(mouse=False)
    raise SystemExit(app.return_code)
