"""`kiosk measure`: the kiosk's measurements, for any gaze table."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from kiosk.output import AsJson, print_json

app = typer.Typer()
measure = typer.Typer(help="Measure eye movements in a gaze table (see docs/gaze-tables.md).")
app.add_typer(measure, name="measure")

GazeTable = Annotated[Path, typer.Argument(metavar="FILE", help="A gaze table, as CSV or Excel.")]


@measure.command()
def events(file: GazeTable, as_json: AsJson = False) -> None:
    """List fixations and saccades."""
    from scoring.events import list_events
    from store.gaze_table import read_gaze_table

    found = list_events((trial.label, trial.left, trial.right) for trial in read_gaze_table(file))
    if as_json:
        print_json(found)
    else:
        _print_rows("Fixations", found.fixations)
        _print_rows("Saccades", found.saccades)


@measure.command()
def tracking(file: GazeTable, as_json: AsJson = False) -> None:
    """Give the ten tracking properties of each axis."""
    from scoring.visual_field.table import measure_tracking
    from store.gaze_table import read_gaze_table

    trials = read_gaze_table(file, needs_target=True)
    found = measure_tracking([(trial.left, trial.right, trial.target) for trial in trials])
    if as_json:
        print_json(found)
    else:
        _print_rows("Horizontal", [found.x])
        _print_rows("Vertical", [found.y])


@measure.command()
def antisaccade(file: GazeTable, as_json: AsJson = False) -> None:
    """Give the direction and latency of each trial's first saccade of 2 degrees or more."""
    from scoring.attention.response import score_antisaccade
    from store.gaze_table import read_gaze_table

    trials = [
        score_antisaccade(trial.label, trial.left, trial.right, trial.target)
        for trial in read_gaze_table(file, needs_target=True)
    ]
    if as_json:
        print_json({"trials": trials})
    else:
        _print_rows("Trials", trials)


def _print_rows(title: str, records: Sequence[object]) -> None:
    from store.tables import write_table

    print(f"# {title}: {len(records)}")
    if records:
        rows = ([round(v, 4) if isinstance(v, float) else v for v in vars(each).values()] for each in records)
        write_table(sys.stdout, list(vars(records[0])), rows)
