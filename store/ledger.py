"""The ids of erased people, kept outside the database, where no restore replaces them."""

from pathlib import Path

from store.files import write_whole

LEDGER_NAME = "withdrawn.txt"


def read_ledger(folder: Path) -> dict[str, str]:
    """For each person's random id, that of the store that registered them."""
    path = folder / LEDGER_NAME
    lines = path.read_text(encoding="utf-8", errors="ignore").splitlines() if path.exists() else []
    return {person_id: home for person_id, _space, home in (line.partition(" ") for line in lines)}


def extend_ledger(folder: Path, homes: dict[str, str]) -> None:
    known = read_ledger(folder)
    if homes.keys() - known.keys():
        lines = (f"{person_id} {home}\n" for person_id, home in (homes | known).items())
        write_whole(folder / LEDGER_NAME, "".join(lines).encode())
