"""This computer's part in a programme: its keys, and the other sites that it trusts."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from store import codec
from store.files import write_whole
from store.store import Store
from store.sync.drop import Drop
from store.sync.keys import LARGEST_KEY_FILE_BYTES, Card, Keys, Role, lock_keys, unlock_keys
from store.sync.schema import migrations
from store.types.messages import Message, UserError, say

KEYS_NOTE = "sync-keys"


@dataclass(frozen=True)
class Peer:
    card: Card
    revoked: bool = False
    former_keys: tuple[bytes, ...] = ()  # never trusted again
    packed_through: int = 0  # the journal's number, up to which all is in the outbox
    released_through: int = 0  # likewise for models
    settled: str | None = None  # the last bundle of ours that it gave a receipt for
    heard_at: datetime | None = None

    @property
    def id(self) -> str:
        return self.card.site_id

    @property
    def standing(self) -> Message:
        if self.revoked:
            return say("Revoked")
        if self.heard_at is None:
            return say("Nothing received yet")
        return say("Last received {day}", day=self.heard_at.astimezone().date().isoformat())


class Site:
    def __init__(self, store: Store) -> None:
        self.store = store
        with store.atomic():
            migrations.apply(store.db.utils)

    @property
    def role(self) -> Role | None:
        keys = self.store.db.note(KEYS_NOTE, Keys)
        return keys.role if keys else None

    @property
    def keys(self) -> Keys:
        if (keys := self.store.db.note(KEYS_NOTE, Keys)) is None:
            raise UserError(
                "This computer is not in a programme yet; enrol it, or set it up as the hospital."
            )
        return keys

    def require_hospital(self) -> None:
        if self.role is not Role.HOSPITAL:
            raise UserError("Only the hospital's computer can do this; set it up as the hospital first.")

    def make_hospital(self, label: str, backup_folder: Path, passphrase: str) -> Path:
        """Make the hospital's keys, or replace them. They come into use only once their backup is safe."""
        self.refuse_if_laptop()
        site_id = self.keys.site_id if self.role else self.store.id
        keys = Keys.generate(site_id, Role.HOSPITAL, label, self.store.practice)
        backup = backup_folder / f"fieldgaze-keys-{keys.card.fingerprint[:9].replace(' ', '-')}.age"
        write_whole(backup, lock_keys(keys, passphrase))
        self._adopt(keys)
        return backup

    def restore_hospital(self, backup: Path, passphrase: str) -> None:
        self.refuse_if_laptop()
        with backup.open("rb") as file:
            keys = unlock_keys(file.read(LARGEST_KEY_FILE_BYTES), passphrase)
        self._refuse_other_programme(keys.card)
        self._adopt(keys)

    def _laptop_keys(self, label: str) -> Keys:
        if self.role is Role.HOSPITAL and self.peers():
            raise UserError("This computer is a hospital with laptops of its own; use another as a laptop.")
        return Keys.generate(self.store.id, Role.LAPTOP, label, self.store.practice)

    def _adopt(self, keys: Keys) -> None:
        with self.store.atomic():
            self.store.db.set_note(KEYS_NOTE, keys)
            self.store.audit.log(f"took new {keys.role} keys")

    def refuse_if_laptop(self) -> None:
        if self.role is Role.LAPTOP and self.peers():
            raise UserError("This computer is enrolled as a laptop; use another as the hospital.")

    def _refuse_other_programme(self, card: Card) -> None:
        if card.practice != self.store.practice:
            raise UserError("Practice and real programmes cannot be mixed; choose the same on both sides.")

    def peers(self) -> list[Peer]:
        peers = (codec.decode(body, Peer) for (body,) in self.store.db.rows("select body from sync_peers"))
        return sorted(peers, key=lambda peer: peer.card.label)

    def peer(self, site_id: str) -> Peer | None:
        found = self.store.db.rows("select body from sync_peers where id = ?", [site_id])
        return codec.decode(found[0][0], Peer) if found else None

    def peer_called(self, name_or_fingerprint: str) -> Peer:
        found = [
            peer
            for peer in self.peers()
            if peer.card.label == name_or_fingerprint or peer.card.has_fingerprint(name_or_fingerprint)
        ]
        if len(found) != 1:
            raise UserError("That does not name exactly one laptop; give its fingerprint, from kiosk sites.")
        return found[0]

    def save(self, peer: Peer) -> None:
        self.store.db.rows("replace into sync_peers values (?, ?)", [peer.id, codec.encode(peer)])

    def awaits_enrolment(self, card: Card) -> bool:
        """Whether the card is that of a new site, or has a known site's new keys."""
        if card.role is self.role or card.practice != self.store.practice:
            return False
        known = self.peer(card.site_id)
        return known is None or card.verify_key not in (known.card.verify_key, *known.former_keys)

    def enrol(self, drop: Drop, fingerprint: str, new_laptop_label: str = "") -> Card:
        """Trust the card with this fingerprint, which was read from the other computer's own screen.

        With a label, this computer first takes new laptop keys: at its first enrolment, or after a theft.
        """
        keys = self._laptop_keys(new_laptop_label) if new_laptop_label else self.keys
        card = next((card for card in drop.cards() if card.has_fingerprint(fingerprint)), None)
        if card is None or card.role is keys.role:
            raise UserError(
                "Nothing in the drop matches that fingerprint; check the digits against the other "
                "computer's screen, and that it has used this drop."
            )
        self._refuse_other_programme(card)
        known = self.peer(card.site_id)
        former_keys = (*known.former_keys, known.card.verify_key) if known else ()
        trusted_already = known is not None and known.card == card and not known.revoked
        if card.verify_key in former_keys and not trusted_already:
            raise UserError("Those keys were revoked or replaced; make new keys on that computer first.")
        with self.store.atomic():
            if new_laptop_label:
                self._adopt(keys)
            if not trusted_already:
                if keys.role is Role.LAPTOP:
                    self.store.db.rows("delete from sync_peers")  # a laptop has one hospital
                self.send_again(Peer(card, former_keys=former_keys))
                self.store.audit.log(f"enrolled a {card.role}")
        drop.post_card(keys.card)
        return card

    def revoke(self, peer: Peer) -> None:
        """Nothing more is taken from it or sent to it. What it has already sent is kept."""
        with self.store.atomic():
            self.save(replace(peer, revoked=True))
            self.store.audit.log("revoked a laptop")

    def send_again(self, peer: Peer) -> None:
        """Forget its receipts, so that the next sync sends it everything."""
        with self.store.atomic():
            self.store.db.rows("delete from sync_outbox where peer_id = ?", [peer.id])
            self.save(replace(peer, packed_through=0, released_through=0, settled=None))
