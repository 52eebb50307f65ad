"""The inside of a bundle. See docs/bundles.md."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from store import codec
from store.journal import Change
from store.sync.envelope import damaged
from store.sync.keys import Token

MOST_ITEMS = 10_000  # in any list, so that a small file cannot become a great many objects
Tokens = Annotated[tuple[Token, ...], msgspec.Meta(max_length=MOST_ITEMS)]


@dataclass(frozen=True)
class Release:
    """An approved model. For each battery, the one with the highest number is the one to use."""

    model_id: str
    battery: str
    number: Annotated[int, msgspec.Meta(ge=0, le=2**62)]
    model: bytes


@dataclass(frozen=True)
class Bundle:
    id: Token
    settled: Token | None  # the last bundle that the sender has a receipt for
    changes: Annotated[tuple[Change, ...], msgspec.Meta(max_length=MOST_ITEMS)] = ()
    release: Release | None = None
    receipts: Tokens = ()  # bundles that the sender now holds
    lost: Tokens = ()  # bundles that it once gave a receipt for, but does not hold

    @property
    def needs_receipt(self) -> bool:
        return bool(self.changes or self.release)


def read_body(body: bytes) -> Bundle:
    try:
        return codec.decode(body, Bundle)
    except ValueError as error:
        raise damaged() from error
