"""A CSV file or workbook as a grid of cells, from its header row down."""

import csv
import datetime
import io
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import webencodings
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from store.long_csv import TEXT, Texts, quick_columns
from store.types.messages import UserError

SEPARATORS = "\t;,|"
HEADER_WITHIN_ROWS = 100
MAX_COLUMNS = 2000
_BYTES_PER_CELL = 2  # the least that a filled cell takes, so a size limit also limits cells
_WORKBOOK_SWELL = 10  # a workbook's XML takes about this many times the room of the same CSV
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BATCH_ROWS = 500


@dataclass(frozen=True, eq=False)
class Grid:
    header: list[str]
    above: list[list[str]]  # titles, or the upper row of a heading on two
    columns: list[Texts]  # below the header, empty rows included; `numeric` ones may be floats already
    sheet: str = ""

    @property
    def header_line(self) -> int:
        """From 1, as a spreadsheet numbers its rows."""
        return len(self.above) + 1


def column_key(heading: str) -> str:
    """A heading without its case, spacing and punctuation: "Date of Birth " gives "date_of_birth"."""
    plain = unicodedata.normalize("NFKC", heading).casefold()
    # Marks are kept because Indic scripts write their vowels with them.
    words = "".join(c if c.isalnum() or c == "." or unicodedata.category(c)[0] == "M" else " " for c in plain)
    return "_".join(words.split()).strip(".")


def read_grids(
    path: Path, expected: Collection[str], numeric: Collection[str], max_megabytes: int
) -> list[Grid]:
    """One for a CSV file, and one for each sheet of a workbook that holds such a table."""
    limit = max_megabytes * 1_000_000
    with path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise UserError(
            "{file} is larger than {limit} MB; split it into smaller files.",
            file=path.name,
            limit=max_megabytes,
        )
    try:
        if content.startswith((_ZIP, _OLD_EXCEL)):
            return _from_workbook(content, path.name, expected, limit)
        # Held as UTF-8, since a StringIO would take four bytes a character.
        content = webencodings.decode(content, "utf-8")[0].encode("utf-8")
        return [_from_text(content, path.name, expected, numeric, limit)]
    except (CalamineError, zipfile.BadZipFile, csv.Error) as error:
        raise UserError(
            "{file} is damaged, locked or has an unclosed quotation mark; save it again as Excel or CSV.",
            file=path.name,
        ) from error


class _Header(NamedTuple):
    known: int  # how many of its headings are expected ones
    line: int
    cells: list[str]


def _find_header(rows: Iterable[list[str]], expected: Collection[str]) -> _Header:
    """The row with the most expected headings; of those the fullest, since a title may hold one too."""
    candidates = (
        _Header(
            sum(key in expected for key in {column_key(cell[:200]) for cell in row[:MAX_COLUMNS]}), line, row
        )
        for line, row in enumerate(islice(rows, HEADER_WITHIN_ROWS), start=1)
    )
    return max(
        candidates,
        key=lambda header: (header.known, sum(bool(cell.strip()) for cell in header.cells)),
        default=_Header(0, 0, []),
    )


def _no_header(name: str, expected: Collection[str]) -> UserError:
    return UserError(
        "{file} has no row of headings such as {headings}; add one, and save it as Excel or CSV UTF-8.",
        file=name,
        headings=", ".join(islice(expected, 4)),
    )


def _check_size(rows: int, columns: int, name: str, limit: int) -> None:
    if columns > MAX_COLUMNS or rows * columns * _BYTES_PER_CELL > limit:
        raise UserError("{file} has too many rows or columns; keep only those that are needed.", file=name)


def _from_text(
    content: bytes, name: str, expected: Collection[str], numeric: Collection[str], limit: int
) -> Grid:
    def lines(skipped: int = 0) -> io.TextIOWrapper:
        file = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
        for _ in range(skipped):
            file.readline()
        return file

    def rows(separator: str, strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict)

    readings = {separator: _find_header(rows(separator), expected) for separator in SEPARATORS}
    separator = max(readings, key=lambda each: (readings[each].known, len(readings[each].cells)))
    known, line, header = readings[separator]
    if not known:
        raise _no_header(name, expected)
    above = list(islice(rows(separator), line - 1))
    line_count = (content.count(b"\n") or content.count(b"\r")) + (not content.endswith((b"\n", b"\r")))
    _check_size(line_count, len(header), name, limit)
    if line_count > line + _BATCH_ROWS:
        is_number = [column_key(heading) in numeric for heading in header]
        if columns := quick_columns(partial(lines, skipped=line), separator, line_count - line, is_number):
            return Grid(header, above, columns)
    body = islice(rows(separator, strict=True), line, None)
    return Grid(header, above, _rectangle(body, len(header), line + 1, name))


def _rectangle(rows: Iterator[list[str]], width: int, first_line: int, name: str) -> list[Texts]:
    """Returns columns. Short rows are padded. A long one has shifted its values into the wrong columns."""
    batches: list[Texts] = [np.empty((0, width), dtype=TEXT)]
    while batch := list(islice(rows, _BATCH_ROWS)):
        for index, row in enumerate(batch):
            if len(row) == width:
                continue
            if "".join(row[width:]).strip():
                raise UserError(
                    "Line {line} of {file} has more cells than there are headings; put quotation marks "
                    "around any value that holds the separator.",
                    line=first_line + index,
                    file=name,
                )
            batch[index] = row[:width] + [""] * (width - len(row))
        batches.append(np.array(batch, dtype=TEXT))
        first_line += len(batch)
    return list(np.concatenate(batches).T)


def _from_workbook(content: bytes, name: str, expected: Collection[str], limit: int) -> list[Grid]:
    if content.startswith(_ZIP):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        _check_size(unpacked // (_WORKBOOK_SWELL * _BYTES_PER_CELL), 1, name, limit)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    found: list[tuple[int, Grid]] = []
    for about in workbook.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        _check_size(sheet.total_height, sheet.total_width, name, limit)
        rows = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        known, line, header = _find_header(rows, expected)
        if known:
            columns = _rectangle(iter(rows[line:]), len(header), line + 1, name)
            found.append((known, Grid(header, rows[: line - 1], columns, about.name)))
    if not found:
        raise _no_header(name, expected)
    # A sheet of notes may happen to hold one of the headings, but not two.
    enough = min(max(known for known, _ in found), 2)
    grids = [grid for known, grid in found if known >= enough]
    return [grid for grid in grids if len(grid.columns[0])] or grids[:1]


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)
