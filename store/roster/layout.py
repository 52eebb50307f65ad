"""Where things are on a sheet: headings on one row or two, and lists that stand side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, zip_longest

from store.names import fold, tidy
from store.roster.headings import NAME_ROLES, Role, date_part, role
from store.tables import Table

UNDER_AGE = {Role.BIRTH_YEAR: Role.AGE, Role.BIRTH_MONTH: Role.AGE_MONTHS}
DATE_PARTS = {Role.BIRTH_DAY, Role.BIRTH_MONTH, Role.BIRTH_YEAR}


@dataclass(frozen=True)
class Column:
    heading: str
    role: Role
    cells: list[str]


def lists_on(table: Table) -> tuple[Table, list[list[Column]]]:
    """The rows below all headings, and the columns of each list on them."""
    upper: Sequence[str] = ()
    lower: Sequence[str] = table.header
    if len(table) and _is_lower_header(first := [column[0] for column in table.cells], table.header):
        upper, lower = table.header, first
        table = replace(table, cells=[column[1:] for column in table.cells], lines=table.lines[1:])
    elif table.above and _is_upper_header(table.above[-1], table.header):
        upper = table.above[-1][: len(lower)]
    numbered = replace(table, header=tuple(map(str, range(len(lower)))))  # headings may repeat
    columns = [
        Column(heading, its_role, [tidy(cell) for cell in numbered.text(str(place))])
        for place, (heading, its_role) in enumerate(_roles(upper, lower))
        if its_role
    ]
    return table, _side_by_side(columns)


def _is_heading(cell: str) -> bool:
    return bool(role(cell) or date_part(cell))


def _is_lower_header(row: Sequence[str], header: Sequence[str]) -> bool:
    """A person's row may hold "Mother" or "F", but it has a name or a figure too."""
    names = [cell for cell, heading in zip(row, header, strict=True) if role(heading) in NAME_ROLES]
    named = any(cell.strip() and role(cell) is None for cell in names)
    return not named and not any(map(str.isdecimal, "".join(row))) and sum(map(_is_heading, row)) > 1


def _is_upper_header(row: Sequence[str], header: Sequence[str]) -> bool:
    """A title may hold one word such as "Parents", but it does not head a column of its own."""
    known = [below for cell, below in zip(row, header, strict=False) if role(cell) not in (None, Role.GROUP)]
    return len(known) > 1 or (bool(known) and not known[0].strip() and sum(map(bool, row)) > 1)


def _roles(upper: Sequence[str], lower: Sequence[str]) -> list[tuple[str, Role | None]]:
    pairs = [(top.strip(), bottom.strip()) for top, bottom in zip_longest(upper, lower, fillvalue="")]
    spans = accumulate((top for top, _bottom in pairs), _merged)
    bare = {date_part(heading) for heading in lower} >= DATE_PARTS and Role.BIRTH_DATE not in map(role, lower)
    return [
        (f"{span} {bottom}", _role_under(span, bottom, bare)) if bottom else (top, role(top))
        for span, (top, bottom) in zip(spans, pairs, strict=True)
    ]


def _merged(before: str, cell: str) -> str:
    """A merged cell leaves its text in the first of its columns."""
    return cell or before


def _role_under(span: str, heading: str, bare_parts_are_birth: bool) -> Role | None:
    above, part = role(span), date_part(heading)
    if part and above is Role.AGE:
        return UNDER_AGE.get(part)
    # Alone, Year is a class and Day is anything; the three together are a birth date.
    if part and (above is Role.BIRTH_DATE or (bare_parts_are_birth and not span)):
        return part
    if above in (Role.GUARDIAN, Role.BIRTH_DATE) or (above is Role.CONTACT and role(heading) in NAME_ROLES):
        return role(f"{span} {heading}") if role(heading) or above is Role.BIRTH_DATE else None
    return role(heading) or (above if above in (Role.NAME, Role.CONTACT) else None)


def _side_by_side(columns: list[Column]) -> list[list[Column]]:
    """A list that is laid out for printing repeats all of its headings."""
    headings = [fold(column.heading).replace(" ", "") for column in columns]
    for width in range(1, len(columns)):
        if headings == headings[:width] * (len(columns) // width):
            return [columns[start : start + width] for start in range(0, len(columns), width)]
    return [columns]
