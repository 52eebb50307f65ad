"""Codes that people read out and type: short IDs and recovery keys, in Crockford's base 32."""

import secrets
from dataclasses import dataclass, field
from functools import reduce
from textwrap import wrap

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
PREFIX_LENGTH = 5
SERIAL_LENGTH = 3
BLOCK_SIZE = len(ALPHABET) ** SERIAL_LENGTH
_AS_MEANT = str.maketrans("OIL", "011", "- ")


def random_characters(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def as_meant(typed: str) -> str:
    """Without case, dashes or spaces, and with look-alike letters read as digits."""
    return typed.upper().translate(_AS_MEANT)


def grouped(characters: str, size: int) -> str:
    return "-".join(wrap(characters, size))


def _times_x(value: int) -> int:
    """In the field of 32 elements, modulo x^5 + x^2 + 1."""
    return (value << 1) ^ (0b100101 if value & 0b10000 else 0)


def _check_digit(characters: str) -> str:
    """Damm's scheme, which catches every wrong character and every swap of two."""
    return ALPHABET[reduce(lambda total, each: _times_x(total ^ ALPHABET.index(each)), characters, 0)]


def read_code(typed: str) -> str | None:
    """The short ID that was meant, or None if this is not one."""
    code = as_meant(typed)
    well_formed = len(code) == PREFIX_LENGTH + SERIAL_LENGTH + 1 and set(code) <= set(ALPHABET)
    return grouped(code, 3) if well_formed and _check_digit(code[:-1]) == code[-1] else None


@dataclass(frozen=True)
class Block:
    """A run of short IDs. Each laptop draws its own prefix, so none has to ask another."""

    prefix: str = field(default_factory=lambda: random_characters(PREFIX_LENGTH))
    serial: int = 0

    @property
    def code(self) -> str:
        places = reversed(range(SERIAL_LENGTH))
        body = self.prefix + "".join(ALPHABET[self.serial >> 5 * place & 31] for place in places)
        return grouped(body + _check_digit(body), 3)

    def following(self) -> "Block":
        return Block(self.prefix, self.serial + 1) if self.serial + 1 < BLOCK_SIZE else Block()
