"""One SQLCipher file. Whatever goes wrong with it reaches the user as a plain sentence."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import sqlcipher3
import sqlite_utils

from store import codec
from store.schema import migrations
from store.types.messages import UserError

T = TypeVar("T")

PRAGMAS = (
    "journal_mode = truncate",  # unlike a write-ahead log, this keeps no old pages of an erased person
    "synchronous = full",
    "fullfsync = on",  # macOS otherwise leaves a commit in the disk's cache
    "secure_delete = on",
    "temp_store = memory",  # a temporary file, such as a long sort's, would not be encrypted
    "cache_size = -32000",  # KiB: the search index of 100,000 people stays decrypted
)
BUSY_TIMEOUT_S = 10

# SQLite's primary result codes.
BUSY, READ_ONLY, IO_ERROR, CORRUPT, FULL, CANNOT_OPEN, NOT_A_DATABASE = 5, 8, 10, 11, 13, 14, 26


class StorageError(UserError):
    """The fault lies with the disk or the file, not with what was being saved."""


class DamagedError(StorageError):
    """The file is not a sound database under this key."""


def damaged(path: Path) -> DamagedError:
    return DamagedError(
        "The records in {path} are damaged; restore the latest good backup.", path=str(path.parent)
    )


def _explained(error: Exception, path: Path) -> Exception:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (FULL, IO_ERROR):
        return StorageError(
            "Could not save to {path}, because the disk is full or failing; free some space and try again.",
            path=str(path.parent),
        )
    if code in (READ_ONLY, CANNOT_OPEN):
        return StorageError(
            "Could not write in {path}; check that it is there and not read-only.", path=str(path.parent)
        )
    if code == BUSY:
        return StorageError("Another kiosk is using the records; close it and try again.")
    if code in (CORRUPT, NOT_A_DATABASE):
        return damaged(path)
    return error


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlcipher3.DatabaseError as error:
        raise _explained(error, path) from None


def is_sound(path: Path, key: bytes) -> bool:
    """Whether every page is there and is as it was written under this key."""
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        with _explaining(path), closing(connect(path, key)) as connection:
            altered_pages = connection.execute("pragma cipher_integrity_check").fetchall()
            return not altered_pages and connection.execute("pragma quick_check").fetchall() == [("ok",)]
    except DamagedError:
        return False


def connect(path: Path, key: bytes) -> Any:
    connection = sqlcipher3.connect(
        path, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
    )
    connection.execute("pragma cipher_log_level = none")
    connection.execute(f"pragma key = \"x'{key.hex()}'\"")
    return connection


class Database:
    """Safe to share between threads: one of them uses the connection at a time."""

    def __init__(self, path: Path, key: bytes) -> None:
        self.path = path
        self.key = key
        self._lock = threading.RLock()
        with self._guarded():
            self.utils = sqlite_utils.Database(connect(path, key), execute_plugins=False)
            with ExitStack() as on_failure:
                on_failure.callback(self.close)  # Windows cannot move a file that is still open
                for pragma in PRAGMAS:
                    self.rows(f"pragma {pragma}")
                self._migrate()
                on_failure.pop_all()

    def _migrate(self) -> None:
        if len(migrations.applied(self.utils)) > len(migrations.pending(sqlite_utils.Database(memory=True))):
            raise UserError("These records were saved by a newer Fieldgaze; update this one to open them.")
        migrations.apply(self.utils)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock, _explaining(self.path):
            yield

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """All of the block is saved, or none of it. Blocks may be nested."""
        with self._guarded(), self.utils.atomic():
            yield

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._guarded():
            return self.utils.execute(sql, parameters).fetchall()

    def note(self, key: str, kind: type[T]) -> T | None:
        """Something that this computer remembers for itself. Notes are backed up, but never sent."""
        found = self.rows("select body from notes where key = ?", [key])
        return codec.decode(found[0][0], kind) if found else None

    def set_note(self, key: str, value: object) -> None:
        self.rows("replace into notes (key, body) values (?, ?)", [key, codec.encode(value)])

    def copy_to(self, path: Path) -> None:
        """A consistent copy under the same key."""
        with self._lock:
            # SQLCipher would copy a damaged page as zeros, under a new and valid signature.
            if not is_sound(self.path, self.key):
                raise damaged(self.path)
            with _explaining(path), closing(connect(path, self.key)) as copy:
                self.utils.conn.backup(copy)

    def close(self) -> None:
        with self._lock:
            self.utils.close()
