"""Operators, their passphrases, and the recovery key."""

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from kiosk.i18n import _
from kiosk.tui.day.parts import DayPage
from kiosk.tui.dialogs import Choice, Entry, Notice, YesNo
from kiosk.tui.page import Action, Text
from store.codes import as_meant
from store.keyring import check_passphrase, new_recovery_key
from store.operators import check_name
from store.store import Store
from store.types.messages import UserError

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp


async def choose_passphrase(app: "KioskApp", name: str) -> str | None:
    return await choose_secret(app, _("Passphrase"), _("{name}, choose a passphrase.", name=name))


async def choose_secret(app: "KioskApp", heading: str, instruction: str) -> str | None:
    def confirm(first: str, second: str) -> str:
        if first != second:
            raise UserError("The two do not match; type it again, or press Esc to choose another.")
        return second

    while first := await app.ask(
        Entry(
            heading,
            instruction,
            check_passphrase,
            secret=True,
            text=_("Three or four words that you will remember are best. Tell nobody."),
        )
    ):
        if await app.ask(Entry(heading, _("Type it once more."), partial(confirm, first), secret=True)):
            return first
    return None


class RecoveryKey(DayPage[bool]):
    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key

    def heading(self) -> str:
        return _("Recovery key")

    def instruction(self) -> str:
        return _("Write this key on paper, and keep it away from the computer.")

    def help(self) -> str:
        return _(
            "The records are encrypted. If every passphrase is forgotten, only this key opens them. "
            "It is not shown again, and nobody can make another without it or a passphrase."
        )

    def body(self) -> ComposeResult:
        yield Text(self.key.replace("-", " - "), classes="card day-big")
        yield Text(self.help())

    def actions(self) -> list[Action]:
        return [Action("enter", _("I have written it down"), lambda: self.dismiss(True)), self.back()]


async def issue_recovery_key(app: "KioskApp") -> str | None:
    """The key is typed back from the paper, because a wrong copy is found out only when it is needed."""
    key = new_recovery_key()

    def confirm(typed: str) -> str:
        if as_meant(typed) != as_meant(key):
            raise UserError("That is not the key; check your paper, or press Esc to see it again.")
        return key

    while await app.ask(shown := RecoveryKey(key)):
        if await app.ask(
            Entry(shown.heading(), _("Type the key from your paper."), confirm, help=shown.help())
        ):
            return key
    return None


async def _pick(app: "KioskApp", store: Store, instruction: str) -> str | None:
    return await app.ask(
        Choice(_("Operators"), instruction, [(name, name) for name in store.operators.names()])
    )


async def _change_passphrase(app: "KioskApp", store: Store) -> str | None:
    name = await _pick(app, store, _("Who needs a new passphrase?"))
    passphrase = name and await choose_passphrase(app, name)
    if name and passphrase:
        store.operators.set_passphrase(name, passphrase)
    return passphrase


async def replace_forgotten_passphrase(app: "KioskApp", store: Store) -> None:
    if store.operators.recovering and (passphrase := await _change_passphrase(app, store)):
        store.operators.sign_in(passphrase)


async def _add(app: "KioskApp", store: Store) -> object:
    name = await app.ask(Entry(_("Operators"), _("Type the new operator's name."), check_name))
    passphrase = name and await choose_passphrase(app, name)
    if name and passphrase:
        store.operators.add(name, passphrase)
    return passphrase


async def _remove(app: "KioskApp", store: Store) -> object:
    name = await _pick(app, store, _("Who should no longer open the records?"))
    if name is None or not await app.ask(YesNo(_("Operators"), _("Remove {name}?", name=name))):
        return None
    store.operators.remove(name)
    return name


async def _replace_recovery_key(app: "KioskApp", store: Store) -> object:
    if key := await issue_recovery_key(app):
        store.operators.replace_recovery_key(key)
    return key


async def manage_operators(app: "KioskApp", store: Store) -> None:
    options = [
        (_("Add an operator"), _add),
        (_("Change a passphrase"), _change_passphrase),
        (_("Remove an operator"), _remove),
        (_("Replace the recovery key"), _replace_recovery_key),
    ]
    step = await app.ask(
        Choice(
            _("Operators"), _("What would you like to do?"), options, text=", ".join(store.operators.names())
        )
    )
    if step and await step(app, store):
        await app.ask(Notice(_("Operators"), _("Done. Make a new backup, so that it has this change too.")))
