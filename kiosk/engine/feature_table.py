"""A table of features, one or many rows a person, as a cohort to evaluate."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scoring.jobs import Tick, quietly
from scoring.model.calibration import eye_numbers
from scoring.recipe import Recipe
from scoring.training.cohort import Cohort, Participant, check_size, from_rows
from scoring.training.evaluation import Evaluation
from scoring.training.nested import Protocol, evaluate
from store.names import tidy
from store.tables import MISSING, Table, read_table
from store.types.arrays import Floats, Ints
from store.types.messages import UserError
from store.types.recording import Eye

MAX_MEGABYTES = 100
MAX_FEATURES = 2000
MIN_CHANCE = 1e-4
# These describe the person or the row. A model that learned from them would not be learning from gaze.
NOT_FEATURES = (
    *("person", "label", "trial", "visit", "session", "eye"),
    *("id", "index", "row", "unnamed_0"),  # in a table sorted by label, a row's number gives the label away
    *("age", "age_years", "sex", "site", "headset", "glasses", "chance"),
)
LABELS = {
    **dict.fromkeys(("1", "true", "yes", "case", "positive", "affected"), "1"),
    **dict.fromkeys(("0", "false", "no", "control", "negative", "healthy"), "0"),
}
EYES = {"": Eye.BOTH, "both": Eye.BOTH, "left": Eye.LEFT, "l": Eye.LEFT, "right": Eye.RIGHT, "r": Eye.RIGHT}


@dataclass(frozen=True, eq=False)
class FeatureTable:
    name: str
    cohort: Cohort
    unknown: int  # people without a label
    set_aside: tuple[str, ...]  # columns that are not features


def read_features(path: Path) -> FeatureTable:
    table = read_table(path, ("person", "label"), max_megabytes=MAX_MEGABYTES)
    table.require("person", "label")
    names = sorted(key for key in table.columns if key not in NOT_FEATURES and not _remarks(table, key))
    if not 0 < len(names) <= MAX_FEATURES:
        raise UserError(
            "{file} has {count} feature columns beside person and label; give it from 1 to {limit}.",
            file=table.name,
            count=len(names),
            limit=MAX_FEATURES,
        )
    row_person, first_rows = _people(table)
    labels = _labels(table, row_person)
    rows = np.column_stack([table.numbers(name) for name in names])
    if len(rows) and np.isnan(rows).all():
        raise UserError("The feature columns of {file} are empty; fill them in.", file=table.name)

    facts = {key: _words(table, key) for key in ("sex", "site", "headset", "glasses")}
    ages = _numbers(table, "age_years" if "age_years" in table else "age")
    chances = _chances(table, row_person)
    people = [
        Participant(
            labels.get(person) == "1",
            weight=1 / float(chances[person]),
            age_years=float(ages[row]),
            sex=facts["sex"][row],
            site=facts["site"][row],
            headset=facts["headset"][row],
            glasses=facts["glasses"][row],
        )
        for person, row in enumerate(first_rows)
    ]
    check_size([each for person, each in enumerate(people) if person in labels])
    eyes = eye_numbers([EYES[word] for word in _known_words(table, "eye", EYES, "left, right, both")])
    known = np.array([person in labels for person in range(len(people))])
    order = np.lexsort((*rows.T, eyes))  # like people and columns, so that sorting the table changes nothing
    return FeatureTable(
        table.name,
        from_rows(people, names, rows[order], row_person[order], eyes[order]).only(known),
        unknown=int((~known).sum()),
        set_aside=tuple(key for key in table.columns if key not in (*names, "person", "label")),
    )


def evaluate_table(cohort: Cohort, recipe: Recipe, protocol: Protocol, tick: Tick = quietly) -> Evaluation:
    """All that a table shows of data quality is how many rows, and how many empty cells, a person has."""
    rows = np.bincount(cohort.row_person).astype(float)
    missing = np.bincount(cohort.row_person, np.isnan(cohort.rows).mean(axis=1)) / rows
    return Evaluation(
        cohort,
        recipe,
        protocol,
        evaluate(cohort, recipe, protocol, tick),
        measures=dict(zip(cohort.names, cohort.medians.T.astype(float), strict=True)),
        quality={"rows": rows, "missing_share": missing},
    )


def _remarks(table: Table, key: str) -> bool:
    """Words alone. If even one cell begins like a number, the words in the column are a mistake."""
    written = False
    for cell in table.column(key):
        if re.match(r"\W*\d", cell):
            return False
        written |= cell.strip().casefold() not in MISSING
    return written


def _people(table: Table) -> tuple[Ints, Ints]:
    """Each row's person, numbered in the order of their names, and each person's first row."""
    ids = _words(table, "person")
    if "" in ids:
        raise UserError(
            "Line {line} of {file} names no person; fill it in or remove the line.",
            line=int(table.lines[ids.index("")]),
            file=table.name,
        )
    numbers = {each: number for number, each in enumerate(sorted(set(ids)))}
    row_person = np.array([numbers[each] for each in ids], dtype=np.int64)
    return row_person, np.unique(row_person, return_index=True)[1]


def _labels(table: Table, row_person: Ints) -> dict[int, str]:
    """Of the people who have one."""
    spellings = LABELS | dict.fromkeys(MISSING, "")
    spellings |= {
        f"{digit}{mark}{'0' * zeros}": digit for digit in "01" for mark in ".," for zeros in range(1, 19)
    }
    labels: dict[int, str] = {}
    words = _known_words(table, "label", spellings, "1, 0")
    for row, (person, word) in enumerate(zip(row_person.tolist(), words, strict=True)):
        if (label := spellings[word]) and labels.setdefault(person, label) != label:
            raise UserError(
                "{person} has conflicting labels in {file} (see line {line}); give each person one label.",
                person=table.text("person")[row][:40],
                file=table.name,
                line=int(table.lines[row]),
            )
    return labels


def _chances(table: Table, row_person: Ints) -> Floats:
    """Each person's lowest, or 1 if they have none."""
    chances = _numbers(table, "chance")
    if (wrong := (chances < MIN_CHANCE) | (chances > 1)).any():
        raise UserError(
            "The chance on line {line} of {file} must lie between {low} and 1; write 5% as 0.05.",
            line=int(table.lines[wrong.argmax()]),
            file=table.name,
            low=MIN_CHANCE,
        )
    by_person = np.ones(row_person.max(initial=-1) + 1)
    np.fmin.at(by_person, row_person, chances)
    return by_person


def _known_words(table: Table, key: str, known: Mapping[str, object], choices: str) -> list[str]:
    words = _words(table, key)
    for line, word in zip(table.lines.tolist(), words, strict=True):
        if word not in known:
            raise UserError(
                "Line {line} of {file} has {value} under {column}; write one of {choices}.",
                line=line,
                file=table.name,
                value=repr(word[:40]),
                column=key,
                choices=choices,
            )
    return words


def _words(table: Table, key: str) -> list[str]:
    cells = table.text(key) if key in table else [""] * len(table)
    words = {cell: tidy(unicodedata.normalize("NFKC", cell)).casefold() for cell in set(cells)}
    return [words[cell] for cell in cells]


def _numbers(table: Table, key: str) -> Floats:
    return table.numbers(key) if key in table else np.full(len(table), np.nan)
