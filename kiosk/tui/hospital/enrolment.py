"""Keys and fingerprints: making them, comparing them, and ending trust in them."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from kiosk.engine.exchange import drop_at
from kiosk.i18n import _
from kiosk.tui.day.operators import choose_secret
from kiosk.tui.day.parts import Column
from kiosk.tui.day.sticks import typed_path, wait_for
from kiosk.tui.dialogs import Entry, Notice, YesNo
from kiosk.tui.hospital.parts import HospitalPage, ListPage, ask_folder
from kiosk.tui.hospital.syncing import choose_drop
from kiosk.tui.page import Action, Text
from store.sync.keys import Card, check_label
from store.sync.site import Peer, Site
from store.types.messages import UserError, say

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

WHY_COMPARE = say(
    "A fingerprint proves who is at the other end. Take it from the other computer's own screen, in person "
    "or by telephone, and never from a file or a note that came with the stick."
)


class FingerprintCard(Text):
    def __init__(self, card: Card) -> None:
        super().__init__(classes="card day-big")
        self.border_title = _("This computer's fingerprint")
        self.show_card(card)

    def show_card(self, card: Card) -> None:
        self.show(card.fingerprint.replace(" ", "   "))


class OwnFingerprint(HospitalPage[None]):
    def __init__(self, card: Card, instruction: str) -> None:
        super().__init__()
        self._card, self._instruction = card, instruction

    def heading(self) -> str:
        return self._card.label

    def instruction(self) -> str:
        return self._instruction

    def help(self) -> str:
        return _(WHY_COMPARE)

    def body(self) -> ComposeResult:
        yield FingerprintCard(self._card)

    def actions(self) -> list[Action]:
        return [Action("enter", _("Continue"), self.dismiss), Action("escape", "", self.dismiss)]


async def ask_label(app: "KioskApp", heading: str, value: str = "") -> str | None:
    text = _("The other side sees this name. It is not encrypted, so do not use a person's name.")
    return await app.ask(
        Entry(heading, _("Type a name for this computer."), check_label, value=value, text=text, help=text)
    )


async def enrol(
    app: "KioskApp", site: Site, place: str, instruction: str, new_label: str = ""
) -> Card | None:
    def compare(typed: str) -> Card:
        with drop_at(app.settings, place) as drop:
            return site.enrol(drop, typed, new_label)

    typed, text = "", _(WHY_COMPARE)
    while answer := await app.ask(
        Entry(_("Enrol"), instruction, str, value=typed, text=text, help=_(WHY_COMPARE))
    ):
        try:
            return await wait_for(app, _("Enrol"), partial(compare, answer))
        except UserError as refusal:
            typed, text = answer, f"! {_(refusal.message)}"
    return None


async def enrol_with_hospital(app: "KioskApp", site: Site, place: str, *, new_keys: bool) -> bool:
    label = await ask_label(app, _("Enrol"), site.keys.label if site.role else "") if new_keys else ""
    if label is None or not await enrol(
        app, site, place, _("Type the 24 digits of the hospital's fingerprint."), label
    ):
        return False
    if new_keys:
        await app.ask(
            OwnFingerprint(site.keys.card, _("Read these digits to the hospital, which must type them in."))
        )
    return True


async def make_hospital_keys(app: "KioskApp", site: Site, label: str) -> None:
    heading = _("Key backup")
    folder = await ask_folder(
        app,
        heading,
        _("Type the folder for the backup of the hospital's keys."),
        _("Use a stick that stays locked away, not the one that carries bundles."),
    )
    passphrase = folder and await choose_secret(app, heading, _("Choose a passphrase for the backup."))
    if not (folder and passphrase):
        return
    backup = await wait_for(app, heading, lambda: site.make_hospital(label, folder, passphrase))
    await app.ask(
        Notice(
            heading,
            _("Put that stick away, and keep its passphrase apart."),
            text=_("Backed up to {path}.", path=backup),
        )
    )
    await app.ask(
        OwnFingerprint(site.keys.card, _("Sync next. Then each laptop enrols by typing these digits."))
    )


async def restore_hospital_keys(app: "KioskApp", site: Site) -> None:
    heading = _("Key backup")
    backup = await app.ask(
        Entry(
            heading,
            _("Type where the file is, or drag it onto this window."),
            typed_path,
            text="fieldgaze-keys-*.age",
        )
    )
    if backup is None:
        return
    if passphrase := await app.ask(Entry(heading, _("Passphrase of the key backup"), str, secret=True)):
        await wait_for(app, heading, lambda: site.restore_hospital(backup, passphrase))


class Laptops(ListPage[Peer]):
    def __init__(self, site: Site) -> None:
        super().__init__(Column(_("Laptop"), 0), Column(_("Fingerprint"), 30), Column("", 25))
        self._site = site

    def heading(self) -> str:
        return _("Laptops and keys")

    def instruction(self) -> str:
        return _("To add a laptop, let it enrol with these digits first.")

    def help(self) -> str:
        return (
            _(WHY_COMPARE)
            + "\n\n"
            + _(
                "Revoke a laptop that is lost. Replace the hospital's keys if they, or their backup and its "
                "passphrase, may have been stolen."
            )
        )

    def body(self) -> ComposeResult:
        yield FingerprintCard(self._site.keys.card)
        yield self.rows

    def read(self) -> Sequence[tuple[Peer, Sequence[str]]]:
        return [
            (peer, (peer.card.label, peer.card.fingerprint, _(peer.standing))) for peer in self._site.peers()
        ]

    def actions(self) -> list[Action]:
        return [
            self.step("enter", _("Enrol a laptop"), self._enrol),
            *self.on_selected("r", _("Revoke"), self._revoke),
            self.step("k", _("Replace keys"), self._replace_keys),
            self.back(),
        ]

    async def _enrol(self) -> None:
        if place := await choose_drop(self.kiosk, self._site.store):
            await enrol(self.kiosk, self._site, place, _("Type the 24 digits of the laptop's fingerprint."))

    async def _revoke(self, peer: Peer) -> None:
        text = _("Nothing more is taken from it or sent to it. Its keys can never be enrolled again.")
        if await self.kiosk.ask(YesNo(_("Revoke"), _("Revoke {site}?", site=peer.card.label), text=text)):
            self._site.revoke(peer)

    async def _replace_keys(self) -> None:
        text = _("Every laptop must then type the new fingerprint, and sends everything again.")
        if await self.kiosk.ask(YesNo(_("Replace keys"), _("Replace the hospital's keys?"), text=text)):
            await make_hospital_keys(self.kiosk, self._site, self._site.keys.label)
            self.query_one(FingerprintCard).show_card(self._site.keys.card)
