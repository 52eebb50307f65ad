"""What a sync tells its user."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, field
from operator import add

from store.journal import KINDS, Change
from store.records import Diagnosis, Session, Visit, Withdrawal
from store.types.messages import Message

Progress = Callable[[Message, int, int], object]  # the stage, how much is done, and out of how much


@dataclass(frozen=True)
class Counts:
    visits: int = 0
    sessions: int = 0
    diagnoses: int = 0
    withdrawals: int = 0
    models: int = 0
    bundles: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(add, astuple(self), astuple(other)))


def count(changes: Iterable[Change], *, models: int) -> Counts:
    """Of one bundle."""
    kinds = Counter(KINDS[change.kind] for change in changes)
    return Counts(kinds[Visit], kinds[Session], kinds[Diagnosis], kinds[Withdrawal], int(models), bundles=1)


@dataclass(frozen=True)
class SetAside:
    name: str
    reason: Message


@dataclass
class Tally:
    sent: Counts = field(default_factory=Counts)
    received: Counts = field(default_factory=Counts)  # repeats are not counted
    receipted: Counts = field(default_factory=Counts)
    unreceipted: Counts = field(default_factory=Counts)  # all that is still waiting for a receipt
    set_aside: list[SetAside] = field(default_factory=list)
    to_enrol: set[str] = field(default_factory=set)  # the names of laptops whose bundles were left waiting

    def followed_by(self, later: "Tally") -> "Tally":
        return Tally(
            self.sent + later.sent,
            self.received + later.received,
            self.receipted + later.receipted,
            later.unreceipted,
            self.set_aside + later.set_aside,
            later.to_enrol,
        )
