"""Reads TOML as people type it. Only slips with one possible meaning are mended."""

import re
import tomllib
from pathlib import Path
from typing import Any

import webencodings

from store.types.messages import UserError

TITLE = re.compile(r"[^=:\[]*")
# A value is whatever stands between the equals sign and any comment.
ASSIGNMENT = re.compile(r"""\s*([\w.-]+)\s*=\s*((?:"[^"]*"|'[^']*'|“[^”]*”|[^#"'“\s]+))\s*(?:#.*)?""")
MENDS = (
    (re.compile(r"true|false", re.IGNORECASE), lambda value: value.lower()),
    (re.compile(r"\d+,\d\d?"), lambda value: value.replace(",", ".")),
    (re.compile(r'“[^"]*”'), lambda value: f'"{value[1:-1]}"'),
    # A Windows path with single backslashes, in which TOML would read \new as a line break.
    (re.compile(r'"([A-Za-z]:\\(?!\\)|\\\\(?!\\)).*"'), lambda value: value.replace("\\", "\\\\")),
)


def read(path: Path) -> dict[str, Any]:
    try:
        lines = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")[0].splitlines()
    except UnicodeDecodeError:
        raise UserError("{path} is not saved as UTF-8; save it again that way.", path=str(path)) from None
    titles = next((place for place, line in enumerate(lines) if not _is_title(line)), 0)
    try:
        return tomllib.loads("\n".join([""] * titles + [_mended(line) for line in lines[titles:]]))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        number = int(place[1]) if place else len(lines)
        raise UserError(
            "Line {number} of {path} cannot be read ({line}); give each key once, with text in straight "
            "quotes, a point in decimals and # before a comment.",
            number=number,
            path=str(path),
            line=lines[number - 1].strip()[:60],
        ) from None


def _is_title(line: str) -> bool:
    return line.lstrip().startswith("#") or bool(TITLE.fullmatch(line))


def _mended(line: str) -> str:
    if not (assignment := ASSIGNMENT.fullmatch(line)):
        return line
    key, value = assignment.groups()
    for slip, mend in MENDS:
        if slip.fullmatch(value):
            value = mend(value)
    return f"{key} = {value}"
