"""One sync: take in what has come, then send receipts and whatever has no receipt yet."""

from functools import cache

from store.database import StorageError
from store.sync.drop import Drop
from store.sync.envelope import LARGEST_BUNDLE_BYTES
from store.sync.inbox import receive
from store.sync.keys import Card, Role
from store.sync.outbox import Sender, unreceipted
from store.sync.site import Peer, Site
from store.sync.tally import Counts, Progress, SetAside, Tally
from store.types.messages import UserError, say


class NotEnrolledError(UserError):
    """The other side's card is in the drop, but its fingerprint has not been compared."""

    def __init__(self, card: Card) -> None:
        super().__init__("{site} has new keys; enrol it with its new fingerprint.", site=card.label)
        self.card = card


def exchange(site: Site, drop: Drop, progress: Progress = lambda stage, done, total: None) -> Tally:
    own = site.keys.card
    if own.role is Role.LAPTOP:
        _check_hospital(site, drop)
    if drop.card(own.site_id) != own:
        drop.post_card(own)
    tally = Tally()
    _receive_all(site, drop, progress, tally)
    for peer in site.peers():
        if not peer.revoked:
            tally.sent += Sender(site, drop, peer, progress).send()
            tally.unreceipted += sum((parcel.counts for parcel in unreceipted(site, peer)), Counts())
    site.store.audit.log("synced")
    return tally


def _check_hospital(site: Site, drop: Drop) -> None:
    """Keys are replaced when they may have been stolen, so nothing more is encrypted to the old ones."""
    (hospital,) = site.peers()
    if (card := drop.card(hospital.id)) and site.awaits_enrolment(card):
        raise NotEnrolledError(card)


def _receive_all(site: Site, drop: Drop, progress: Progress, tally: Tally) -> None:
    own_id, posted_card = site.keys.site_id, cache(drop.card)
    waiting = drop.bundles_for(own_id)

    def trusted(site_id: str) -> Peer:
        return _trusted(site, site_id, posted_card(site_id))

    for done, (name, size_bytes) in enumerate(waiting.items()):
        progress(say("Receiving"), done, len(waiting))
        try:
            if size_bytes > LARGEST_BUNDLE_BYTES:
                raise UserError(
                    "It is larger than {most} MB, which no bundle is.", most=LARGEST_BUNDLE_BYTES >> 20
                )
            received, receipted = receive(site, drop.read_bundle(own_id, name, size_bytes), trusted)
        except StorageError:
            raise
        except NotEnrolledError as stranger:
            tally.to_enrol.add(stranger.card.label)
        except UserError as refusal:
            drop.set_aside(own_id, name, refusal.message)
            tally.set_aside.append(SetAside(name, refusal.message))
        else:
            tally.received += received
            tally.receipted += receipted
            drop.remove_bundle(own_id, name)  # at once, so that a full stick has room for the receipts


def _trusted(site: Site, site_id: str, posted: Card | None) -> Peer:
    if posted and site.role is Role.HOSPITAL and site.awaits_enrolment(posted):
        raise NotEnrolledError(posted)
    if (peer := site.peer(site_id)) is None:
        raise UserError("It comes from a computer that is not enrolled here.")
    if peer.revoked:
        raise UserError("It comes from {site}, which was revoked.", site=peer.card.label)
    return peer
