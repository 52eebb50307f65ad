"""Backups: a copy of the encrypted database beside its wrapped keys, so any passphrase restores it."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from store.codes import Block
from store.database import is_sound
from store.files import replacing
from store.folders import DATABASE_NAME, KEYRING_NAME, real_folder
from store.keyring import Keyring, read_keyring
from store.ledger import extend_ledger, read_ledger
from store.people import BLOCK_NOTE
from store.records import new_id
from store.store import Store
from store.types.messages import Message, UserError, say

BACKUPS_NAME = "fieldgaze-backups"
NOTE = "backup"


@dataclass(frozen=True)
class _LastBackup:
    name: str  # of this computer's folder on a stick
    journal_number: int = -1
    place: str = ""


@dataclass(frozen=True)
class Backup:
    folder: Path
    made: datetime
    size_bytes: int


def is_backed_up(store: Store) -> bool:
    last = store.db.note(NOTE, _LastBackup)
    return last is not None and last.journal_number == store.journal.last_number()


def last_place(store: Store) -> str:
    """Where the last backup went, if its folder is still there: an empty mount point is no stick."""
    last = store.db.note(NOTE, _LastBackup)
    return last.place if last and last.place and Path(last.place, BACKUPS_NAME, last.name).is_dir() else ""


def back_up(store: Store, stick: Path) -> Path:
    """The last backup on the stick is replaced only once the new one has been read back whole."""
    if store.practice:
        raise UserError("Practice records are not backed up.")
    if not stick.is_dir() or stick.resolve().is_relative_to(store.folder.parent.resolve()):
        raise UserError("There is no stick at {path}; plug one in or choose another folder.", path=str(stick))
    name = (store.db.note(NOTE, _LastBackup) or _LastBackup(store.id[:8])).name
    journal_number = store.journal.last_number()
    folder = stick / BACKUPS_NAME / name
    folder.mkdir(parents=True, exist_ok=True)
    extend_ledger(folder.parent, read_ledger(store.folder))
    with replacing(folder / DATABASE_NAME) as draft:
        store.db.copy_to(draft)
        if not is_sound(draft, store.db.key):
            raise UserError("The backup did not read back correctly; try another stick.")
    read_keyring(store.folder).write(folder)
    # The backup is made even where the laptop's own disk is too full to note it.
    with suppress(UserError), store.atomic():
        store.db.set_note(NOTE, _LastBackup(name, journal_number, str(stick.resolve())))
        store.audit.log("made a backup")
    return folder


def find_backups(place: Path) -> list[Backup]:
    """Newest first. `place` is the stick, or any folder on the way to a backup."""
    folders = [place, *place.glob("*"), *place.glob(f"{BACKUPS_NAME}/*")]
    found = [
        (folder, (folder / DATABASE_NAME).stat())
        for folder in folders
        if os.access(folder / KEYRING_NAME, os.R_OK) and (folder / DATABASE_NAME).is_file()
    ]
    if not found:
        raise UserError("There is no backup in {path}; choose the stick that holds one.", path=str(place))
    backups = [
        Backup(folder, datetime.fromtimestamp(about.st_mtime), about.st_size) for folder, about in found
    ]
    return sorted(backups, key=lambda backup: backup.made, reverse=True)


def restore(home: Path, backup: Path, secret: str) -> Path | None:
    """Nothing is lost by this, and nobody who withdrew comes back. The records must be closed.

    Sound records of the same origin keep their newer work and their passphrases, and gain what they
    lack. Any others are moved aside whole, to the folder that is returned.
    """
    keyring = read_keyring(backup)
    _slot, key = keyring.unlock(secret)
    if not is_sound(backup / DATABASE_NAME, key):
        raise UserError("This backup is damaged; try another stick.")
    folder, draft = real_folder(home), home / "restoring"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700, parents=True)
    try:
        with replacing(draft / DATABASE_NAME) as copy:
            shutil.copyfile(backup / DATABASE_NAME, copy)
        keyring.write(draft)
        withdrawn = read_ledger(backup.parent) | read_ledger(folder)
        extend_ledger(draft, withdrawn)
        with Store(draft, key) as older:
            if is_sound(folder / DATABASE_NAME, key):
                extend_ledger(folder, withdrawn)
                _top_up(folder, older, keyring)
                return None
            # The old laptop may have gone on giving out IDs and making backups after this one.
            older.db.set_note(BLOCK_NOTE, Block())
            older.db.set_note(NOTE, _LastBackup(new_id()[:8]))
            older.audit.log("restored a backup")
        aside = (
            folder.replace(Path(mkdtemp(prefix="set-aside-", dir=home)) / folder.name)
            if folder.exists()
            else None
        )
        draft.replace(folder)
        return aside
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def restored(aside: Path | None) -> Message:
    if aside:
        return say("The backup is restored. The records that were here are kept in {path}.", path=str(aside))
    return say("The backup is restored.")


def _top_up(folder: Path, older: Store, keyring: Keyring) -> None:
    try:
        read_keyring(folder)
    except UserError:
        keyring.write(folder)
    with Store(folder, older.db.key) as present, present.atomic():
        for change in older.journal.changes():
            present.journal.apply(change)
        present.audit.log("restored a backup")
