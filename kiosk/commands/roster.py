"""`kiosk roster`: class lists."""

from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.i18n import _
from kiosk.output import AsJson, Practice, print_json
from store.dates import AmbiguousDates, Order
from store.types.messages import UserError

if TYPE_CHECKING:
    from store.roster.reading import Roster

app = typer.Typer()
roster = typer.Typer(help="Read class lists.", rich_markup_mode=None)
app.add_typer(roster, name="roster")

File = Annotated[Path, typer.Argument(help="A class list as CSV or Excel.")]
Dates = Annotated[Order | None, typer.Option(help="How to read 04/03/2019, where the list does not show it.")]


def _read(file: Path, dates: Order | None) -> "Roster":
    from store.roster.reading import read_roster

    try:
        listed = read_roster(file, date.today(), dates)
    except AmbiguousDates as doubt:
        raise UserError(
            "The date {value} in {file} is ambiguous, since its day and month could be swapped; add "
            "{options}.",
            value=doubt.written,
            file=file.name,
            options=" or ".join(f"--dates {order}" for order in doubt.readings),
        ) from None
    for warning in listed.warnings:
        typer.echo(_(warning), err=True)
    return listed


@roster.command()
def check(file: File, dates: Dates = None, as_json: AsJson = False) -> None:
    """Show what an import would read, and store nothing."""
    listed = _read(file, dates)
    if as_json:
        keys = ("name", "birth_date", "birth_estimated", "sex", "group", "guardian", "contact")
        people = [{key: getattr(person, key) for key in keys} for person in listed.people]
        print_json({"people": people, "warnings": [_(warning) for warning in listed.warnings]})
        return
    for person in listed.people:
        born = f"{'~' if person.birth_estimated else ''}{person.birth_date or '?'}"
        typer.echo(f"{born:>11}  {person.name}  {person.group}".rstrip())
    typer.echo(_("People in the list: {count}", count=len(listed.people)))


@roster.command("import")
def import_(
    file: File,
    dates: Dates = None,
    day: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="The day whose queue they join. [default: today]"),
    ] = None,
    practice: Practice = False,
) -> None:
    """Register the people of a list and put them in a day's queue."""
    from kiosk.unlocking import open_store
    from store.roster.importing import import_people

    listed = _read(file, dates)
    with open_store(practice) as store, store.atomic():
        imported = import_people(store, listed.people)
        store.bookings.expect(imported.people, day.date() if day else date.today())
    typer.echo(
        _(
            "In the queue: {count}. New to this computer: {new}.",
            count=len(imported.people),
            new=len(imported.new),
        )
    )
