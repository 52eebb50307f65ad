"""One sync, on a laptop or at the hospital."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from kiosk.engine import exchange
from kiosk.engine.exchange import Synced
from kiosk.i18n import _
from kiosk.tui.day.parts import Column, Rows
from kiosk.tui.day.sticks import choose_stick
from kiosk.tui.hospital.parts import HospitalPage, ask_folder, with_progress
from kiosk.tui.page import Action, Text
from store.store import Store

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

USUAL_DROP_NOTE = "usual-drop"


async def choose_drop(app: "KioskApp", store: Store) -> str | None:
    """Asks nothing if kiosk.toml names a drop, the last one is there, or just one stick is plugged in."""
    if app.settings.sync.drop:
        return app.settings.sync.drop
    folder = await choose_stick(app, _("Sync"), store.db.note(USUAL_DROP_NOTE, str) or "")
    if folder is None:
        return None
    store.db.set_note(USUAL_DROP_NOTE, place := str(folder.resolve()))
    return place


async def run_sync(app: "KioskApp", store: Store, place: str) -> None:
    synced = await with_progress(
        app, _("Sync"), lambda progress: exchange.sync(store, app.settings, place, progress)
    )
    if await app.ask(Summary(synced, place)):
        elsewhere = await ask_folder(app, _("Sync"), _("Type the drop folder."), "")
        if elsewhere:
            store.db.set_note(USUAL_DROP_NOTE, str(elsewhere.resolve()))
            await run_sync(app, store, str(elsewhere))


class Summary(HospitalPage[bool]):
    """Answers True to sync with another folder."""

    def __init__(self, synced: Synced, place: str) -> None:
        super().__init__()
        self._synced, self._place = synced, place

    def heading(self) -> str:
        return _("Sync")

    def instruction(self) -> str:
        if self._synced.arrivals.referred:
            return _("A new model has referred people. Look at the follow-up list.")
        if self._synced.tally.set_aside or self._synced.tally.to_enrol or self._synced.arrivals.refused:
            return _("Sync is done, but not everything was taken in. Read the notes below.")
        if self._synced.tally.unreceipted.bundles:
            return _("Sync is done. Sync again once the other side has, to get its receipts.")
        return _("Sync is done. Nothing is waiting to be sent.")

    def help(self) -> str:
        return _(
            "Everything is kept, and sent again if need be, until the other side's signed receipt comes. "
            "So a lost or broken stick loses nothing, and syncing twice does no harm. If the drop is a "
            "stick, take it to the other side and sync there."
        )

    def body(self) -> ComposeResult:
        first, *others = self._synced.table()[0]
        counts = Rows[None](Column(first, 16), *(Column(title, 0) for title in others))
        counts.id, counts.MARK, counts.show_cursor, counts.can_focus = "hospital-counts", "", False, False
        yield counts
        yield VerticalScroll(
            Text(_("Drop: {place}", place=self._place), classes="muted lead"),
            *(Text(f"! {note}", classes="day-note") for note in self._synced.notes()),
        )

    def on_mount(self) -> None:
        self.query_one(Rows).fill([(None, row) for row in self._synced.table()[1:]])

    def actions(self) -> list[Action]:
        other = [Action("d", _("Use another drop"), lambda: self.dismiss(True))] * (
            not self.kiosk.settings.sync.drop
        )
        return [Action("enter", _("Done"), self.dismiss), *other, Action("escape", "", self.dismiss)]
