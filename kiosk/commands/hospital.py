"""`kiosk hospital`: the hospital's keys, examinations and models."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.i18n import _
from kiosk.output import AsJson, Practice, print_json
from store.dates import Order
from store.types.messages import UserError

if TYPE_CHECKING:
    from store.sync.site import Site

app = typer.Typer()
hospital = typer.Typer(help="Work at the hospital.", rich_markup_mode=None)
app.add_typer(hospital, name="hospital")

BackupFolder = Annotated[Path, typer.Argument(help="Where the key backup goes: a stick that is kept apart.")]


@contextmanager
def _site(practice: bool, *, set_up: bool = True) -> "Iterator[Site]":
    from kiosk.unlocking import open_store
    from store.sync.site import Site

    with open_store(practice) as store:
        site = Site(store)
        if set_up:
            site.require_hospital()
        yield site


def _backup_passphrase(*, twice: bool) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline()
    return str(typer.prompt(_("Passphrase of the key backup"), hide_input=True, confirmation_prompt=twice))


def _make_keys(site: "Site", name: str, folder: Path) -> None:
    backup = site.make_hospital(name, folder, _backup_passphrase(twice=True))
    typer.echo(_("Backed up to {path}.", path=backup))
    typer.echo(_("This computer's fingerprint: {fingerprint}", fingerprint=site.keys.card.fingerprint))
    typer.echo(_("Now sync, to put this computer's card in the drop; then enrol it on each laptop."))


@hospital.command("set-up")
def set_up(name: str, backup_folder: BackupFolder, practice: Practice = False) -> None:
    """Make this computer the hospital, and back up its keys."""
    from store.sync.keys import Role

    with _site(practice, set_up=False) as site:
        if site.role is Role.HOSPITAL:
            raise UserError("This computer is the hospital already; see kiosk hospital replace-keys.")
        _make_keys(site, name, backup_folder)


@hospital.command("replace-keys")
def replace_keys(backup_folder: BackupFolder, practice: Practice = False) -> None:
    """Make and back up new keys. Each laptop enrols the new fingerprint, and sends everything again."""
    with _site(practice) as site:
        _make_keys(site, site.keys.label, backup_folder)


@hospital.command("restore-keys")
def restore_keys(backup: Path, practice: Practice = False) -> None:
    """Make this computer the hospital, with the keys from a backup."""
    with _site(practice, set_up=False) as site:
        site.restore_hospital(backup, _backup_passphrase(twice=False))
        typer.echo(_("This computer's fingerprint: {fingerprint}", fingerprint=site.keys.card.fingerprint))


@hospital.command()
def revoke(
    laptop: Annotated[str, typer.Argument(help="Its name or fingerprint.")], practice: Practice = False
) -> None:
    """Stop trusting a lost laptop."""
    with _site(practice) as site:
        site.revoke(peer := site.peer_called(laptop))
    typer.echo(_("{site} is revoked.", site=peer.card.label))


@hospital.command()
def worklist(
    sheet: Annotated[
        Path | None, typer.Option(help="Write a blank sheet for their diagnoses instead.")
    ] = None,
    practice: Practice = False,
) -> None:
    """Print, as CSV, who is to be examined, most urgent first."""
    from kiosk import settings
    from kiosk.engine.hospital import lists
    from kiosk.engine.hospital.sheet import write_blank
    from store.tables import write_table

    with _site(practice) as site:
        entries = lists.worklist(site.store, date.today(), settings.load().sync.attend_within_days)
        if sheet and sheet.exists():
            raise UserError(
                "{path} is there already, and may have been filled in; give another name.", path=str(sheet)
            )
        if sheet:
            write_blank(sheet, [case for case, _cells in entries])
        else:
            write_table(sys.stdout, lists.worklist_header(), [cells for _case, cells in entries])


@hospital.command()
def diagnoses(
    file: Annotated[Path, typer.Argument(help="CSV or Excel, with id, condition, found and date.")],
    check: Annotated[
        bool, typer.Option("--check", help="Print what would be entered, and save nothing.")
    ] = False,
    dates: Annotated[Order | None, typer.Option(help="How to read 04/03/2026.")] = None,
    practice: Practice = False,
) -> None:
    """Enter diagnoses from a spreadsheet: all of them, or none if a line is wrong."""
    from kiosk.engine.hospital.sheet import enter_sheet, read_sheet

    with _site(practice) as site:
        sheet = read_sheet(site.store, file, date.today(), dates)
        if check:
            read = [{"id": case.person.code, **vars(findings)} for case, findings in sheet.rows]
            print_json({"diagnoses": read, "unanswered": sheet.unanswered})
        else:
            typer.echo(_("New or corrected diagnoses: {count}.", count=enter_sheet(site.store, sheet)))


@hospital.command()
def sample(
    battery: str,
    percent: Annotated[float, typer.Option(help="Each person's chance of being drawn.")] = 5,
    practice: Practice = False,
) -> None:
    """Draw a random sample of those who were not referred, for examination."""
    from kiosk.engine import registry
    from kiosk.engine.hospital.sample import draw, drawn

    with _site(practice) as site:
        typer.echo(_(drawn(draw(site.store, registry.battery(battery).key, percent))))


@hospital.command()
def readiness(practice: Practice = False) -> None:
    """Print, as CSV, how far each battery is from having enough cases to train on."""
    from kiosk.engine.hospital.lists import readiness_header, readiness_list
    from store.tables import write_table

    with _site(practice) as site:
        entries = readiness_list(site.store)
    write_table(sys.stdout, readiness_header(), [cells for _battery, cells in entries])


@hospital.command()
def send(
    model: Annotated[Path, typer.Argument(help="An approved model file.")], practice: Practice = False
) -> None:
    """Queue an approved model for every laptop."""
    from kiosk.engine.hospital.models import release
    from scoring.model import file

    with _site(practice) as site:
        release(site.store, file.read(model))
    typer.echo(_("The model goes to every laptop with the next sync."))


@hospital.command()
def report(
    page: Annotated[Path, typer.Argument(help="The HTML file to write.")],
    practice: Practice = False,
    as_json: AsJson = False,
) -> None:
    """Write the programme report. On a laptop it covers that laptop's people."""
    from kiosk.reports.programme import programme_page, summarise

    with _site(practice, set_up=False) as site:
        programme = summarise(site.store)
    page.write_text(programme_page(programme, date.today()), encoding="utf-8")
    if as_json:
        print_json(programme)
    else:
        typer.echo(_("Saved as {path}.", path=page))
