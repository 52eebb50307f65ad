"""The outside of a bundle: signed by its sender, then encrypted to its recipient. See docs/bundles.md."""

import re
from collections.abc import Callable

import pyrage
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from store.sync.keys import Card, Keys
from store.types.messages import UserError

VERSION = 1
LARGEST_BUNDLE_BYTES = 32 * 2**20
_SIGNATURE_BYTES = 64
_LONGEST_AGE_HEADER_BYTES = 2048
_VERSION_LINE = re.compile(rb"fieldgaze-bundle (\d{1,6})\n")
_ADDRESS_LINES = re.compile(rb"from ([0-9a-f]{32})\nto ([0-9a-f]{32})\n")


def seal(body: bytes, sender: Keys, recipient: Card) -> bytes:
    # The recipient is named under the signature, so that it cannot pass the bundle on as meant for another.
    signed = f"fieldgaze-bundle {VERSION}\nfrom {sender.site_id}\nto {recipient.site_id}\n".encode() + body
    key = pyrage.x25519.Recipient.from_str(recipient.recipient)
    return bytes(pyrage.encrypt(signed + sender.signer.sign(signed), [key]))


def unseal(bundle: bytes, recipient: Keys, card_of: Callable[[str], Card]) -> tuple[Card, bytes]:
    """The sender and the body. `card_of` gives the card of a trusted site, and refuses any other."""
    plain = _decrypt(bundle, recipient)
    version = _VERSION_LINE.match(plain)
    if version and int(version[1]) != VERSION:
        raise UserError("It comes from another version of the kiosk; install the same version on both sides.")
    address = version and _ADDRESS_LINES.match(plain, version.end())
    if not address:
        raise damaged()
    if address[2].decode() != recipient.site_id:
        raise _for_another()
    sender = card_of(address[1].decode())
    signed = memoryview(plain)[:-_SIGNATURE_BYTES]
    try:
        Ed25519PublicKey.from_public_bytes(sender.verify_key).verify(plain[-_SIGNATURE_BYTES:], signed)
    except InvalidSignature as error:
        raise UserError(
            "It does not bear the signature of {site}; if their keys were replaced, enrol them again.",
            site=sender.label,
        ) from error
    return sender, plain[address.end() : len(signed)]


def _decrypt(bundle: bytes, recipient: Keys) -> bytes:
    # Each stanza of an age header costs a key exchange, so a long header would hold up the whole sync.
    if b"\n--- " not in bundle[:_LONGEST_AGE_HEADER_BYTES]:
        raise damaged()
    try:
        return bytes(pyrage.decrypt(bundle, [pyrage.x25519.Identity.from_str(recipient.identity)]))
    except (pyrage.DecryptError, OSError) as error:
        raise (_for_another() if "No matching keys" in str(error) else damaged()) from error


def damaged() -> UserError:
    return UserError("It is damaged, cut short or altered; the sender's next sync will send it again.")


def _for_another() -> UserError:
    return UserError("It is locked for another computer or for replaced keys; the sender must enrol again.")
