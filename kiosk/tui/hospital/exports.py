"""The programme report and the two exports."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from kiosk.engine.hospital.exports import export_fhir, export_research
from kiosk.i18n import _
from kiosk.tui.day.sticks import wait_for
from kiosk.tui.dialogs import Choice, Notice
from kiosk.tui.hospital.parts import (
    HOLDS_NAMES,
    SAVE_WHERE,
    ask_folder,
    open_in_browser,
    unused_path,
    with_progress,
)
from store.store import Store

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp


async def export(app: "KioskApp", store: Store) -> None:
    heading = _("Report and exports")
    kinds = [
        (
            _("Programme report"),
            (_report, _("It holds counts and the names of operators, but no person who was screened.")),
        ),
        (_("FHIR, for the hospital's own records"), (_fhir, _(HOLDS_NAMES))),
        (
            _("Research set"),
            (_research, _("It holds only people who consented to training, without names or dates.")),
        ),
    ]
    if chosen := await app.ask(Choice(heading, _("What would you like to save?"), kinds)):
        write, about = chosen
        if folder := await ask_folder(app, heading, _(SAVE_WHERE), about):
            path, count = await write(app, store, folder)
            await app.ask(Notice(heading, _("Saved as {path}.", path=path), text=count))


async def _report(app: "KioskApp", store: Store, folder: Path) -> tuple[Path, str]:
    from kiosk.reports.programme import programme_page, summarise

    page = await wait_for(app, _("Programme report"), lambda: programme_page(summarise(store), date.today()))
    (path := unused_path(folder, "programme-report", ".html")).write_text(page, encoding="utf-8")
    open_in_browser(path)
    return path, ""


async def _fhir(app: "KioskApp", store: Store, folder: Path) -> tuple[Path, str]:
    path = unused_path(folder, "fhir")
    people = await with_progress(app, "FHIR", lambda progress: export_fhir(store, path, progress))
    return path, _("People exported: {count}.", count=people)


async def _research(app: "KioskApp", store: Store, folder: Path) -> tuple[Path, str]:
    path = unused_path(folder, "research-set")
    sessions = await with_progress(
        app, _("Research set"), lambda progress: export_research(store, path, progress)
    )
    return path, _("Sessions exported: {count}.", count=sessions)
