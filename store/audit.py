"""Who did what. It names operators, but people only by their random id, so a withdrawal leaves no name."""

from dataclasses import dataclass
from datetime import datetime

from store import codec
from store.database import Database
from store.records import now


@dataclass(frozen=True)
class Entry:
    at: datetime
    operator: str
    action: str
    person_id: str | None


class Audit:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.operator = ""  # whoever is signed in

    def log(self, action: str, person_id: str | None = None) -> None:
        """`action` is a few English words, with nothing personal in them."""
        entry = Entry(now(), self.operator, action, person_id)
        self._db.rows("insert into audit (body) values (?)", [codec.encode(entry)])

    def entries(self, limit: int = -1) -> list[Entry]:
        """Newest first, in the order that they happened, whatever the clock said."""
        rows = self._db.rows("select body from audit order by number desc limit ?", [limit])
        return [codec.decode(body, Entry) for (body,) in rows]
