"""Where an export goes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from store.types.messages import UserError


@contextmanager
def fresh_folder(folder: Path) -> Iterator[Path]:
    """Filled only once all is written. An earlier export in it could hold someone who has withdrawn."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError("{path} is already in use; name a new or empty folder.", path=str(folder))
    folder = folder.resolve()
    with TemporaryDirectory(prefix=".export-", dir=folder.parent) as holder:
        (draft := Path(holder) / "export").mkdir()
        yield draft
        folder.mkdir(exist_ok=True)
        for made in list(draft.iterdir()):
            made.rename(folder / made.name)
