"""Translation through gettext. Source strings are English `str.format` templates."""

import gettext
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path
from zlib import crc32

from kiosk.home import data_folder
from store.files import write_whole
from store.types.messages import Message

LOCALES = Path(__file__).parent / "locales"
LANGUAGES = {"en": "English", "es": "Español", "zh": "简体中文"}
SLIP_LANGUAGES = {**LANGUAGES, "hi": "हिन्दी"}

_operator_language = "en"
_page_language: ContextVar[str | None] = ContextVar("page_language", default=None)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    # Compiled on first use, so that a clinician's correction to a .po file needs no build step, and then
    # kept, because compiling takes as long as the rest of the first screen.
    source = (LOCALES / f"{language}.po").read_bytes()
    kept = data_folder() / "languages" / f"{language}-{crc32(source):08x}.mo"
    with suppress(OSError, ValueError, LookupError, struct.error):
        return gettext.GNUTranslations(BytesIO(kept.read_bytes()))
    from kiosk.locales.reading import compiled

    binary = compiled(source)
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_whole(kept, binary)
    return gettext.GNUTranslations(BytesIO(binary))


def set_language(language: str) -> None:
    global _operator_language
    _operator_language = language


def current_language() -> str:
    return _page_language.get() or _operator_language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Translate into another language than the operator's, as for a slip."""
    token = _page_language.set(language)
    try:
        yield
    finally:
        _page_language.reset(token)


def _(text: str | Message, /, **values: object) -> str:
    """Translate a literal template or a `Message`, then fill in its values."""
    if isinstance(text, Message):
        return _(text.template, **text.values)
    filled = {name: _(value) if isinstance(value, Message) else value for name, value in values.items()}
    return _catalogue(current_language()).gettext(text).format(**filled)
