"""Reads a class list into people, without storing anyone."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from store.dates import AmbiguousDates, Order, Reading, read_dates, readings
from store.names import MAX_TEXT_LENGTH
from store.records import Person
from store.roster import remarks
from store.roster.headings import NAME_ROLES, PersonalHeadings, Role, allows_age, stated_order
from store.roster.layout import Column, lists_on
from store.roster.values import (
    birth_from_age,
    birth_from_citizen_number,
    is_living_age,
    plain_name,
    read_sexes,
    whole_name,
)
from store.tables import MISSING, Table, read_tables
from store.types.messages import Message, UserError, say

MAX_MEGABYTES = 10
SAMPLED_ROWS = 50  # to tell which of two columns holds dates


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    warnings: list[Message]  # one wrong cell does not hold up the whole class


def read_roster(path: Path, today: date, order: Order | None = None) -> Roster:
    """Raises `AmbiguousDates` if neither the file nor `order` says which of day and month comes first."""
    sheets = map(lists_on, read_tables(path, PersonalHeadings(), max_megabytes=MAX_MEGABYTES))
    lists = [_List(table, columns, today) for table, lists in sheets for columns in lists]
    if not (named := [each for each in lists if each.has(*NAME_ROLES)]):
        raise UserError("{file} has no column named {column}; add it.", file=path.name, column="Name")
    several_sheets = len({each.table.sheet for each in named}) > 1
    rosters = [each.read(order, each.table.sheet if several_sheets else "") for each in named]
    people = [person for roster in rosters for person in roster.people]
    if not people:
        raise UserError(
            "{file} has headings but nobody under them; check that it is the right file.", file=path.name
        )
    return Roster(people, [warning for roster in rosters for warning in roster.warnings])


class _List:
    def __init__(self, table: Table, columns: list[Column], today: date) -> None:
        self.table, self._today = table, today
        self._columns = {each: [column for column in columns if column.role is each] for each in Role}
        self._columns[Role.GIVEN if self.has(Role.FAMILY) else Role.GUARDIAN] += self._columns[Role.F_NAME]
        if not self.has(Role.BIRTH_YEAR):
            self._columns[Role.BIRTH_DATE] += self._columns[Role.BIRTH_DAY]  # it means "birthday"
        # "Birthplace" and "Age group" have headings like the real thing, but not its cells.
        self._best_first(Role.BIRTH_DATE, lambda cell: readings(cell, today))
        self._best_first(Role.AGE, lambda cell: birth_from_age(cell, today))

    def has(self, *roles: Role) -> bool:
        return any(self._columns[each] for each in roles)

    def _best_first(self, each: Role, reads: Callable[[str], object]) -> None:
        self._columns[each].sort(
            key=lambda column: -sum(bool(reads(cell)) for cell in column.cells[:SAMPLED_ROWS])
        )

    def _cells(self, each: Role, joined_by: str | None = None) -> list[str]:
        """A role's text in each row. Of several columns, the first that is filled unless they are joined."""
        columns = [column.cells for column in self._columns[each]] or [[""] * len(self.table)]
        # Na and Nan are names, so only signs can mean that a name is missing.
        blank = {word for word in MISSING if not (each in NAME_ROLES and word.isalpha())}
        rows = ([cell for cell in row if cell.casefold() not in blank] for row in zip(*columns, strict=True))
        return [joined_by.join(row) if joined_by else next(iter(row), "") for row in rows]

    def _whole_names(self) -> list[str]:
        if self.has(Role.NAME, Role.GIVEN):
            return self._cells(Role.NAME)
        people = self._cells(Role.PERSON)
        numbered = 2 * sum(any(map(str.isdecimal, cell)) for cell in people) >= sum(map(bool, people))
        return self._cells(Role.SOME_NAME) if numbered and self.has(Role.SOME_NAME, Role.FAMILY) else people

    def _names(self) -> list[str]:
        whole, given = self._whole_names(), self._cells(Role.GIVEN)
        middle, family = self._cells(Role.MIDDLE, " "), self._cells(Role.FAMILY, " ")
        return [plain_name(whole_name(*parts)) for parts in zip(whole, given, middle, family, strict=True)]

    def _split_births(self) -> list[str]:
        """Day first."""
        parts = zip(*map(self._cells, (Role.BIRTH_DAY, Role.BIRTH_MONTH, Role.BIRTH_YEAR)), strict=True)
        return [f"{month and day} {month} {year}".strip() for day, month, year in parts]

    def _written_ages(self) -> list[str]:
        either = any(allows_age(column.heading) for column in self._columns[Role.BIRTH_DATE])
        ages = self._cells(Role.BIRTH_DATE if either and not self.has(Role.AGE) else Role.AGE)
        both = zip(ages, self._cells(Role.AGE_MONTHS), strict=True)
        return [f"{years} {months}m" if months.isdecimal() else years or months for years, months in both]

    def _dates(self, written: list[str], order: Order | None) -> list[Reading | None]:
        read = partial(read_dates, written, self._today, in_workbook=bool(self.table.sheet))
        try:
            return read()
        except AmbiguousDates:
            # The cells come first: they may not have followed the heading, or another sheet's order.
            stated = (stated_order(column.heading) for column in self._columns[Role.BIRTH_DATE])
            return read(order or next(filter(None, stated), None))

    def _groups_by_title(self, default: str) -> list[str | None]:
        """Each row's class, by the titles above it. None for a row that is itself part of the form."""
        above = map(remarks.filled_cells, reversed(self.table.above))
        group = next(filter(None, map(remarks.class_title, above)), default)
        groups: list[str | None] = []
        for row in map(remarks.filled_cells, zip(*(each.tolist() for each in self.table.cells), strict=True)):
            group = (title := remarks.class_title(row)) or group
            part_of_form = remarks.is_labelled(row) or (not groups and remarks.numbers_the_columns(row))
            groups.append(None if title or part_of_form else group)
        return groups

    def read(self, order: Order | None, default_group: str) -> Roster:
        today, names, titles = self._today, self._names(), self._groups_by_title(default_group)
        whole, split, ages = self._cells(Role.BIRTH_DATE), self._split_births(), self._written_ages()
        # A date under the list, such as that of printing, says nothing of how the rest are written.
        listed = [bool(name) and title is not None for name, title in zip(names, titles, strict=True)]
        dates = self._dates(
            [cell if counts else "" for cell, counts in zip(whole, listed, strict=True)], order
        )
        split_dates, citizens = read_dates(split, today, Order.DAY_FIRST), self._cells(Role.CITIZEN_NUMBER)
        sexes, groups = read_sexes(self._cells(Role.SEX)), self._cells(Role.GROUP, " ")
        guardians, contacts = self._cells(Role.GUARDIAN), self._cells(Role.CONTACT, ", ")
        people, warnings = [], []
        for row, (name, title) in enumerate(zip(names, titles, strict=True)):
            line = int(self.table.lines[row])
            dated = dates[row] or split_dates[row] or birth_from_citizen_number(citizens[row], today)
            birth = dated if dated and is_living_age(dated, today) else birth_from_age(ages[row], today)
            if title is None:
                continue
            if not name and (birth or readings(whole[row], today)):
                warnings.append(say("Line {line} has no name, so it is left out.", line=line))
            if not name or (not dated and remarks.is_total(name)) or (not birth and remarks.is_remark(name)):
                continue
            if max(map(len, (name, groups[row], guardians[row], contacts[row]))) > MAX_TEXT_LENGTH:
                raise UserError(
                    "Line {line} of {file} has a cell longer than {count} characters; shorten it.",
                    line=line,
                    file=self.table.name,
                    count=MAX_TEXT_LENGTH,
                )
            if birth is None:
                warnings.append(_no_age(line, whole[row] or split[row] or ages[row]))
            people.append(
                Person(
                    name,
                    birth.day if birth else None,
                    birth_estimated=bool(birth and birth.rough),
                    sex=sexes[row],
                    group=groups[row] or title,
                    guardian=guardians[row],
                    contact=contacts[row],
                )
            )
        return Roster(people, warnings)


def _no_age(line: int, written: str) -> Message:
    if written:
        return say(
            "Line {line} has {value}, which is not a birth date or age; the kiosk will ask for it.",
            line=line,
            value=written[:40],
        )
    return say("Line {line} has no birth date or age; the kiosk will ask for it.", line=line)
