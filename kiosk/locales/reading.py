"""Reads a .po file that people have edited. An entry with a mistake in it is left out, and stays English."""

import re
from collections.abc import Iterator
from io import BytesIO, StringIO
from string import Formatter

from babel.messages import Catalog, Message, mofile, pofile


def compiled(source: bytes) -> bytes:
    catalogue, binary = Catalog(), BytesIO()
    for entry in entries(source):
        if is_sound(entry):
            catalogue.add(entry.id, entry.string)
    mofile.write_mo(binary, catalogue)
    return binary.getvalue()


def entries(source: bytes) -> Iterator[Message]:
    """Each is read by itself, so that a lost line cannot give one entry the words of another."""
    for block in re.split(r"\n\s*\n", source.decode("utf-8-sig", errors="replace")):
        try:
            yield from filter(lambda entry: entry.id, pofile.read_po(StringIO(block), abort_invalid=True))
        except (pofile.PoFileError, ValueError, LookupError):
            continue


def is_sound(entry: Message) -> bool:
    template, words = entry.id, entry.string
    if not isinstance(template, str) or not isinstance(words, str) or entry.fuzzy:
        return False
    try:
        return bool(words.strip()) and "\ufffd" not in words and placeholders(words) == placeholders(template)
    except ValueError:  # a brace without its partner
        return False


def placeholders(text: str) -> set[tuple[str, str | None, str | None]]:
    fields = Formatter().parse(text)
    return {(name, spec, conversion) for _words, name, spec, conversion in fields if name is not None}
