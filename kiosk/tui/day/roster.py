"""Bringing in a class list, with a look at it first."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from platformdirs import user_desktop_path, user_documents_path, user_downloads_path
from textual.app import ComposeResult

from kiosk.engine.day_checks import sticks
from kiosk.i18n import _
from kiosk.tui.day.parts import Column, DayPage, Rows, age, born, introduce, long_date
from kiosk.tui.day.sticks import typed_path, wait_for
from kiosk.tui.dialogs import Choice, Entry, Notice
from kiosk.tui.page import Action, Text
from store.dates import AmbiguousDates, Order
from store.records import Person
from store.roster.importing import import_people
from store.roster.reading import Roster, read_roster
from store.store import Store
from store.types.messages import UserError

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

Content = TypeVar("Content")
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
FILES_OFFERED = 8
LONGEST_QUEUE = 500  # a longer list is registered, and its people are found by name as they come


class Preview(DayPage[bool]):
    def __init__(self, roster: Roster, day: date) -> None:
        super().__init__()
        self._roster, self._day = roster, day

    def heading(self) -> str:
        return _("Class list")

    def instruction(self) -> str:
        return _("Check that the names and ages are right.")

    def help(self) -> str:
        return _(
            "Nothing is saved until you press Enter. People who are already registered are not added twice. "
            "A ~ marks an age that is estimated, and a ? one that the kiosk will ask for."
        )

    def body(self) -> ComposeResult:
        yield Text(_("People in the list: {count}", count=len(self._roster.people)), classes="lead")
        yield Rows[Person](
            Column(_("Name"), 0),
            Column(_("Born"), 14),
            Column(_("Age"), 5),
            Column(_("Class"), 8),
            Column(_("Phone"), 15),
        )

    def on_mount(self) -> None:
        self.query_one(Rows).fill(
            [
                (each, (each.name, born(each), age(each, self._day), each.group, each.contact))
                for each in self._roster.people[:LONGEST_QUEUE]
            ]
        )

    def actions(self) -> list[Action]:
        return [Action("enter", _("Import"), lambda: self.dismiss(True)), self.back()]


async def import_roster(app: "KioskApp", store: Store, day: date) -> None:
    heading = _("Class list")
    if (path := await _choose_file(app)) is None:
        return
    if (roster := await read_dated(app, heading, partial(read_roster, path, day))) is None:
        return
    warnings = "\n".join(_(warning) for warning in roster.warnings[:LONGEST_QUEUE])
    if warnings and not await app.ask(
        Notice(heading, _("Some lines could not be read in full."), text=warnings)
    ):
        return
    if not await app.ask(Preview(roster, day)) or (groups := await _choose_groups(app, roster)) is None:
        return

    def bring_in() -> tuple[str, list[Person]]:
        with store.atomic():
            imported = import_people(store, roster.people)
            coming = [
                kept for kept, row in zip(imported.people, roster.people, strict=True) if row.group in groups
            ]
            queued = coming if len(coming) <= LONGEST_QUEUE else []
            store.bookings.expect(queued, day)
        doubtful = [person for person in imported.new[:LONGEST_QUEUE] if store.people.near_duplicates(person)]
        return _(
            "In the queue: {count}. New to this computer: {new}.", count=len(queued), new=len(imported.new)
        ), doubtful

    outcome, doubtful = await wait_for(app, heading, bring_in)
    advice = [_("These may be registered twice. Look at their details, and merge them if so."), ""]
    await app.ask(
        Notice(heading, outcome, text="\n".join([*advice, *map(introduce, doubtful)]) if doubtful else "")
    )


def _lists_in(folders: Iterable[Path]) -> list[Path]:
    """Newest first."""
    entries = chain.from_iterable(islice(folder.glob("*"), 5000) for folder in dict.fromkeys(folders))
    lists = (
        path
        for path in entries
        if path.suffix.lower() in SUFFIXES and path.name[0] not in ".~" and path.is_file()
    )
    return sorted(lists, key=lambda path: path.stat().st_mtime, reverse=True)


async def _choose_file(app: "KioskApp") -> Path | None:
    def existing(typed: str) -> Path:
        if not (path := typed_path(typed)).is_file():
            raise UserError("There is no such file; check the name, or drag the file onto this window.")
        return path

    heading = _("Class list")
    help = _(
        "The list may be an Excel or CSV file, with a column of names and one of birth dates or ages. "
        "Class, sex, guardian and phone are read too."
    )
    nearby = _lists_in(sticks()) + _lists_in(
        [Path.cwd(), user_desktop_path(), user_downloads_path(), user_documents_path()]
    )
    if nearby:
        files: list[tuple[str, Path | str]] = [
            (f"{path.name}  ({path.parent.name})", path) for path in nearby[:FILES_OFFERED]
        ]
        chosen = await app.ask(
            Choice(heading, _("Which file?"), [*files, (_("Another file"), "other")], help=help)
        )
        if not isinstance(chosen, str):
            return chosen
    return await app.ask(
        Entry(heading, _("Type where the file is, or drag it onto this window."), existing, text=help)
    )


async def read_dated(
    app: "KioskApp", heading: str, read: Callable[[Order | None], Content]
) -> Content | None:
    """Read a file, and ask how its dates are written if it does not show that itself."""
    try:
        return await wait_for(app, heading, lambda: read(None))
    except AmbiguousDates as doubt:
        options = [(long_date(reading.day), order) for order, reading in doubt.readings.items()]
        question = _("The list has the date {value}. Which day does it mean?", value=doubt.written)
    text = _("Ask whoever made the list if you are not sure.")
    order = await app.ask(Choice(heading, question, options, text=text))
    return await wait_for(app, heading, lambda: read(order)) if order else None


async def _choose_groups(app: "KioskApp", roster: Roster) -> set[str] | None:
    groups = {person.group for person in roster.people}
    if len(groups) == 1:
        return groups
    options = [(_("Everyone"), groups), *((group, {group}) for group in sorted(groups) if group)]
    text = _("Everyone is registered. To queue another class, import the list again.")
    return await app.ask(Choice(_("Class list"), _("Who is screened today?"), options, text=text))
