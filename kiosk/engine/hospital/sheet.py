"""Diagnoses by spreadsheet: a blank sheet goes to the examiner, and the filled one comes back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from math import isnan
from pathlib import Path
from typing import TypeVar

from kiosk.engine.hospital.diagnoses import (
    MEASURES,
    OTHER,
    Findings,
    conditions,
    conditions_to_settle,
    enter,
    examined_on,
    known_types,
    type_word,
)
from kiosk.engine.hospital.referrals import open_calls
from kiosk.i18n import _
from store.cases import Case
from store.dates import Order, Reading, read_dates
from store.names import fold
from store.store import Store
from store.tables import column_key, read_table, save_table
from store.types.messages import UserError
from store.types.recording import Eye

T = TypeVar("T")

REQUIRED = ("id", "condition", "found", "date")
WORDS = (*REQUIRED, "name", "eye", "type", "clinician")
HEADER = ("id", "name", "condition", "found", "date", "eye", "type", "clinician", *MEASURES)
FOUND = {
    **dict.fromkeys(("yes", "y", "true", "1", "positive", "si", "sí", "是"), True),
    **dict.fromkeys(("no", "n", "false", "0", "negative", "否"), False),
}
EYES = {
    **dict.fromkeys(("right", "r", "od", "re", "right eye", "derecho", "右", "右眼"), Eye.RIGHT),
    **dict.fromkeys(("left", "l", "os", "le", "left eye", "oi", "izquierdo", "左", "左眼"), Eye.LEFT),
    **dict.fromkeys(("both", "b", "ou", "be", "both eyes", "ao", "ambos", "双", "双眼"), Eye.BOTH),
}


@dataclass(frozen=True)
class Sheet:
    rows: list[tuple[Case, Findings]]
    unanswered: int  # rows with nothing under `found`: not examined yet


def write_blank(path: Path, cases: Iterable[Case]) -> None:
    """It holds no result, and nothing that tells a referral from a sampled pass."""
    rows = (
        [case.person.code, case.person.name, "other" if test == OTHER else test, *[""] * (len(HEADER) - 3)]
        for case in cases
        for test in dict.fromkeys(
            test for call in open_calls(case) for test in conditions_to_settle(case, call.test)
        )
    )
    save_table(path, HEADER, rows, for_spreadsheet=True)


def read_sheet(store: Store, path: Path, today: date, order: Order | None = None) -> Sheet:
    """All of it is checked, and nothing is saved."""
    table = read_table(path, HEADER)
    table.require(*REQUIRED)
    words = {key: table.text(key) if key in table else [""] * len(table) for key in WORDS}
    numbers = {key: table.numbers(key) for key in MEASURES if key in table}
    days = read_dates(words["date"], today, order, in_workbook=bool(table.sheet))
    rows: dict[tuple[str, str], tuple[Case, Findings]] = {}
    # An eye or a type without an answer is an answer forgotten, not a person who has yet to come.
    answered = [row for row in range(len(table)) if any(words[key][row] for key in ("found", "eye", "type"))]
    for row in answered:
        cells = {key: column[row] for key, column in words.items()}
        measures = {key: float(column[row]) for key, column in numbers.items() if not isnan(column[row])}
        try:
            case, findings = _case(store, cells), _findings(cells, days[row], measures, store.operator)
            if rows.setdefault((case.person.id, findings.test), (case, findings))[1] != findings:
                raise UserError("An earlier line says otherwise for this person and condition; keep one.")
        except UserError as mistake:
            raise UserError(
                "Line {line} of {file}: {cause}",
                line=int(table.lines[row]),
                file=table.name,
                cause=_(mistake.message),
            ) from None
    return Sheet(list(rows.values()), len(table) - len(answered))


def enter_sheet(store: Store, sheet: Sheet) -> int:
    """How many diagnoses were new or corrected. One that is already held stays as it was entered."""
    changed = [(case, findings) for case, findings in sheet.rows if not findings.is_held(case)]
    with store.atomic():
        for case, findings in changed:
            enter(case, findings)
    return len(changed)


def _case(store: Store, cells: Mapping[str, str]) -> Case:
    if (person := store.people.with_code(cells["id"])) is None:
        raise UserError("Nobody here has the ID {id}; check it, or sync first.", id=cells["id"])
    # A sheet whose columns were sorted apart would give one child's diagnosis to another.
    if cells["name"] and not set(fold(cells["name"]).split()) & set(fold(person.name).split()):
        raise UserError("The ID {id} belongs to somebody with another name; check both.", id=cells["id"])
    return Case(store, person)


def _findings(
    cells: Mapping[str, str], day: Reading | None, measures: dict[str, float], operator: str
) -> Findings:
    tests = {"other" if key == OTHER else key: key for key in conditions()}
    test = _chosen(cells, "condition", tests | {_(name): key for key, name in conditions().items()})
    types = {word: name for name in known_types(test) for word in (name, type_word(name))}
    return Findings(
        test,
        _chosen(cells, "found", FOUND),
        examined_on(day),
        cells["clinician"] or operator,
        _chosen(cells, "eye", EYES) if cells["eye"] else None,
        _chosen(cells, "type", types) if types and cells["type"] else cells["type"],
        measures,
    ).checked()


def _chosen(cells: Mapping[str, str], column: str, options: Mapping[str, T]) -> T:
    # Only letter case and word breaks are forgiven: "-1" and "yes?" are not answers.
    spelt = {column_key(word): value for word, value in options.items()}
    if cells[column][:1].isalnum() and cells[column][-1:].isalnum() and column_key(cells[column]) in spelt:
        return spelt[column_key(cells[column])]
    usual = {value: word for word, value in reversed(list(options.items()))}
    raise UserError(
        "Under {column}, write one of {known} in place of “{value}”.",
        column=column,
        known=", ".join(sorted(usual.values())),
        value=cells[column][:40],
    )
