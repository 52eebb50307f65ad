"""Reads a class list into people, without storing anyone."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from store.dates import AmbiguousDates, Order, Reading, read_dates
from store.names import MAX_TEXT_LENGTH, fold, tidy
from store.records import Person
from store.roster.headings import PersonalHeadings, Role, role, stated_order
from store.roster.values import birth_from_age, read_sexes, whole_name
from store.tables import MISSING, Table, read_tables
from store.types.messages import Message, UserError, say

MAX_MEGABYTES = 10
NAME_ROLES = (Role.NAME, Role.GIVEN, Role.FAMILY)
BARE_DATE_PARTS = {Role.BIRTH_YEAR: "year", Role.BIRTH_MONTH: "month", Role.BIRTH_DAY: "day"}
FOOTER_WORDS = {
    "total",
    "totals",
    "totales",
    "signature",
    "signed",
    "firma",
    "合计",
    "总计",
    "共计",
    "कुल",
    "योग",
}


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    warnings: list[Message]  # one wrong cell does not hold up the whole class


def read_roster(path: Path, today: date, order: Order | None = None) -> Roster:
    """Raises `AmbiguousDates` if neither the file nor `order` says which of day and month comes first."""
    tables = read_tables(path, PersonalHeadings(), max_megabytes=MAX_MEGABYTES)
    sheets = [_Sheet(table) for table in tables]
    named = [sheet for sheet in sheets if sheet.has(*NAME_ROLES, Role.PERSON)]
    if not named:
        raise UserError("{file} has no column named {column}; add it.", file=path.name, column="Name")
    rosters = [sheet.read(today, order, sheet.table.sheet if len(named) > 1 else "") for sheet in named]
    people = [person for roster in rosters for person in roster.people]
    if not people:
        raise UserError(
            "{file} has headings but nobody under them; check that it is the right file.", file=path.name
        )
    return Roster(people, [warning for roster in rosters for warning in roster.warnings])


class _Sheet:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._keys = {each: [key for key in table.columns if role(key) is each] for each in Role}
        # Alone, Year is a class and Day is anything; the three together are a birth date.
        if not self.has(Role.BIRTH_DATE) and all(key in table for key in BARE_DATE_PARTS.values()):
            self._keys |= {each: [key] for each, key in BARE_DATE_PARTS.items()}

    def has(self, *roles: Role) -> bool:
        return any(self._keys[each] for each in roles)

    def _cells(self, each: Role, joined_by: str | None = None) -> list[str]:
        """A role's text in each row. Of several columns, the first that is filled unless they are joined."""
        columns = [self.table.text(key) for key in self._keys[each]] or [[""] * len(self.table)]
        rows = ([tidy(cell) for cell in row if cell] for row in zip(*columns, strict=True))
        return [joined_by.join(row) if joined_by else next(iter(row), "") for row in rows]

    def _names(self) -> list[str]:
        if not self.has(*NAME_ROLES):
            return self._cells(Role.PERSON)
        whole, given = self._cells(Role.NAME), self._cells(Role.GIVEN)
        middle, family = self._cells(Role.MIDDLE, " "), self._cells(Role.FAMILY, " ")
        return [
            name if name and first else whole_name(f"{first or name} {second}".strip(), last)
            for name, first, second, last in zip(whole, given, middle, family, strict=True)
        ]

    def _written_births(self) -> list[str]:
        parts = zip(*map(self._cells, (Role.BIRTH_YEAR, Role.BIRTH_MONTH, Role.BIRTH_DAY)), strict=True)
        return [
            whole if whole.casefold() not in MISSING else " ".join(split).strip()
            for whole, split in zip(self._cells(Role.BIRTH_DATE), parts, strict=True)
        ]

    def _written_ages(self) -> list[str]:
        ages = zip(self._cells(Role.AGE), self._cells(Role.AGE_MONTHS), strict=True)
        return [f"{years} {months}m" if months.isdecimal() else years or months for years, months in ages]

    def _dates(self, written: list[str], today: date, order: Order | None) -> list[Reading | None]:
        try:
            return read_dates(written, today, order)
        except AmbiguousDates:
            # The heading is believed last, because the cells may not have followed it.
            if stated := next(filter(None, map(stated_order, self._keys[Role.BIRTH_DATE])), None):
                return read_dates(written, today, stated)
            raise

    def read(self, today: date, order: Order | None, default_group: str) -> Roster:
        written, ages = self._written_births(), self._written_ages()
        dates, sexes = self._dates(written, today, order), read_sexes(self._cells(Role.SEX))
        groups, guardians = self._cells(Role.GROUP, " "), self._cells(Role.GUARDIAN)
        contacts = self._cells(Role.CONTACT, ", ")
        people, warnings = [], []
        for row, name in enumerate(self._names()):
            line = int(self.table.lines[row])
            birth = dates[row] or birth_from_age(ages[row], today)
            if not name and birth:
                warnings.append(say("Line {line} has no name, so it is left out.", line=line))
            if not name or _is_not_a_person(name, dated=dates[row] is not None):
                continue
            if max(map(len, (name, groups[row], guardians[row], contacts[row]))) > MAX_TEXT_LENGTH:
                raise UserError(
                    "Line {line} of {file} has a cell longer than {count} characters; shorten it.",
                    line=line,
                    file=self.table.name,
                    count=MAX_TEXT_LENGTH,
                )
            if birth is None:
                warnings.append(_no_age(line, written[row] or ages[row]))
            people.append(
                Person(
                    name,
                    birth.day if birth else None,
                    birth_estimated=bool(birth and birth.rough),
                    sex=sexes[row],
                    group=groups[row] or default_group,
                    guardian=guardians[row],
                    contact=contacts[row],
                )
            )
        return Roster(people, warnings)


def _is_not_a_person(name: str, *, dated: bool) -> bool:
    """A rule, a total, a signature line or a comment under the list."""
    first_word = next(iter(fold(name).split()), "")
    return not dated and (first_word in ("", "name", *FOOTER_WORDS) or name.startswith("#"))


def _no_age(line: int, written: str) -> Message:
    if written:
        return say(
            "Line {line} has {value}, which is not a birth date or age; the kiosk will ask for it.",
            line=line,
            value=written[:40],
        )
    return say("Line {line} has no birth date or age; the kiosk will ask for it.", line=line)
