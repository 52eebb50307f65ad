"""The menu of what is seldom needed, on a laptop and at the hospital alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kiosk.i18n import _
from kiosk.tui.day.closing import AuditLog
from kiosk.tui.day.lock import Lock
from kiosk.tui.day.operators import manage_operators
from kiosk.tui.day.parts import Steps
from kiosk.tui.dialogs import Choice
from store.store import Store

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp


async def more(app: "KioskApp", store: Store, first: Sequence[tuple[str, Steps]] = ()) -> None:
    options = [*first, (_("Audit log"), lambda: app.ask(AuditLog(store)))]
    if not store.practice:
        options += [
            (_("Operators"), lambda: manage_operators(app, store)),
            (_("Lock, or change operator"), lambda: app.ask(Lock(store))),
        ]
    if steps := await app.ask(Choice(_("More"), _("What would you like to do?"), options)):
        await steps()
