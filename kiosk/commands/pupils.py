"""`kiosk pupils`: the pupil detector, on any video or stills."""

import os
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.i18n import _
from store.types.messages import Message, UserError

if TYPE_CHECKING:
    from device.footage import Sighting

COLUMNS = ("frame", "x_px", "y_px", "diameter_px", "confidence", "detect_ms")

app = typer.Typer()


@app.command()
def pupils(
    source: Annotated[Path, typer.Argument(metavar="VIDEO_OR_FOLDER", help="A video of one eye, or stills.")],
    csv: Annotated[Path, typer.Option(metavar="OUT", help="The table to write, with a row for each frame.")],
) -> None:
    """Find the pupil in every frame of a video, or in every picture of a folder."""
    from device.footage import STILLS, quiet_decoders, sightings
    from store.tables import save_table

    if csv.exists() and (csv.suffix.lower() in STILLS or csv.samefile(source)):
        raise UserError("The table would overwrite {name}; give --csv another name.", name=csv.name)
    warnings: list[Message] = []
    with quiet_decoders():
        rows = map(_row, sightings(source, warnings.append))
        first = next(rows)  # so that a source which cannot be read leaves an earlier table alone
        save_table(csv, COLUMNS, chain([first], rows))
    for warning in warnings:
        typer.echo(_(warning), err=True)


def _row(sighting: "Sighting") -> tuple[object, ...]:
    frame, pupil = sighting.frame, sighting.pupil
    if isinstance(frame, str):
        frame = os.fsencode(frame).decode(errors="replace")  # a name on Linux need not be valid text
    place = (pupil.x_px, pupil.y_px, pupil.diameter_px) if pupil and pupil.usable else (None, None, None)
    numbers = (*place, pupil.confidence if pupil else 0.0, sighting.detect_ms)
    return (frame, *(None if number is None else round(number, 3) for number in numbers))
