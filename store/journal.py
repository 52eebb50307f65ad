"""Every write goes through here and takes the next number, so that sync can send only what is new.

The journal has one line a record, for its latest change. Between two computers the higher revision wins.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from store import codec
from store.database import Database
from store.ledger import extend_ledger, read_ledger
from store.names import fold
from store.records import (
    Booking,
    Consent,
    Diagnosis,
    Draw,
    Finding,
    Person,
    Record,
    Session,
    Visit,
    Withdrawal,
)
from store.types.messages import UserError

R = TypeVar("R", bound=Record)

TABLES: dict[type, str] = {
    Person: "people",
    Consent: "consents",
    Booking: "bookings",
    Visit: "visits",
    Session: "sessions",
    Finding: "findings",
    Diagnosis: "diagnoses",
    Draw: "draws",
    Withdrawal: "withdrawals",
}
KINDS: dict[str, type[Record]] = {table: kind for kind, table in TABLES.items()}
PAGE = 500
# Asked of the database, so that a table added later cannot be overlooked in a withdrawal.
_TABLES_ABOUT_PEOPLE = (
    "select tables.name from sqlite_schema as tables, pragma_table_info(tables.name) as columns "
    "where tables.type = 'table' and columns.name = 'person_id'"
)


@dataclass(frozen=True)
class Change:
    """A record as it travels."""

    number: int  # in the journal that it was read from
    kind: str
    id: str
    person_id: str
    home: str  # the store that registered the person
    author: str  # the store that made this revision
    revision: int
    body: bytes
    trials: tuple[bytes, ...] = ()  # all of a session's


def _lookups(record: Record) -> dict[str, object]:
    match record:
        case Person():
            return {
                "code": record.code,
                "search_name": fold(record.name),
                "birth_date": record.birth_date and record.birth_date.isoformat(),
                "merged_into": record.merged_into,
            }
        case Booking() | Visit():
            return {"day": record.day.isoformat()}
        case Session():
            return {"visit_id": record.visit_id, "battery": record.battery}
        case Finding():
            return {"visit_id": record.visit_id}
        case Diagnosis():
            return {"battery": record.battery}
    return {}


class Journal:
    def __init__(self, db: Database, store_id: str, *, practice: bool) -> None:
        self.db = db
        self._store_id = store_id
        self._practice = practice

    def select(self, kind: type[R], where: str = "true", parameters: Sequence[object] = ()) -> list[R]:
        rows = self.db.rows(f"select body from {TABLES[kind]} where {where}", parameters)
        return [codec.decode(body, kind) for (body,) in rows]

    def find(self, kind: type[R], record_id: str) -> R | None:
        return next(iter(self.select(kind, "id = ?", [record_id])), None)

    def get(self, kind: type[R], record_id: str) -> R:
        if (record := self.find(kind, record_id)) is None:
            raise UserError("That record is not on this computer; it may have been erased.")
        return record

    def home(self, person_id: str) -> str | None:
        found = self.db.rows("select home from journal where person_id = ? limit 1", [person_id])
        return str(found[0][0]) if found else None

    def save(self, record: R) -> R:
        """Add or replace a record, as a change made here."""
        with self.db.atomic():
            if self.is_withdrawn(record.person_id):
                raise UserError("This person has withdrawn, so nothing more can be saved for them.")
            self._admit(record)
            kind = TABLES[type(record)]
            previous = self.db.rows(
                "select revision from journal where kind = ? and id = ?", [kind, record.id]
            )
            # The count outlasts a clock that goes back, and the clock outlasts a restored count.
            revision = max(time.time_ns() // 1_000_000, previous[0][0] + 1 if previous else 0)
            self._write(record, self.home(record.person_id) or self._store_id, self._store_id, revision)
        return record

    def last_number(self) -> int:
        return int(self.db.rows("select coalesce(max(number), 0) from journal")[0][0])

    def changes(self, after: int = 0, *, home: str | None = None, not_by: str = "") -> Iterator[Change]:
        """In rising order, one in memory at a time; optionally of one store's people alone."""
        scope, parameters = ("and home = ?", [home]) if home else ("", [])
        while lines := self._lines(
            f"number > ? and author != ? {scope} order by number limit {PAGE}", [after, not_by, *parameters]
        ):
            after = lines[-1].number
            for line in lines:
                yield from self._filled(line)

    def change(self, record: Record) -> Change:
        """The latest change to one record that is held here."""
        (line,) = self._lines("kind = ? and id = ?", [TABLES[type(record)], record.id])
        return next(self._filled(line))

    def _lines(self, where: str, parameters: Sequence[object]) -> list[Change]:
        columns = "number, kind, id, person_id, home, author, revision, x''"
        return [
            Change(*row) for row in self.db.rows(f"select {columns} from journal where {where}", parameters)
        ]

    def _filled(self, line: Change) -> Iterator[Change]:
        """Nothing, if the record has been erased since its line was read."""
        for (body,) in self.db.rows(f"select body from {line.kind} where id = ?", [line.id]):
            yield replace(line, body=body, trials=self.trials(line.id) if KINDS[line.kind] is Session else ())

    def own(self, kind: type[R], where: str, parameters: Sequence[object] = ()) -> list[R]:
        """Like `select`, but only records that were last written here."""
        table = TABLES[kind]
        author = f"(select author from journal where kind = '{table}' and journal.id = {table}.id)"
        return self.select(kind, f"{where} and {author} = ?", [*parameters, self._store_id])

    def trials(self, session_id: str) -> tuple[bytes, ...]:
        rows = self.db.rows("select body from trials where session_id = ? order by number", [session_id])
        return tuple(body for (body,) in rows)

    def apply(self, change: Change) -> bool:
        """Take in another store's change, in any order and any number of times. True if it was news."""
        with self.db.atomic():
            if self.is_withdrawn(change.person_id):
                return False
            held = self.db.rows(
                "select person_id, revision, author from journal where kind = ? and id = ?",
                [change.kind, change.id],
            )
            if self.home(change.person_id) not in (None, change.home) or (
                held and held[0][0] != change.person_id
            ):
                raise UserError(
                    "A record claims a person who belongs to another laptop; it was not taken in."
                )
            if held and held[0][1:] >= (change.revision, change.author):
                return False
            record, trial_numbers = _checked(change)
            self._admit(record)
            self._write(record, change.home, change.author, change.revision)
            if isinstance(record, Session):
                self.db.rows("delete from trials where session_id = ?", [record.id])
                for number, body in zip(trial_numbers, change.trials, strict=True):
                    self.put_trial(record.id, number, body)
        return True

    def put_trial(self, session_id: str, number: int, body: bytes) -> None:
        self.db.rows("replace into trials values (?, ?, ?)", [session_id, number, body])

    def honour_ledger(self) -> None:
        """Erase anyone whom a restored backup has brought back."""
        with self.db.atomic():
            for person_id, home in read_ledger(self.db.path.parent).items():
                # Someone registered after the backup is not in it, but the hospital must still be told.
                if not self.is_withdrawn(person_id) and (home == self._store_id or self.home(person_id)):
                    self.save(Withdrawal(person_id))

    def is_withdrawn(self, person_id: str) -> bool:
        return bool(self.db.rows("select 1 from withdrawals where id = ?", [person_id]))

    def _admit(self, record: Record) -> None:
        if isinstance(record, Session) and record.header.simulated and not self._practice:
            raise UserError("A simulated session cannot be kept with real records; use Practice for it.")

    def _write(self, record: Record, home: str, author: str, revision: int) -> None:
        if isinstance(record, Withdrawal):
            extend_ledger(self.db.path.parent, {record.person_id: home})
            self._erase(record.person_id)
        kind = TABLES[type(record)]
        row = {
            "id": record.id,
            "person_id": record.person_id,
            **_lookups(record),
            "body": codec.encode(record),
        }
        self.db.rows(
            f"replace into {kind} ({', '.join(row)}) values ({', '.join('?' * len(row))})", [*row.values()]
        )
        self.db.rows(
            "replace into journal (kind, id, person_id, home, author, revision) values (?, ?, ?, ?, ?, ?)",
            [kind, record.id, record.person_id, home, author, revision],
        )

    def _erase(self, person_id: str) -> None:
        self.db.rows(
            "delete from trials where session_id in (select id from sessions where person_id = ?)",
            [person_id],
        )
        for (table,) in self.db.rows(_TABLES_ABOUT_PEOPLE):
            self.db.rows(f"delete from {table} where person_id = ?", [person_id])


def _checked(change: Change) -> tuple[Record, list[int]]:
    """The record and its trials' numbers, once all of it has been read without fault."""
    damaged = UserError("A record is damaged or comes from a newer Fieldgaze; it was not taken in.")
    try:
        record = codec.decode(change.body, KINDS[change.kind])
        numbers = list(map(codec.checked_trial_number, change.trials))
    except (KeyError, ValueError):
        raise damaged from None
    in_range = all(0 <= number < 2**62 for number in (change.revision, *numbers))
    named = (record.id, record.person_id) == (change.id, change.person_id)
    if not (named and in_range and f"{change.person_id}{change.home}".isprintable()):
        raise damaged
    return record, numbers
