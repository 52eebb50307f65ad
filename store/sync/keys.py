"""A site's two key pairs, and the card that carries their public halves to another site."""

import hashlib
import secrets
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import msgspec
import pyrage
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from store.keyring import check_passphrase
from store.names import tidy
from store.types.messages import UserError

# Digits can be read over a telephone in any language. Twenty-four of them hold 79 bits.
FINGERPRINT_DIGITS = 24
LARGEST_KEY_FILE_BYTES = 4096
LONGEST_LABEL = 60
UNLOCK_TRIES = 10

# Ids become file names, so their form is checked wherever one is read.
TOKEN = r"\A[0-9a-f]{32}\Z"
Token = Annotated[str, msgspec.Meta(pattern=TOKEN)]
RawKey = Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]


def check_label(typed: str) -> str:
    if not 0 < len(label := tidy(typed)) <= LONGEST_LABEL:
        raise UserError("Give this computer a name of 1 to {most} characters.", most=LONGEST_LABEL)
    return label


class Role(StrEnum):
    LAPTOP = "laptop"
    HOSPITAL = "hospital"


@dataclass(frozen=True)
class Card:
    """All that another site needs in order to write to this one and to check its signature."""

    site_id: Token
    role: Role
    label: Annotated[str, msgspec.Meta(max_length=LONGEST_LABEL)]
    practice: bool
    recipient: str
    verify_key: RawKey

    def __post_init__(self) -> None:
        if tidy(self.label) != self.label:  # a stranger's card is named on the screen
            raise ValueError("not a plain label")
        try:
            pyrage.x25519.Recipient.from_str(self.recipient)
        except pyrage.RecipientError as error:
            raise ValueError("not an age recipient") from error

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(msgspec.json.encode(self)).digest()
        digits = f"{int.from_bytes(digest) % 10**FINGERPRINT_DIGITS:0{FINGERPRINT_DIGITS}d}"
        return " ".join(digits[start : start + 4] for start in range(0, FINGERPRINT_DIGITS, 4))

    def has_fingerprint(self, typed: str) -> bool:
        """Spaces, dashes and the script of the digits do not matter."""
        digits = "".join(str(int(sign)) for sign in typed if sign.isdecimal())
        return digits == self.fingerprint.replace(" ", "")


@dataclass(frozen=True, repr=False)
class Keys:
    """A site's secrets. The site's id outlives them, so replaced keys still speak for the same people."""

    site_id: Token
    role: Role
    label: str
    practice: bool
    identity: str
    signing_seed: RawKey

    @classmethod
    def generate(cls, site_id: str, role: Role, label: str, practice: bool) -> "Keys":
        identity = str(pyrage.x25519.Identity.generate())
        return cls(site_id, role, check_label(label), practice, identity, secrets.token_bytes(32))

    @property
    def signer(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(self.signing_seed)

    @property
    def card(self) -> Card:
        recipient = str(pyrage.x25519.Identity.from_str(self.identity).to_public())
        verify_key = self.signer.public_key().public_bytes_raw()
        return Card(self.site_id, self.role, self.label, self.practice, recipient, verify_key)


def lock_keys(keys: Keys, passphrase: str) -> bytes:
    """A backup that `age --decrypt` can also open."""
    check_passphrase(passphrase)
    return bytes(pyrage.passphrase.encrypt(msgspec.json.encode(keys), passphrase.strip()))


def unlock_keys(backup: bytes, passphrase: str) -> Keys:
    # age refuses work that would take too long, judged from a few milliseconds that a busy moment can spoil.
    for _try in range(UNLOCK_TRIES):
        try:
            return msgspec.json.decode(pyrage.passphrase.decrypt(backup, passphrase.strip()), type=Keys)
        except (pyrage.DecryptError, OSError, msgspec.DecodeError) as error:
            if "Excessive work" not in str(error):
                raise UserError(
                    "The passphrase is wrong or the file is not a whole key backup; check both and try again."
                ) from error
    raise UserError(
        "This computer is too busy or too slow to open the key backup; close other programs or use another."
    )
