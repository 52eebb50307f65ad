"""`kiosk doctor` and `kiosk markers`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from kiosk.output import AsJson, print_json

app = typer.Typer()


@app.command()
def doctor(
    quick: Annotated[bool, typer.Option("--quick", help="Ask nothing, and save nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the cameras, the screen and the sound. In a terminal it guides you and saves what it measures."""
    from kiosk import settings
    from kiosk.engine.setup.report import Depth
    from kiosk.engine.setup.session import CheckProcess, lines, summary
    from kiosk.i18n import _, set_language

    chosen = settings.load()
    set_language(chosen.programme.language)
    if not quick and not as_json and sys.stdin.isatty() and sys.stdout.isatty():
        from kiosk.tui.setup.check import DoctorApp

        guided = DoctorApp(chosen)
        guided.run(mouse=False)
        report = guided.report
    else:
        with closing(CheckProcess(Depth.UNATTENDED, chosen)) as process:
            while (report := process.poll()) is None:
                pass
    if report is None:
        return
    if as_json:
        findings = [{"topic": each.topic, "ok": each.ok, "text": _(each.text)} for each in report.findings]
        print_json(
            {"ready": report.ready, "findings": findings, "cameras": report.cameras, "screen": report.screen}
        )
    else:
        typer.echo("\n".join([*lines(report), summary(report)]))


@app.command()
def markers(page: Annotated[Path, typer.Argument(help="The HTML file to write.")]) -> None:
    """Write a page of markers to print and fix beside the screen, for headset.printed_markers."""
    from kiosk.reports.markers import marker_page
    from store.types.messages import UserError

    if page.suffix.lower() not in (".html", ".htm"):
        raise UserError("The markers are a web page, so give a name that ends in .html.")
    page.write_text(marker_page(), encoding="utf-8")
