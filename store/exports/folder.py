"""Where an export goes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from store.types.messages import UserError


@contextmanager
def fresh_folder(folder: Path) -> Iterator[Path]:
    """Filled only once all is written. An earlier export in it could hold someone who has withdrawn."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError("{path} is already in use; name a new or empty folder.", path=str(folder))
    was_there = folder.exists()
    folder.mkdir(exist_ok=True)
    try:
        # Inside it, since it may be a whole stick; and in plain sight, since a power cut would leave it.
        with TemporaryDirectory(prefix="unfinished-", dir=folder) as draft:
            yield Path(draft)
            for made in list(Path(draft).iterdir()):
                made.rename(folder / made.name)
    except BaseException:
        if not was_there:
            with suppress(OSError):
                folder.rmdir()
        raise
