"""Opens the records, real or practice, and gathers their parts."""

import secrets
import shutil
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from store.audit import Audit
from store.bookings import Bookings
from store.database import Database, damaged
from store.folders import DATABASE_NAME, is_set_up, practice_folder, real_folder
from store.journal import Journal
from store.keyring import KEY_BYTES, Keyring, read_keyring
from store.operators import Operators
from store.people import People
from store.records import new_id
from store.screenings import Diagnoses, Results, Sessions, Visits
from store.types.messages import UserError

ID_NOTE = "store-id"
# No secret: it only keeps a real name, typed into Practice by mistake, from showing in the file.
PRACTICE_KEY = bytes(KEY_BYTES)
PRACTICE_OPERATOR = "practice"


class Store:
    def __init__(self, folder: Path, key: bytes) -> None:
        self.folder = folder
        self.practice = key == PRACTICE_KEY
        self.db = Database(folder / DATABASE_NAME, key)
        if not (store_id := self.db.note(ID_NOTE, str)):
            self.db.set_note(ID_NOTE, store_id := new_id())
        self.id: str = store_id
        self.journal = Journal(self.db, self.id, practice=self.practice)
        self.audit = Audit(self.db)
        self.operators = Operators(self.db, self.audit)
        self.people = People(self.journal, self.audit)
        parts = (self.journal, self.audit, self.people)
        self.bookings = Bookings(*parts)
        self.visits = Visits(*parts)
        self.sessions = Sessions(*parts)
        self.results = Results(*parts)
        self.diagnoses = Diagnoses(*parts)
        self.journal.honour_ledger()

    @property
    def operator(self) -> str:
        return self.audit.operator

    def atomic(self) -> AbstractContextManager[None]:
        return self.db.atomic()

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def set_up(home: Path, operator: str, passphrase: str, recovery_key: str) -> Store:
    """Make the real records. They are built aside, so that a power cut leaves no half-made ones."""
    if is_set_up(home):
        raise UserError("This computer is already set up; unlock it with a passphrase.")
    draft, key = home / "setting-up", secrets.token_bytes(KEY_BYTES)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700, parents=True)
    Keyring().with_recovery_key(recovery_key, key).write(draft)
    with Store(draft, key) as store:
        store.operators.add(operator, passphrase)
    draft.replace(real_folder(home))
    store = Store(real_folder(home), key)
    (store.audit.operator,) = store.operators.names()
    return store


def unlock(home: Path, secret: str) -> Store:
    """Open the real records with an operator's passphrase or the recovery key."""
    folder = real_folder(home)
    slot, key = read_keyring(folder).unlock(secret)
    path = folder / DATABASE_NAME
    if not path.exists() or not path.stat().st_size:  # SQLite would take either for a fresh start
        raise damaged(path)
    store = Store(folder, key)
    try:
        store.operators.admit(slot)
    except UserError:
        store.close()
        raise
    return store


def open_practice(home: Path) -> Store:
    practice_folder(home).mkdir(parents=True, exist_ok=True)
    store = Store(practice_folder(home), PRACTICE_KEY)
    store.audit.operator = PRACTICE_OPERATOR
    return store
