"""Quick ways through a long CSV file, by NumPy's parser. They take only a full rectangle with no quotes."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Texts = NDArray[Any]  # of dtype TEXT, which NumPy's annotations do not yet follow through its functions
TEXT = np.dtypes.StringDType()

_BLOCK_LETTERS = 1 << 16
_FILLER = "+nAn"  # NumPy refuses an empty number, but reads this as NaN; nobody writes it


def quick_columns(
    body: Callable[[], io.TextIOBase], separator: str, row_count: int, numeric: Sequence[bool]
) -> list[Texts] | None:
    """The `numeric` columns are floats if all their cells are plain numbers and every row has one."""
    for parse in (_as_numbers, _as_text)[not any(numeric) :]:
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            columns = parse(_blocks(body()), separator, numeric)
            if (len(columns[0]), len(columns)) == (row_count, len(numeric)):
                return columns
    return None


def _blocks(file: io.TextIOBase) -> Iterator[str]:
    while block := file.read(_BLOCK_LETTERS) + file.readline():
        if '"' in block:
            raise ValueError("a quoted cell")
        yield block + "\n"


def _load(blocks: Iterator[str], separator: str, kind: np.dtype[Any]) -> NDArray[Any]:
    lines = chain.from_iterable(block.split("\n") for block in blocks)
    return np.loadtxt(lines, dtype=kind, delimiter=separator, comments=None, ndmin=2)


def _as_text(blocks: Iterator[str], separator: str, _numeric: Sequence[bool]) -> list[Texts]:
    # Given a dtype that some array already has, loadtxt loses every text of more than 15 bytes.
    return list(_load(blocks, separator, np.dtypes.StringDType()).T)


def _as_numbers(blocks: Iterator[str], separator: str, numeric: Sequence[bool]) -> list[Texts]:
    """Twice as fast as by way of text, in half the memory."""
    kinds = np.dtype([("", np.float64 if is_number else object) for is_number in numeric])
    rows = _load((_filled(block, separator) for block in blocks), separator, kinds).ravel()
    columns = [rows[name] for name in kinds.names or ()]
    has_number = np.zeros(len(rows), dtype=bool)
    for column, is_number in zip(columns, numeric, strict=True):
        if is_number:
            has_number |= np.isfinite(column)
        else:
            column[column == _FILLER] = ""
    if not has_number.all():
        raise ValueError("an empty row or a comment")
    return columns


def _filled(block: str, separator: str) -> str:
    for after in (separator, separator, "\n"):  # twice, since one pass fills every other cell of a run
        block = block.replace(separator + after, separator + _FILLER + after)
    return block
