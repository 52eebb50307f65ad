"""Sending. Until its receipt comes, a parcel is put in the drop whenever it is not there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from store import codec
from store.journal import Change
from store.records import new_id
from store.sync import releases
from store.sync.bundle import MOST_ITEMS, Bundle
from store.sync.drop import Drop
from store.sync.envelope import seal
from store.sync.keys import Role
from store.sync.scope import outgoing
from store.sync.site import Peer, Site
from store.sync.tally import Counts, Progress, count
from store.types.messages import say

BUNDLE_BYTES = 4 * 2**20  # little to send again over a bad line, and little to hold in memory
BUNDLE_CHANGES = 2000


@dataclass(frozen=True)
class Parcel:
    """What a bundle is made from: a stretch of the journal, or one release. It holds no records itself."""

    after: int = 0
    through: int = 0
    release: int = 0
    size_bytes: int = 0  # as last written
    counts: Counts = field(default_factory=Counts)
    id: str = field(default_factory=new_id)

    @property
    def name(self) -> str:
        return f"{self.id}.age"


def unreceipted(site: Site, peer: Peer) -> list[Parcel]:
    rows = site.store.db.rows("select body from sync_outbox where peer_id = ? and receipted = 0", [peer.id])
    return [codec.decode(body, Parcel) for (body,) in rows]


def take_receipts(site: Site, peer: Peer, bundle: Bundle) -> Counts:
    """What the bundle's receipts newly cover."""
    db, covered = site.store.db, Counts()
    for parcel_id in bundle.receipts:
        for (body,) in db.rows(
            "update sync_outbox set receipted = 1 where id = ? and peer_id = ? and not receipted "
            "returning body",
            [parcel_id, peer.id],
        ):
            covered += codec.decode(body, Parcel).counts
            site.save(peer := replace(peer, settled=parcel_id))
    sql = "select 1 from sync_outbox where id = ? and peer_id = ? and receipted"
    if any(db.rows(sql, [parcel_id, peer.id]) for parcel_id in bundle.lost):
        site.send_again(peer)
    return covered


class Sender:
    def __init__(self, site: Site, drop: Drop, peer: Peer, progress: Progress) -> None:
        self._site, self._store, self._keys = site, site.store, site.keys
        self._drop, self._peer, self._progress = drop, peer, progress
        self._sent = Counts()

    def send(self) -> Counts:
        self._send_receipts()
        self._send_missing()
        self._send_new_changes()
        if self._keys.role is Role.HOSPITAL:
            for release in releases.newest_after(self._store, self._peer.released_through):
                self._peer = replace(self._peer, released_through=release.number)
                self._post(Parcel(release=release.number), ())
        return self._sent

    def _send_receipts(self) -> None:
        db, peer_id = self._store.db, self._peer.id
        sql = f"select id, held from sync_inbox where peer_id = ? and owed = 1 limit {MOST_ITEMS}"
        while owed := db.rows(sql, [peer_id]):
            receipts, lost = (
                tuple(each for each, held in owed if held == wanted) for wanted in (True, False)
            )
            bundle = Bundle(new_id(), self._peer.settled, receipts=receipts, lost=lost)
            self._drop.write_bundle(peer_id, f"{bundle.id}.age", self._sealed(bundle))
            with db.atomic():
                for bundle_id, _held in owed:
                    db.rows(
                        "update sync_inbox set owed = 0 where peer_id = ? and id = ?", [peer_id, bundle_id]
                    )

    def _send_missing(self) -> None:
        if parcels := unreceipted(self._site, self._peer):
            there = self._drop.bundles_for(self._peer.id)
            missing = [parcel for parcel in parcels if there.get(parcel.name) != parcel.size_bytes]
            for done, parcel in enumerate(missing):
                self._progress(say("Sending again"), done, len(missing))
                groups = outgoing(self._store, self._peer.card, parcel.after, parcel.through)
                self._post(parcel, [change for _number, group in groups for change in group])

    def _send_new_changes(self) -> None:
        first, last = self._peer.packed_through, self._store.journal.last_number()
        for through, changes in _batches(outgoing(self._store, self._peer.card, first, last)):
            self._progress(say("Sending"), through - first, last - first)
            parcel = Parcel(self._peer.packed_through, through)
            self._peer = replace(self._peer, packed_through=through)
            self._post(parcel, changes)
        if self._peer.packed_through != last:
            self._peer = replace(self._peer, packed_through=last)
            self._site.save(self._peer)

    def _post(self, parcel: Parcel, changes: Iterable[Change]) -> None:
        release = releases.numbered(self._store, parcel.release) if parcel.release else None
        distinct = tuple({change.number: change for change in changes}.values())
        bundle = Bundle(parcel.id, self._peer.settled, distinct, release)
        if not bundle.needs_receipt:  # all of it has changed since, and is in later parcels
            self._store.db.rows("delete from sync_outbox where id = ?", [parcel.id])
            return
        sealed = self._sealed(bundle)
        parcel = replace(parcel, size_bytes=len(sealed), counts=count(distinct, models=release is not None))
        # Noted before it is written: after a power cut, the next sync finds it missing and writes it.
        with self._store.atomic():
            self._store.db.rows(
                "replace into sync_outbox values (?, ?, 0, ?)",
                [parcel.id, self._peer.id, codec.encode(parcel)],
            )
            self._site.save(self._peer)
        self._drop.write_bundle(self._peer.id, parcel.name, sealed)
        self._sent += parcel.counts

    def _sealed(self, bundle: Bundle) -> bytes:
        return seal(codec.encode(bundle), self._keys, self._peer.card)


def _batches(groups: Iterable[tuple[int, list[Change]]]) -> Iterator[tuple[int, list[Change]]]:
    """A bundle's worth at a time, each with the last journal number that it covers."""
    batch: list[Change] = []
    size_bytes = 0
    for number, group in groups:
        batch += group
        size_bytes += sum(len(change.body) + sum(map(len, change.trials)) for change in group)
        if size_bytes >= BUNDLE_BYTES or len(batch) >= BUNDLE_CHANGES:
            yield number, batch
            batch, size_bytes = [], 0
    if batch:
        yield number, batch
