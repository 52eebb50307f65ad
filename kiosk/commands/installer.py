"""`kiosk installer`: a folder for a USB stick."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.i18n import _
from kiosk.offline.systems import Python, System, this_system

app = typer.Typer()


@app.command()
def installer(
    folder: Annotated[Path, typer.Argument(help="A new folder, or one that this command made before.")],
    system: Annotated[
        list[System] | None, typer.Option(help="The laptop's; repeat for several. [default: this computer's]")
    ] = None,
    python: Annotated[
        list[Python] | None, typer.Option(help="The laptop's; repeat for several. [default: all]")
    ] = None,
) -> None:
    """Build a folder that installs the kiosk with no network."""
    from kiosk.offline.building import build

    def tell(system: System, python: Python) -> None:
        typer.echo(_("Fetching for {system}, Python {python}", system=system, python=python), err=True)

    build(folder, system or [this_system()], python or list(Python), tell)
    typer.echo(_("Copy {folder} to the laptop, and run python install.py in it.", folder=str(folder)))
