"""`kiosk demo`: one simulated person, from calibration to verdict."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.engine.battery import Kind
from kiosk.output import AsJson

app = typer.Typer()


@app.command()
def demo(
    battery: Annotated[str, typer.Option(help="amblyopia, visual-field or attention.")] = "amblyopia",
    person: Annotated[Kind, typer.Option(help="A restless person gives unusable data.")] = Kind.TYPICAL,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="The same seed gives the same person.")] = 0,
    headless: Annotated[
        bool, typer.Option("--headless", help="Run in virtual time, with no window.")
    ] = False,
    cameras: Annotated[bool, typer.Option("--cameras", help="Track gaze in rendered camera frames.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Never stop early.")] = False,
    slip: Annotated[
        Path | None, typer.Option(help="Also save the slip: HTML if named .html, else text.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Screen one simulated person with one battery. Nothing is stored."""
    from kiosk import demonstration

    shown = demonstration.run(battery, person, seed, headless=headless, cameras=cameras, full=full)
    if slip:
        demonstration.save_slip(shown, slip)
    demonstration.print_figures(shown) if as_json else demonstration.print_slip(shown)
