"""`kiosk backup`, `kiosk restore`, `kiosk referrals` and `kiosk audit`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from kiosk.home import data_folder
from kiosk.i18n import _
from store.types.messages import UserError

app = typer.Typer()

Stick = Annotated[Path, typer.Argument(help="A USB stick or other folder.")]


@app.command()
def backup(folder: Stick) -> None:
    """Make an encrypted backup of the records."""
    from kiosk.unlocking import open_store
    from store.backup import back_up

    with open_store(practice=False) as store:
        typer.echo(_("Backed up to {path}.", path=back_up(store, folder)))


@app.command()
def restore(folder: Stick) -> None:
    """Restore a backup, on this laptop or a new one. Newer work here is kept."""
    from kiosk.unlocking import ask_secret
    from store import backup as backups

    found = backups.find_backups(folder)
    if len(found) > 1:
        raise UserError(
            "There is more than one backup there; name one of {paths}.",
            paths=", ".join(str(each.folder) for each in found),
        )
    aside = backups.restore(data_folder(), found[0].folder, ask_secret())
    typer.echo(_(backups.restored(aside)))


@app.command()
def referrals(
    folder: Stick,
    day: Annotated[datetime, typer.Option(formats=["%Y-%m-%d"], help="The screening day.")],
) -> None:
    """Save a day's referral list as CSV, which is not encrypted."""
    from kiosk.engine import day_lists, day_queue
    from kiosk.unlocking import open_store

    with open_store(practice=False) as store:
        path = day_lists.save_referrals(store, day_queue.lines(store, day.date()), day.date(), folder)
    typer.echo(_("Saved as {path}.", path=path))


@app.command()
def audit() -> None:
    """Print the log of who did what, as CSV, newest first."""
    from kiosk.engine.day_lists import audit_rows
    from kiosk.unlocking import open_store
    from store.tables import write_table

    with open_store(practice=False) as store:
        write_table(sys.stdout, ("time", "operator", "action", "id"), audit_rows(store))
