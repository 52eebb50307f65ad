"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

import csv
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TextIO

import numpy as np

from store.cells import Grid, Texts, read_grids
from store.cells import column_key as column_key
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


def _decimal_marks(cells: Texts) -> set[str]:
    """The marks that some cell shows to be decimal: "0,5" does, and "1,234" does not."""
    sample = {cell.strip() for cell in cells[:: len(cells) // _SAMPLED_ROWS + 1].ravel().tolist()}
    return {
        mark
        for mark, other in _OTHER_MARK.items()
        if any(_FRACTION[mark].fullmatch(cell) and not _GROUPED[other].fullmatch(cell) for cell in sample)
    }


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # of the file, for messages
    header: tuple[str, ...]  # as written
    cells: Texts  # (rows, columns)
    lines: Ints  # each row's line in the file
    sheet: str  # empty for CSV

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
        return len(self.cells)

    def __contains__(self, key: str) -> bool:
        return key in self.headings

    def require(self, *keys: str) -> None:
        for key in keys:
            if key not in self:
                raise UserError("{file} has no column named {column}; add it.", file=self.name, column=key)

    def column(self, key: str) -> Texts:
        """The cells as they were written."""
        self.require(key)
        if self._keys.count(key) > 1:
            raise UserError(
                "{file} has two columns named {column}; rename or remove one.", file=self.name, column=key
            )
        return self.cells[:, self._keys.index(key)]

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
        values[np.isinf(values)] = np.nan
        return values

    @cached_property
    def _marks(self) -> set[str]:
        return _decimal_marks(self.cells)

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


def read_table(path: Path, expected: Collection[str], *, max_megabytes: int = MAX_MEGABYTES) -> Table:
    """Read CSV or a workbook. The header is the row with the most `expected` column keys."""
    table, *others = read_tables(path, expected, max_megabytes=max_megabytes)
    if others:
        raise UserError(
            "{file} has a table on several sheets; save each sheet as its own file.", file=path.name
        )
    return table


def read_tables(path: Path, expected: Collection[str], *, max_megabytes: int = MAX_MEGABYTES) -> list[Table]:
    """The same for a workbook that may have a table on each sheet."""
    return [_without_clutter(grid, path.name) for grid in read_grids(path, expected, max_megabytes)]


def _without_clutter(grid: Grid, name: str) -> Table:
    cells, first = grid.cells, np.strings.strip(grid.cells[:, 0])
    # Only rows that begin like an empty row, a comment or a repeated header need a closer look.
    suspects = np.flatnonzero(
        (first == "") | np.strings.startswith(first, "#") | (first == grid.header[0].strip())
    )
    rest = np.strings.strip(cells[suspects, 1:])
    repeated = (rest == [heading.strip() for heading in grid.header[1:]]).all(axis=1)
    keep = np.ones(len(cells), dtype=bool)
    keep[suspects[(rest == "").all(axis=1) | repeated]] = False
    lines = grid.header_line + 1 + np.flatnonzero(keep)
    return Table(name, tuple(grid.header), cells if keep.all() else cells[keep], lines, grid.sheet)


def _safe(value: object) -> object:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """CSV in which None and NaN are empty, and no text can run as a formula."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_safe, header))
    writer.writerows(map(_safe, row) for row in rows)


def save_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, for_spreadsheet: bool = False
) -> None:
    """Excel needs the byte-order mark to read names in any script; scripts are better off without it."""
    with path.open("w", encoding="utf-8-sig" if for_spreadsheet else "utf-8", newline="") as file:
        write_table(file, header, rows)
