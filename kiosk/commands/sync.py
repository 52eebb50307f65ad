"""`kiosk sync`, `enrol`, `sites` and `follow-up`: what a laptop and its hospital do with the drop."""

import sys
from datetime import date
from typing import Annotated

import typer

from kiosk.i18n import _
from kiosk.output import AsJson, Practice, print_json
from store.types.messages import UserError

app = typer.Typer()

PLACE_HELP = "A folder, sftp://... or s3://... [default: the drop in kiosk.toml]"


@app.command()
def sync(
    drop: Annotated[str, typer.Argument(help=PLACE_HELP, show_default=False)] = "",
    again: Annotated[bool, typer.Option("--again", help="Send everything, receipted or not.")] = False,
    practice: Practice = False,
    as_json: AsJson = False,
) -> None:
    """Take in what has come, and send whatever has no receipt yet."""
    from kiosk import settings
    from kiosk.engine import exchange
    from kiosk.progress import long_work
    from kiosk.unlocking import open_store
    from store.sync.site import Site

    programme = settings.load()
    with open_store(practice) as store, long_work() as progress:
        site = Site(store)
        for peer in site.peers() if again else ():
            site.send_again(peer)
        synced = exchange.sync(store, programme, drop, progress)
    if as_json:
        tally = synced.tally
        counts = {key: getattr(tally, key) for key in ("sent", "received", "receipted", "unreceipted")}
        set_aside = [{"file": each.name, "reason": _(each.reason)} for each in tally.set_aside]
        graded = {"graded": synced.arrivals.graded, "newly_referred": synced.arrivals.referred}
        print_json(counts | graded | {"set_aside": set_aside, "notes": synced.notes()})
        return
    for label, *cells in synced.table():
        typer.echo(f"{label:<12}{cells[0]:>8}{cells[1]:>12}{cells[2]:>22}")
    for note in synced.notes():
        typer.echo(note)


@app.command()
def enrol(
    fingerprint: Annotated[list[str], typer.Argument(help="The 24 digits on the other computer's screen.")],
    drop: Annotated[str, typer.Option(help=PLACE_HELP, show_default=False)] = "",
    name: Annotated[
        str, typer.Option(help="Make new laptop keys under this name. Needed the first time.")
    ] = "",
    practice: Practice = False,
) -> None:
    """Trust another computer: on a laptop, its hospital; at the hospital, a laptop."""
    from kiosk import settings
    from kiosk.engine.exchange import drop_at
    from kiosk.unlocking import open_store
    from store.sync.site import Site

    with open_store(practice) as store, drop_at(settings.load(), drop) as opened:
        site = Site(store)
        if not (name or site.role):
            raise UserError(
                "This laptop has no keys yet; add --name to say what the hospital should call it."
            )
        card = site.enrol(opened, "".join(fingerprint), new_laptop_label=name)
        typer.echo(_("{site} is enrolled.", site=card.label))
        typer.echo(_("This computer's fingerprint: {fingerprint}", fingerprint=site.keys.card.fingerprint))


@app.command()
def sites(practice: Practice = False, as_json: AsJson = False) -> None:
    """Show this computer's fingerprint, and the computers that it trusts."""
    from kiosk.unlocking import open_store
    from store.sync.site import Site

    with open_store(practice) as store:
        site = Site(store)
        own, peers = site.keys.card, site.peers()
    if as_json:
        trusted = [
            {"name": each.card.label, "fingerprint": each.card.fingerprint}
            | {"revoked": each.revoked, "heard_at": each.heard_at}
            for each in peers
        ]
        print_json({"name": own.label, "role": own.role, "fingerprint": own.fingerprint, "enrolled": trusted})
        return
    typer.echo(_("This computer's fingerprint: {fingerprint}", fingerprint=own.fingerprint))
    for peer in peers:
        typer.echo(f"{peer.card.fingerprint}  {peer.card.label}  {_(peer.standing)}")


@app.command("follow-up")
def follow_up(
    outcomes: Annotated[
        bool, typer.Option("--outcomes", help="List what the hospital found instead.")
    ] = False,
    practice: Practice = False,
) -> None:
    """Print, as CSV, who did not attend, who is newly referred and who is invited."""
    from kiosk import settings
    from kiosk.engine.hospital import lists
    from kiosk.unlocking import open_store
    from store.tables import write_table

    with open_store(practice) as store:
        within_days = settings.load().sync.attend_within_days
        if outcomes:
            header, entries = lists.outcome_header(), lists.outcome_list(store)
        else:
            header, entries = lists.follow_up_header(), lists.follow_up_list(store, date.today(), within_days)
    write_table(sys.stdout, header, [cells for _case, cells in entries])
