"""Getting into the real records: first set-up, restoring, unlocking, and the lock that follows idleness."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from kiosk.home import data_folder
from kiosk.i18n import _
from kiosk.tui.day.lock import PassphrasePage, locking_when_idle
from kiosk.tui.day.operators import choose_passphrase, issue_recovery_key, replace_forgotten_passphrase
from kiosk.tui.day.sticks import restore_backup
from kiosk.tui.dialogs import Choice, Entry
from kiosk.tui.page import Action
from store.folders import is_set_up
from store.operators import check_name
from store.store import Store, set_up, unlock

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

Step = Callable[["KioskApp"], Awaitable[Store | None]]


@asynccontextmanager
async def unlocked(app: "KioskApp") -> AsyncIterator[Store | None]:
    """The real records, which lock when idle and close afterwards. None if the operator went back."""
    store = await _open(app)
    if store is None:
        yield None
        return
    with store, locking_when_idle(app, store):
        await replace_forgotten_passphrase(app, store)
        with app.showing(store.operator):
            yield store


async def _open(app: "KioskApp") -> Store | None:
    while True:
        if is_set_up(data_folder()):
            answer = await app.ask(Unlock())
        else:
            options: list[tuple[str, Step]] = [
                (_("Set up this computer"), _set_up),
                (_("Restore a backup from a stick"), restore_backup),
            ]
            answer = await app.ask(
                Choice(
                    _("First use"),
                    _("This computer has no records yet. What would you like to do?"),
                    options,
                    help=_(
                        "Setting up takes two minutes, and you need pen and paper. Restore if this computer "
                        "replaces another."
                    ),
                )
            )
        if answer is None:
            return None
        store = answer if isinstance(answer, Store) else await answer(app)
        if store:
            return store


async def _set_up(app: "KioskApp") -> Store | None:
    name = await app.ask(
        Entry(
            _("Set up"),
            _("Type your name."),
            check_name,
            text=_("It is kept with everything that you do here."),
        )
    )
    passphrase = name and await choose_passphrase(app, name)
    recovery_key = passphrase and await issue_recovery_key(app)
    return (
        set_up(data_folder(), name, passphrase, recovery_key)
        if name and passphrase and recovery_key
        else None
    )


class Unlock(PassphrasePage[Store | Step]):
    def actions(self) -> list[Action]:
        return [
            Action("enter", _("Unlock"), lambda: self.dismiss(unlock(data_folder(), self.typed()))),
            Action("f2", _("Restore a backup"), lambda: self.dismiss(restore_backup)),
            self.back(),
        ]
