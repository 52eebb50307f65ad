"""The lock that covers the screen when nobody has touched the kiosk for a while."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from textual.app import ComposeResult
from textual.widgets import Input

from kiosk.i18n import _
from kiosk.tui.day.operators import replace_forgotten_passphrase
from kiosk.tui.day.parts import DayPage
from kiosk.tui.page import Action, Text
from store.store import Store

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

Answer = TypeVar("Answer")
WATCH_INTERVAL_S = 0.5


class PassphrasePage(DayPage[Answer]):
    def heading(self) -> str:
        return _("Locked")

    def instruction(self) -> str:
        return _("Type your passphrase.")

    def help(self) -> str:
        return _(
            "Each operator has a passphrase of their own. If you have forgotten yours, another operator can "
            "give you a new one, or you can type the recovery key that was written down at set-up."
        )

    def body(self) -> ComposeResult:
        yield Input(password=True, classes="lead")
        yield Text(_("Forgotten it? Type the recovery key instead."), classes="muted")

    def typed(self) -> str:
        """The box is emptied, ready for another try."""
        box = self.query_one(Input)
        secret, box.value = box.value, ""
        return secret


class Lock(PassphrasePage[None]):
    """Any operator may take over from here, and the page underneath is as it was left."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.opened = False

    def compose(self) -> ComposeResult:
        # The top line may name the person being screened.
        self._top_line, self.kiosk.context = self.kiosk.context, ""
        self._operator = self._store.operator
        yield from super().compose()

    def actions(self) -> list[Action]:
        return [Action("enter", _("Unlock"), self._unlock)]

    def _unlock(self) -> None:
        app, store = self.kiosk, self._store
        store.operators.sign_in(self.typed())
        app.context = self._top_line.removesuffix(self._operator) + store.operator
        self.opened = True
        if store.operators.recovering:
            app.flow(lambda: replace_forgotten_passphrase(app, store), then=self.dismiss)
        else:
            self.dismiss()


@contextmanager
def locking_when_idle(app: "KioskApp", store: Store) -> Iterator[None]:
    limit_s, watched_s = 60 * app.settings.day.idle_lock_minutes, time.time()

    def watch() -> None:
        # The monotonic clock stands still while the lid is shut, so sleep shows only on the other.
        nonlocal watched_s
        before_s, watched_s = watched_s, time.time()
        idle = max(time.monotonic() - app.last_key_s, watched_s - before_s) > limit_s
        locked = any(isinstance(screen, Lock) and not screen.opened for screen in app.screen_stack)
        if idle and not app.testing and not locked:
            app.push_screen(Lock(store))

    timer = app.set_interval(WATCH_INTERVAL_S, watch)
    try:
        yield
    finally:
        timer.stop()
