"""What sync remembers. None of it is about a person, so a withdrawal has nothing to erase here."""

from sqlite_utils import Database, Migrations

migrations = Migrations("sync")


@migrations()
def create_tables(db: Database) -> None:
    db.create_table("sync_peers", {"id": str, "body": bytes}, pk="id")
    outbox = db.create_table(
        "sync_outbox", {"id": str, "peer_id": str, "receipted": int, "body": bytes}, pk="id"
    )
    outbox.create_index(["peer_id", "receipted"])
    inbox = db.create_table(
        "sync_inbox", {"peer_id": str, "id": str, "held": int, "owed": int}, pk=("peer_id", "id")
    )
    inbox.create_index(["peer_id", "owed"])
    db.create_table(
        "sync_releases",
        {"model_id": str, "battery": str, "number": int, "installed": int, "model": bytes},
        pk="model_id",
    )
