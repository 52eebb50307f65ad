"""Where the records are within the data folder. Light enough to ask before the first screen."""

from pathlib import Path

DATABASE_NAME = "records.db"
KEYRING_NAME = "keys.json"


def real_folder(home: Path) -> Path:
    return home / "records"


def practice_folder(home: Path) -> Path:
    return home / "practice"


def is_set_up(home: Path) -> bool:
    return any((real_folder(home) / name).exists() for name in (KEYRING_NAME, DATABASE_NAME))
