"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TextIO

import msgspec
import numpy as np

from store.cells import Grid, read_grids
from store.cells import column_key as column_key
from store.long_csv import TEXT, Texts
from store.types.arrays import Floats, Ints
from store.types.messages import UserError

MAX_MEGABYTES = 20
MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "-", "–", "—")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_UNDECODED = "\ufffd"
_SAMPLED_ROWS = 500

# By decimal mark: numbers that can be read in no other way, and numbers with their thousands set apart.
_FRACTION = {
    mark: re.compile(rf"[-+−]?[\d{other}]*[{mark}]\d+([eE][-+]?\d+)?") for mark, other in (".,", ",.")
}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{other} ']\d{{3}})+([{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_OTHER_MARK = {".": ",", ",": "."}


def _is_parsed(column: Texts) -> bool:
    return column.dtype.kind == "f"


def _decimal_marks(cells: Texts) -> set[str]:
    """The marks that some cell shows to be decimal: "0,5" does, and "1,234" does not."""
    sample = {cell.strip() for cell in cells[:: len(cells) // _SAMPLED_ROWS + 1].tolist()}
    return {
        mark
        for mark, other in _OTHER_MARK.items()
        if any(_FRACTION[mark].fullmatch(cell) and not _GROUPED[other].fullmatch(cell) for cell in sample)
    }


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # of the file, for messages
    header: tuple[str, ...]  # as written
    cells: list[Texts]  # column by column
    lines: Ints  # each row's line in the file
    sheet: str  # empty for CSV
    above: list[list[str]]  # the rows above the header

    @cached_property
    def _keys(self) -> list[str]:
        return [column_key(heading) for heading in self.header]

    @cached_property
    def headings(self) -> dict[str, str]:
        """Each column's key, and its heading as written. Columns without a heading are left out."""
        return {key: heading.strip() for key, heading in zip(self._keys, self.header, strict=True) if key}

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.headings)

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, key: str) -> bool:
        return key in self.headings

    def require(self, *keys: str) -> None:
        for key in keys:
            if key not in self:
                raise UserError("{file} has no column named {column}; add it.", file=self.name, column=key)

    def column(self, key: str) -> Texts:
        """The cells as they were written, but floats where a `numeric` column held nothing else."""
        self.require(key)
        if self._keys.count(key) > 1:
            raise UserError(
                "{file} has two columns named {column}; rename or remove one.", file=self.name, column=key
            )
        return self.cells[self._keys.index(key)]

    def text(self, key: str) -> list[str]:
        cells = [cell.strip() for cell in self.column(key).tolist()]
        for line, cell in zip(self.lines.tolist(), cells, strict=True):
            if _UNDECODED in cell:
                raise UserError(
                    "Line {line} of {file} has letters that cannot be read; save it as Excel or CSV UTF-8.",
                    line=line,
                    file=self.name,
                )
        return cells

    def numbers(self, key: str) -> Floats:
        """Missing and infinite values are NaN."""
        cells = self.column(key)
        values = cells.copy() if _is_parsed(cells) else self._parse(cells.astype(TEXT, copy=False), key)
        values[np.isinf(values)] = np.nan
        return values

    def _parse(self, cells: Texts, key: str) -> Floats:
        marks = _decimal_marks(cells) or self._marks
        mark = "," if marks == {","} else "."
        values = np.full(len(cells), np.nan)
        filled = cells != ""
        try:
            values[filled] = _plain_numbers(cells if filled.all() else cells[filled], mark)
        except ValueError:
            known: dict[str, float] = {}
            for row, cell in enumerate(cells.tolist()):
                if cell not in known:
                    known[cell] = self._number(cell.strip(), mark, marks == {mark}, row, key)
                values[row] = known[cell]
        return values

    @cached_property
    def _marks(self) -> set[str]:
        return {mark for column in self.cells if not _is_parsed(column) for mark in _decimal_marks(column)}

    def _number(self, cell: str, mark: str, mark_is_sure: bool, row: int, key: str) -> float:
        digits = unicodedata.normalize("NFKC", cell).replace("−", "-").removeprefix("'")
        if digits.casefold() in MISSING:
            return math.nan
        if _GROUPED[mark].fullmatch(digits) and (mark_is_sure or "," not in digits):
            digits = re.sub(rf"[^-\d{mark}]", "", digits)
        line = int(self.lines[row])
        if _OTHER_MARK[mark] not in digits:
            with suppress(ValueError):
                return float(digits.replace(",", "."))
        elif re.fullmatch(r"[-+]?[\d.,]+", digits):
            raise UserError(
                "Line {line} of {file} has {value} under {column}, which could be read in two ways; use "
                "one decimal mark throughout and no thousands separators.",
                line=line,
                file=self.name,
                value=cell[:40],
                column=self.headings[key],
            )
        raise UserError(
            "Line {line} of {file} has {value} under {column}, which is not a number; correct it or leave "
            "the cell empty.",
            line=line,
            file=self.name,
            value=repr(cell[:40]),
            column=self.headings[key],
        )


