"""Dates as people and spreadsheets write them. Where day and month could be swapped, nothing is guessed."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import cache

from store.names import fold
from store.types.messages import UserError

MONTH_LANGUAGES = ("en", "es", "hi", "fr", "pt", "de")
EARLIEST_YEAR = 1900
SPREADSHEET_EPOCH = date(1899, 12, 30)
MID_YEAR, MID_MONTH = (7, 1), 15
FEWEST_SWAPPED = 4  # fewer may all fall before the 13th by chance
OTHER_SPELLINGS = {
    2: "फरवरी",
    9: "sep sept setiembre सितम्बर",
    10: "अक्टूबर अक्तूबर",
    11: "नवम्बर",
    12: "दिसम्बर",
}

_CLOCK_TIME = re.compile(r"[T\s]\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[-+]\d\d(:?\d\d)?)?", re.IGNORECASE)
_TRUE_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")  # as a workbook's date cell is handed over
_YEAR_AND_MONTH = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])")
_SERIAL = re.compile(r"(\d{5})([.,]\d+)?")
_NUMBERS_AND_WORDS = re.compile(r"\d+|[^\d\s]+")


class Order(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


@dataclass(frozen=True)
class Reading:
    day: date
    rough: bool = False  # only a year, or a year and month, was given


Readings = dict[Order, Reading]


class AmbiguousDates(UserError):
    def __init__(self, row: int, written: str, readings: Readings) -> None:
        question = UserError(
            "The date {value} could be read in more than one way; write it as year-month-day, like "
            "2019-03-25.",
            value=written,
        ).message
        super().__init__(question.template, **question.values)
        self.row, self.written, self.readings = row, written, readings


def read_dates(
    cells: Sequence[str], today: date, order: Order | None = None, *, in_workbook: bool = False
) -> list[Reading | None]:
    """A column of past dates; None where a cell is not one. Cells such as 25/03 settle how 04/03 is read."""
    known = {cell: readings(cell, today) for cell in set(cells)}
    likely = _likely_orders([each for each in known.values() if each])
    if in_workbook and (doubted := _perhaps_swapped(known, today)):
        known, likely = known | doubted, []
    dates: list[Reading | None] = []
    for row, cell in enumerate(cells):
        options = known[cell]
        chosen = [order] if order in options else [each for each in likely if each in options]
        options = {each: options[each] for each in chosen if each} or options
        if len(set(options.values())) > 1:
            raise AmbiguousDates(row, cell, options)
        dates.append(next(iter(options.values()), None))
    return dates


def _perhaps_swapped(known: dict[str, Readings], today: date) -> dict[str, Readings]:
    """Both readings of each date that a spreadsheet may have swapped as it was typed.

    One that is set to month first takes 04/03 for April, and leaves 25/03 as text. That shows: no true
    date is later in its month than the 12th, and every text one is.
    """
    true = {cell: parts for cell in known if (parts := _TRUE_DATE.fullmatch(cell))}
    texts = [each.keys() - {Order.YEAR_FIRST} for cell, each in known.items() if each and cell not in true]
    if len(true) < FEWEST_SWAPPED or len(texts) < 2 or any(int(parts[3]) > 12 for parts in true.values()):
        return {}
    meant, *others = set().union(*texts) or [None]
    if meant is None or others:
        return {}
    doubted = {}
    for cell, parts in true.items():
        both = {meant: readings(f"{parts[1]}-{parts[3]}-{parts[2]}", today), Order.YEAR_FIRST: known[cell]}
        doubted[cell] = {order: each[order] for order, each in both.items() if each}
    return doubted


def _likely_orders(column: list[Readings]) -> list[Order]:
    fitting = [order for order in Order if all(order in cell for cell in column)]

    def span_years(order: Order) -> int:
        years = [cell[order].day.year for cell in column]
        return max(years, default=0) - min(years, default=0)

    # Almost any 25/03/19 is also a year-first date, but days read as years scatter a class over decades.
    if Order.YEAR_FIRST in fitting and span_years(Order.YEAR_FIRST) > min(map(span_years, fitting)):
        fitting.remove(Order.YEAR_FIRST)
    return fitting


def readings(written: str, today: date) -> Readings:
    """What the text means in each order that gives a real date, no later than today."""
    text = _CLOCK_TIME.sub(" ", unicodedata.normalize("NFKC", written)).strip()
    if serial := _SERIAL.fullmatch(text):
        day = SPREADSHEET_EPOCH + timedelta(int(serial[1]))
        return dict.fromkeys(Order, Reading(day)) if day <= today else {}
    parts = _NUMBERS_AND_WORDS.findall(fold(text[:100]))
    numbers = [part for part in parts if part.isdecimal()]
    # The last, because "mar" is also a Spanish Tuesday.
    month = next((_months()[part] for part in reversed(parts) if part in _months()), None)
    if not month and len(numbers) == 2 and set(parts) - {*numbers, "年", "月", "月份", "de"}:
        return {}  # the word is a misspelt month, so neither number is one
    found = {}
    for order in Order:
        if fields := _with_month(numbers, month) if month else _in_order(numbers, order, "年" in parts):
            with suppress(ValueError, OverflowError):
                found[order] = _reading(fields, today)
    return found


def _with_month(numbers: list[str], month: int) -> list[str]:
    """Year, month and any day, where the month was a word."""
    if len(numbers) == 1:
        return [numbers[0], str(month)] if len(numbers[0]) == 4 else []
    if len(numbers) == 2:
        year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
        return [year, str(month), day]
    return []


def _in_order(numbers: list[str], order: Order, marked_year_first: bool) -> list[str]:
    """Year and any month and day, from numbers alone."""
    lengths = list(map(len, numbers))
    if lengths in ([6], [7], [8]):
        if order is Order.YEAR_FIRST and (month := _YEAR_AND_MONTH.fullmatch(numbers[0])):
            return list(month.groups())
        digits = numbers[0].zfill(6 if lengths == [6] else 8)  # a spreadsheet drops the leading zero
        if order is Order.YEAR_FIRST:
            return [digits[:-4], digits[-4:-2], digits[-2:]]
        numbers = [digits[:2], digits[2:4], digits[4:]]
    elif len(numbers) in (1, 2):
        return sorted(numbers, key=len, reverse=True) if 4 in lengths else []
    if len(numbers) != 3:
        return []
    first, second, third = numbers
    if len(first) == 4 or marked_year_first:
        return numbers
    if order is Order.YEAR_FIRST:
        return numbers if len(third) <= 2 else []
    return [third, second, first] if order is Order.DAY_FIRST else [third, first, second]


def _reading(fields: list[str], today: date) -> Reading:
    year, *rest = map(int, fields)
    if len(fields[0]) == 2:
        year = today.year - (today.year - year) % 100
    month, day_of_month = (*rest, MID_MONTH)[:2] if rest else MID_YEAR
    day = date(year, month, day_of_month)
    rough = len(rest) < 2
    if not EARLIEST_YEAR <= year <= today.year or (day > today and not rough):
        raise ValueError("not a past date")
    return Reading(min(day, today), rough)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    names = {name: number for number, words in OTHER_SPELLINGS.items() for name in fold(words).split()}
    for language in MONTH_LANGUAGES:
        for listed in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        ):
            names |= {fold(name): number for number, name in listed.items()}
    return names
