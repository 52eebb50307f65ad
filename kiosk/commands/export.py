"""`kiosk export`: records for a hospital's own systems, and for research."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.i18n import _
from kiosk.output import Practice

app = typer.Typer()
export = typer.Typer(help="Write records for other systems.", rich_markup_mode=None)
app.add_typer(export, name="export")

Folder = Annotated[Path, typer.Argument(help="A new or empty folder.")]


@export.command()
def fhir(folder: Folder, practice: Practice = False) -> None:
    """Write a FHIR R4 transaction for each person. The files hold names and are not encrypted."""
    from kiosk.engine.hospital.exports import export_fhir
    from kiosk.progress import long_work
    from kiosk.unlocking import open_store

    with open_store(practice) as store, long_work() as progress:
        people = export_fhir(store, folder, progress)
    typer.echo(_("People exported: {count}.", count=people))


@export.command()
def research(folder: Folder, practice: Practice = False) -> None:
    """Write de-identified features and gaze tables of the people who consented to training."""
    from kiosk.engine.hospital.exports import export_research
    from kiosk.progress import long_work
    from kiosk.unlocking import open_store

    with open_store(practice) as store, long_work() as progress:
        sessions = export_research(store, folder, progress)
    typer.echo(_("Sessions exported: {count}.", count=sessions))
