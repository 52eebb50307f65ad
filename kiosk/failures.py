"""Turns any failure into one plain sentence. Nobody is shown a traceback."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from kiosk.home import data_folder
from kiosk.i18n import _
from store.types.messages import Message, UserError, say

LOG_NAME = "faults.log"


def explain(error: BaseException) -> Message:
    """The sentence for the user. A fault of ours is also logged."""
    if isinstance(error, UserError):
        return error.message
    if isinstance(error, OSError) and error.filename:
        return say(
            "Could not use {path} ({cause}); check it and try again.",
            path=str(error.filename),
            cause=error.strerror,
        )
    if isinstance(error, OSError) and error.strerror:
        return say(
            "Reading or writing failed ({cause}); check the disk or stick and try again.",
            cause=error.strerror,
        )
    if isinstance(error, ImportError) and "cannot open shared object file" in str(error):
        return say(
            "A system library is missing ({cause}); install the packages that the README lists.",
            cause=str(error).partition(":")[0],
        )
    _log(error)
    return say(
        "The kiosk met a fault of its own; what was saved is safe, so try again and send {path} to "
        "whoever looks after it.",
        path=str(data_folder() / LOG_NAME),
    )


def _log(error: BaseException) -> None:
    """Only the kind of error and the places in the code: its text or a full path could hold a name."""
    places = "".join(
        f"  {Path(*Path(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}\n"
        for frame in traceback.extract_tb(error.__traceback__)
    )
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        with (data_folder() / LOG_NAME).open("a", encoding="utf-8") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {type(error).__name__}\n{places}")


@contextmanager
def plain_failures() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # noqa: BLE001 - the last stop before the user
        sys.exit(_(explain(error)))
