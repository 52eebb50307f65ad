"""The tables. A record is kept whole in `body`; the other columns are copies, for looking it up."""

from sqlite_utils import Database, Migrations

migrations = Migrations("store")


@migrations()
def create_records(db: Database) -> None:
    lookups: dict[str, dict[str, type]] = {
        "people": {"code": str, "search_name": str, "birth_date": str, "merged_into": str},
        "consents": {},
        "bookings": {"day": str},
        "visits": {"day": str},
        "sessions": {"visit_id": str, "battery": str},
        "findings": {"visit_id": str},
        "diagnoses": {"battery": str},
        "draws": {},
        "withdrawals": {},
    }
    for name, columns in lookups.items():
        table = db.create_table(name, {"id": str, "person_id": str, **columns, "body": bytes}, pk="id")
        for column in ("person_id", *columns):
            table.create_index([column])
    db.create_table("trials", {"session_id": str, "number": int, "body": bytes}, pk=("session_id", "number"))


@migrations()
def create_journal(db: Database) -> None:
    # AUTOINCREMENT, so that the number of an erased row is never given out again.
    db.execute(
        "create table journal (number integer primary key autoincrement, kind text, id text, "
        "person_id text, home text, author text, revision integer, unique (kind, id))"
    )
    db.table("journal").create_index(["person_id"])
    db.table("journal").create_index(["home"])


@migrations()
def create_local_tables(db: Database) -> None:
    db.create_table("notes", {"key": str, "body": bytes}, pk="key")
    db.create_table("audit", {"number": int, "body": bytes}, pk="number")
