"""Receiving. A bundle is taken in whole or not at all, and taking it in again changes nothing."""

from collections.abc import Callable
from dataclasses import replace

from store.records import now
from store.sync import releases
from store.sync.bundle import Bundle, read_body
from store.sync.envelope import unseal
from store.sync.keys import Role
from store.sync.outbox import take_receipts
from store.sync.scope import take_in
from store.sync.site import Peer, Site
from store.sync.tally import Counts, count
from store.types.messages import UserError


def receive(site: Site, sealed: bytes, trusted: Callable[[str], Peer]) -> tuple[Counts, Counts]:
    """What was news, and what its receipts covered. `trusted` gives a sender by id, or refuses it."""
    store = site.store
    sender, body = unseal(sealed, site.keys, lambda site_id: trusted(site_id).card)
    bundle = read_body(body)
    if bundle.release and sender.role is not Role.HOSPITAL:
        raise UserError("It holds records that {site} has no right to send.", site=sender.label)
    with store.atomic():
        news = [change for change in bundle.changes if take_in(store, sender, change)]
        new_model = bundle.release is not None and releases.keep(store, bundle.release)
        _owe_answers(site, sender.site_id, bundle)
        site.save(peer := replace(trusted(sender.site_id), heard_at=now()))
        receipted = take_receipts(site, peer, bundle)
    return count(news, models=new_model) if news or new_model else Counts(), receipted


def _owe_answers(site: Site, peer_id: str, bundle: Bundle) -> None:
    if bundle.needs_receipt:
        site.store.db.rows("replace into sync_inbox values (?, ?, 1, 1)", [peer_id, bundle.id])
    # If we gave a receipt that we know nothing of, these records were restored from an older backup.
    if bundle.settled:
        site.store.db.rows(
            "insert into sync_inbox values (?, ?, 0, 1) on conflict do update set owed = 1 where not held",
            [peer_id, bundle.settled],
        )
