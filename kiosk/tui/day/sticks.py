"""USB sticks: choosing one, backing up to it and restoring from it."""

import asyncio
import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from urllib.request import url2pathname

from kiosk.engine.day_checks import sticks
from kiosk.failures import explain
from kiosk.home import data_folder
from kiosk.i18n import _
from kiosk.tui.day.parts import DayPage, long_date
from kiosk.tui.dialogs import Choice, Entry, Notice
from store import backup
from store.store import Store
from store.types.messages import UserError

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

Outcome = TypeVar("Outcome")


def typed_path(text: str) -> Path:
    """A file dragged onto a terminal arrives in quotation marks, with backslashes, or as an address."""
    text = text.strip()
    spellings = [text.removeprefix("& ").strip("\"'")]
    if text.startswith("file://"):
        spellings.append(url2pathname(text.removeprefix("file://")))
    with suppress(ValueError):
        spellings.append(" ".join(shlex.split(text)))
    # Unlike pathlib's, these two do not raise on a name that the system cannot have.
    paths = [os.path.expanduser(each) for each in spellings]  # noqa: PTH111
    return Path(next(filter(os.path.exists, paths), paths[0]))


async def choose_stick(app: "KioskApp", heading: str, usual: str = "") -> Path | None:
    """Asks nothing where the usual folder is there, or just one stick is plugged in."""

    def present(text: str) -> list[Path]:
        found = [typed_path(text)] if text.strip() else sticks()
        return [
            path
            for path in found
            if path.is_dir() and not path.resolve().is_relative_to(data_folder().resolve())
        ]

    def look(text: str) -> list[Path]:
        if found := present(text):
            return found
        raise UserError("No stick or folder was found; plug one in, wait a moment and try again.")

    found: list[Path] | None = present(usual)
    if not found:
        instruction = _("Plug in a USB stick and press Enter.")
        help = _(
            "If the stick is not found, open it once in the computer's file manager. You can also drag it, "
            "or any folder, onto this window."
        )
        found = await app.ask(
            Entry(heading, instruction, look, text=_("Or type the name of a folder."), help=help)
        )
    if found and len(found) > 1:
        return await app.ask(Choice(heading, _("Which stick?"), [(str(path), path) for path in found]))
    return found[0] if found else None


class Busy(DayPage[None]):
    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def heading(self) -> str:
        return self._heading

    def instruction(self) -> str:
        return _("Please wait, and leave any stick plugged in.")

    def help(self) -> str:
        return self.instruction()


async def wait_for(app: "KioskApp", heading: str, work: Callable[[], Outcome]) -> Outcome:
    """Do slow work behind a page that says so. The kiosk does not lock meanwhile."""
    busy, app.testing = Busy(heading), True
    await app.push_screen(busy)
    try:
        return await asyncio.to_thread(work)
    finally:
        app.end_test(busy)


async def make_backup(app: "KioskApp", store: Store) -> None:
    heading = _("Backup")
    # A stick that is plugged in comes before a folder that was once typed for want of one.
    usual = app.settings.day.backup_folder or ("" if sticks() else backup.last_place(store))
    if stick := await choose_stick(app, heading, usual):
        folder = await wait_for(app, heading, lambda: backup.back_up(store, stick))
        await app.ask(
            Notice(
                heading,
                _("The backup is made and checked. Keep the stick away from the computer."),
                text=_("Backed up to {path}.", path=folder),
            )
        )


async def restore_backup(app: "KioskApp") -> None:
    heading = _("Restore a backup")
    try:
        if folder := await _choose_backup(app, heading):
            instruction = _("Type a passphrase of that computer, or its recovery key.")
            if secret := await app.ask(Entry(heading, instruction, str, secret=True)):
                aside = await wait_for(app, heading, lambda: backup.restore(data_folder(), folder, secret))
                await app.ask(Notice(heading, _(backup.restored(aside))))
    except (UserError, OSError) as error:
        await app.ask(Notice(heading, _(explain(error))))


async def _choose_backup(app: "KioskApp", heading: str) -> Path | None:
    if (stick := await choose_stick(app, heading, app.settings.day.backup_folder)) is None:
        return None
    options = [
        (f"{long_date(each.made)} {each.made:%H:%M}  ·  {each.size_bytes / 1e6:.1f} MB", each.folder)
        for each in backup.find_backups(stick)
    ]
    return await app.ask(Choice(heading, _("Which backup?"), options))
