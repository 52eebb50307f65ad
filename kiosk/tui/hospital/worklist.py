"""Who is to be examined, diagnoses by spreadsheet, and the random sample of passes."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from kiosk.engine import registry
from kiosk.engine.hospital import lists, sample, sheet
from kiosk.engine.hospital.diagnoses import read_number
from kiosk.i18n import _
from kiosk.tui.day.parts import Column
from kiosk.tui.day.roster import read_dated
from kiosk.tui.day.sticks import typed_path, wait_for
from kiosk.tui.dialogs import Choice, Entry, Notice
from kiosk.tui.hospital.parts import HOLDS_NAMES, SAVE_WHERE, ListPage, ask_folder, unused_path
from kiosk.tui.hospital.person import PersonPage
from kiosk.tui.page import Action, Text
from store.cases import Case
from store.store import Store
from store.types.messages import say

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp


class Worklist(ListPage[Case]):
    def __init__(self, store: Store) -> None:
        super().__init__(*map(Column, lists.worklist_header(), (9, 11, 0, 10, 10)))
        self._store, self._within_days = store, self.kiosk.settings.sync.attend_within_days

    def heading(self) -> str:
        return _("Worklist")

    def instruction(self) -> str:
        if self.entries == []:
            return _("Nobody is waiting to be examined.")
        return _("Choose the person whom you are examining.")

    def help(self) -> str:
        return _(
            "Urgent people had a warning sign and need to be seen today. The rest were referred, or were "
            "drawn at random from those who passed. The list does not say which, so as not to sway the "
            "examination. B saves a blank spreadsheet of these people, for examiners to fill in."
        )

    def read(self) -> Sequence[tuple[Case, Sequence[str]]]:
        return lists.worklist(self._store, date.today(), self._within_days)

    def actions(self) -> list[Action]:
        blank = [self.step("b", _("Blank sheet"), self._save_blank)] if self.entries else []
        opening = self.on_selected("enter", _("Open"), lambda case: self.kiosk.ask(PersonPage(case)))
        return [*opening, *blank, self.back()]

    async def _save_blank(self) -> None:
        heading = _("Blank sheet")
        if folder := await ask_folder(self.kiosk, heading, _(SAVE_WHERE), _(HOLDS_NAMES)):
            path = unused_path(folder, "diagnoses", ".csv")
            sheet.write_blank(path, [case for case, _cells in self.entries or ()])
            await self.kiosk.ask(Notice(heading, _("Saved as {path}.", path=path), text=_(SHEET_COLUMNS)))


SHEET_COLUMNS = say(
    "The sheet needs the columns id, condition, found (yes or no) and date. It may also have name, eye "
    "(right, left or both), type, clinician and clinical measures. A row with nothing under found is skipped."
)


class SheetPreview(ListPage[Case]):
    def __init__(self, store: Store, read: sheet.Sheet) -> None:
        super().__init__(*map(Column, lists.outcome_header(), (10, 11, 18, 0)))
        self._store, self._sheet = store, read

    def heading(self) -> str:
        return _("Diagnoses from a spreadsheet")

    def instruction(self) -> str:
        return _("Check these diagnoses: {count}. Nothing is saved yet.", count=len(self._sheet.rows))

    def help(self) -> str:
        return _(SHEET_COLUMNS)

    def read(self) -> Sequence[tuple[Case, Sequence[str]]]:
        return [(case, lists.outcome_cells(case, findings)) for case, findings in self._sheet.rows]

    def body(self) -> ComposeResult:
        yield self.rows
        yield Text(id="outcome", classes="day-note")

    def on_data_table_row_highlighted(self) -> None:
        if self.entries:
            *_examined, name, outcome = self.entries[self.rows.cursor_row][1]
            self.query_one("#outcome", Text).show(f"{name}  ·  {outcome}")

    def actions(self) -> list[Action]:
        return [
            Action("enter", _("Save"), lambda: self.kiosk.flow(self._save, then=self.dismiss)),
            self.back(),
        ]

    async def _save(self) -> None:
        count = await wait_for(
            self.kiosk, self.heading(), lambda: sheet.enter_sheet(self._store, self._sheet)
        )
        await self.kiosk.ask(Notice(self.heading(), _("New or corrected diagnoses: {count}.", count=count)))


async def import_diagnoses(app: "KioskApp", store: Store) -> None:
    heading, today = _("Diagnoses from a spreadsheet"), date.today()
    instruction = _("Type where the file is, or drag it onto this window.")
    if (path := await app.ask(Entry(heading, instruction, typed_path, text=_(SHEET_COLUMNS)))) is None:
        return
    if read := await read_dated(app, heading, partial(sheet.read_sheet, store, path, today)):
        await app.ask(SheetPreview(store, read))


def _read_percent(typed: str) -> float:
    return sample.check_percent(read_number(typed.strip().removesuffix("%")))


async def draw_sample(app: "KioskApp", store: Store) -> None:
    heading = _("Sample of passes")
    about = _(
        "A test's missed cases are only found by examining some of the people whom it did not refer. Each "
        "person is entered in one draw only, and only with consent to training and to contact."
    )
    waiting = await wait_for(
        app, heading, lambda: {key: len(sample.undrawn(store, key)) for key in registry.batteries()}
    )
    options = [
        (f"{_(battery.condition)}  ·  {_('People to draw from: {count}', count=waiting[key])}", key)
        for key, battery in registry.batteries().items()
    ]
    key = await app.ask(Choice(heading, _("For which condition?"), options, text=about, help=about))
    if key is None:
        return
    percent = await app.ask(
        Entry(heading, _("Type the share to draw, in per cent."), _read_percent, value="5", help=about)
    )
    if percent:
        draws = await wait_for(app, heading, lambda: sample.draw(store, key, percent))
        await app.ask(Notice(heading, _(sample.drawn(draws))))
