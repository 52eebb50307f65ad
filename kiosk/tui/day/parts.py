"""What the day's pages are built from."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Generic, TypeVar

import rich.text
from babel.dates import format_date
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from kiosk.i18n import _, current_language
from kiosk.tui.page import Action, Page
from store.records import Person

Answer = TypeVar("Answer")
Item = TypeVar("Item")
Steps = Callable[[], Awaitable[object]]


class DayPage(Page[Answer | None]):
    CSS_PATH = Path(__file__).with_name("day.tcss")
    SCOPED_CSS = False

    def back(self) -> Action:
        return Action("escape", _("Back"), self.dismiss)


@dataclass(frozen=True)
class Column:
    title: str
    width: int  # cells; 0 shares whatever room is left


class Rows(DataTable[rich.text.Text], Generic[Item]):
    """A list in columns that fills the width. An arrow marks the cursor, so it needs no colour."""

    MARK = ">"

    def __init__(self, *columns: Column) -> None:
        super().__init__(cursor_type="row", cell_padding=0)
        self._columns = (Column("", 1), *columns)
        self._entries: Sequence[tuple[Item, Sequence[str]]] = ()
        self._marked = 0

    @property
    def selected(self) -> Item | None:
        return self._entries[self.cursor_row][0] if self._entries else None

    def fill(self, entries: Sequence[tuple[Item, Sequence[str]]], cursor: int = 0) -> None:
        """Each entry is an item and its cells."""
        self._entries = entries
        self.clear(columns=True)
        room = (self.size.width or self.app.size.width) - 1 - sum(each.width + 1 for each in self._columns)
        share = max(room // max(sum(not each.width for each in self._columns), 1), 4)
        widths = [each.width or share for each in self._columns]
        for column, width in zip(self._columns, widths, strict=True):
            self.add_column(_cell(column.title, width), width=width + 1)
        self.add_rows(map(_cell, ("", *cells), widths) for _item, cells in entries)
        self._marked = 0
        self.move_cursor(row=cursor)
        self._mark()

    def on_resize(self) -> None:
        self.fill(self._entries, self.cursor_row)

    def on_data_table_row_highlighted(self) -> None:
        self._mark()

    def _mark(self) -> None:
        if self._entries:
            for row, mark in ((self._marked, ""), (self.cursor_row, self.MARK)):
                self.update_cell_at(Coordinate(row, 0), _cell(mark, 1))
            self._marked = self.cursor_row


def _cell(text: str, width: int) -> rich.text.Text:
    cell = rich.text.Text(text, no_wrap=True)
    cell.truncate(width, overflow="ellipsis")
    return cell


def long_date(day: date) -> str:
    """With the month as a word, so that it cannot be taken for the day."""
    return format_date(day, "long", locale=current_language())


def age(person: Person, day: date) -> str:
    years = person.age_years(day)
    return "?" if years is None else f"{'~' if person.birth_estimated else ''}{int(years)}"


def born(person: Person) -> str:
    if person.birth_date is None:
        return "?"
    if person.birth_estimated:
        return f"~{person.birth_date.year}"
    return format_date(person.birth_date, "medium", locale=current_language())


def introduce(person: Person) -> str:
    """Enough to tell two people of one name apart."""
    return "  ·  ".join(filter(None, (person.name, born(person), person.group, person.code)))
