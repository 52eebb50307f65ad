"""The data key, wrapped once for each passphrase and once for the recovery key. It holds no names."""

import secrets
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap, aes_key_wrap

from store import codes
from store.database import damaged
from store.files import write_whole
from store.folders import KEYRING_NAME
from store.types.messages import UserError

RECOVERY = "recovery"  # the slot of the recovery key; an operator's slot is their id
RECOVERY_LENGTH = 24  # characters: 120 bits
MIN_PASSPHRASE_LENGTH = 10
MIN_DIFFERENT_CHARACTERS = 4
KEY_BYTES = 32


@dataclass(frozen=True)
class Keyring:
    # One salt for all slots, so that a passphrase alone, stretched once, says who is signing in.
    salt: bytes = field(default_factory=lambda: secrets.token_bytes(16))
    slots: dict[str, bytes] = field(default_factory=dict)

    def _stretched(self, secret: str) -> bytes:
        # 64 MB twice over: as costly to guess as scrypt at 128 MB, in half the memory.
        kdf = Scrypt(self.salt, KEY_BYTES, n=2**16, r=8, p=2)
        return kdf.derive(unicodedata.normalize("NFKC", secret).strip().encode())

    def unlock(self, secret: str) -> tuple[str, bytes]:
        """The slot that a passphrase or recovery key opens, and the data key."""
        spellings = [secret]
        if len(recovery_key := codes.as_meant(secret.strip())) == RECOVERY_LENGTH:
            spellings.append(recovery_key)
        for wrapping_key in map(self._stretched, spellings):
            for slot, wrapped in self.slots.items():
                with suppress(InvalidUnwrap):
                    return slot, aes_key_unwrap(wrapping_key, wrapped)
        raise UserError("That passphrase is not right; try again, or type the recovery key.")

    def with_passphrase(self, slot: str, passphrase: str, key: bytes) -> "Keyring":
        check_passphrase(passphrase)
        wrapped = aes_key_wrap(self._stretched(passphrase), key)
        if wrapped in self.without(slot).slots.values():
            raise UserError("That passphrase cannot be used; choose another.")
        return replace(self, slots=self.slots | {slot: wrapped})

    def with_recovery_key(self, recovery_key: str, key: bytes) -> "Keyring":
        return self.with_passphrase(RECOVERY, codes.as_meant(recovery_key), key)

    def without(self, slot: str) -> "Keyring":
        return replace(self, slots={other: wrapped for other, wrapped in self.slots.items() if other != slot})

    def write(self, folder: Path) -> None:
        write_whole(folder / KEYRING_NAME, msgspec.json.encode(self))


def read_keyring(folder: Path) -> Keyring:
    path = folder / KEYRING_NAME
    try:
        return msgspec.json.decode(path.read_bytes(), type=Keyring)
    except FileNotFoundError:
        raise UserError(
            "There are no records in {path}; run kiosk to set up or restore.", path=str(folder)
        ) from None
    except msgspec.DecodeError:
        raise damaged(path) from None


def check_passphrase(passphrase: str) -> str:
    if len(passphrase.strip()) < MIN_PASSPHRASE_LENGTH or len(set(passphrase)) < MIN_DIFFERENT_CHARACTERS:
        raise UserError(
            "That passphrase is too easy to guess; use at least {count} characters, such as three words.",
            count=MIN_PASSPHRASE_LENGTH,
        )
    return passphrase


def new_recovery_key() -> str:
    return codes.grouped(codes.random_characters(RECOVERY_LENGTH), 4)