def _plain_numbers(cells: Texts, mark: str) -> Floats:
    """All at once; a ValueError if any cell needs a closer look."""
    if mark == ",":
        if (np.strings.find(cells, ".") >= 0).any():
            raise ValueError("a point among decimal commas")
        cells = np.strings.replace(cells, ",", ".")
    return cells.astype(np.float64)


def read_table(
    path: Path,
    expected: Collection[str],
    *,
    numeric: Collection[str] = (),
    max_megabytes: int = MAX_MEGABYTES,
) -> Table:
    """Read CSV or a workbook. The header is the row with the most `expected` column keys.

    Naming the columns that are wanted only as `numbers` makes a long file quicker to read.
    """
    grid, *others = read_grids(path, expected, numeric, max_megabytes)
    if others:
        raise UserError(
            "{file} has a table on several sheets; save each sheet as its own file.", file=path.name
        )
    return _without_clutter(grid, path.name)


def read_tables(path: Path, expected: Collection[str], *, max_megabytes: int = MAX_MEGABYTES) -> list[Table]:
    """The same for a workbook that may have a table on each sheet."""
    return [_without_clutter(grid, path.name) for grid in read_grids(path, expected, (), max_megabytes)]


def _without_clutter(grid: Grid, name: str) -> Table:
    columns, lines = grid.columns, grid.header_line + 1 + np.arange(len(grid.columns[0]))
    # Columns are parsed as they are read only in a file without clutter.
    if not any(map(_is_parsed, columns)) and len(clutter := _clutter(grid)):
        columns, lines = [np.delete(column, clutter) for column in columns], np.delete(lines, clutter)
    return Table(name, tuple(grid.header), columns, lines, grid.sheet, grid.above)


def _clutter(grid: Grid) -> Ints:
    """Empty rows, comments and repeated headers. Only rows that begin like one need a closer look."""
    first = np.strings.strip(grid.columns[0])
    suspects = np.flatnonzero(
        (first == "") | np.strings.startswith(first, "#") | (first == grid.header[0].strip())
    )
    empty, repeated = np.ones((2, len(suspects)), dtype=bool)
    for heading, column in zip(grid.header[1:], grid.columns[1:], strict=True):
        cells = np.strings.strip(column[suspects])
        empty &= cells == ""
        repeated &= cells == heading.strip()
    return suspects[empty | repeated]


def _safe(value: object) -> object:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """CSV in which None and NaN are empty, and no text can run as a formula."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_safe, header))
    writer.writerows(map(_safe, row) for row in rows)


def write_numbers(file: TextIO, first: int, numbers: Floats, last: str) -> None:
    """More rows of a table, all with the same first and last cell. Far quicker than cell by cell."""
    if len(numbers):
        write_table(ending := io.StringIO(), ["", last], ())
        rows = msgspec.json.encode(numbers.tolist()).decode()[2:-2].replace("null", "").split("],[")
        file.write(f"{first}," + f"{ending.getvalue()}{first},".join(rows) + ending.getvalue())


def save_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, for_spreadsheet: bool = False
) -> None:
    """Excel needs the byte-order mark to read names in any script; scripts are better off without it."""
    with path.open("w", encoding="utf-8-sig" if for_spreadsheet else "utf-8", newline="") as file:
        write_table(file, header, rows)
