"""The de-identified research set. It is built from a list of what may leave, so no free text or date does."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from store.cases import Case
from store.gaze_table import write_gaze_table
from store.records import Session, Visit
from store.tables import column_key, save_table
from store.types.recording import Recording

OLDEST_AGE_YEARS = 90  # few are older, so their exact age could name them
SESSION_COLUMNS = (
    *("session", "person", "visit", "age_years", "sex", "site", "headset", "simulated", "protocol_version"),
    *("stopped_early", "headset_chance"),
    *("label", "affected_eye", "why_examined", "examined_chance", "blinded"),
)

# The features' names, then rows of an eye and its features: none if the data is poor.
Measure = Callable[[Recording], tuple[Sequence[str], Sequence[Sequence[object]]]]


@dataclass(frozen=True)
class _Entry:
    person: str  # these two are pseudonyms
    name: str
    case: Case
    visit: Visit
    session: Session

    @property
    def label(self) -> int | None:
        diagnosis = self.case.diagnoses.get(self.session.battery)
        return int(diagnosis.positive) if diagnosis else None


def write_battery(
    folder: Path,
    battery: str,
    cases: Iterable[Case],
    measure: Measure,
    clinical_measures: Sequence[str],
    progress: Callable[[int, int], object],
) -> int:
    """The number of sessions written. Pseudonyms are drawn afresh and not kept, so two exports share none."""
    people: defaultdict[str, str] = defaultdict(_pseudonym)
    entries = [
        _Entry(people[case.person.id], f"{people[case.person.id]}-{number}", case, visit, session)
        for case in cases
        if case.may_train
        for number, (visit, session) in enumerate(case.sessions, 1)
        if session.battery == battery and session.finished
    ]
    if not entries:
        return 0
    entries.sort(key=lambda entry: entry.name)  # the order of screening would follow the class list
    (folder / "gaze").mkdir(parents=True)
    places: defaultdict[str, str] = defaultdict(_pseudonym)
    rows = (_session_row(entry, places, clinical_measures) for entry in entries)
    save_table(folder / "sessions.csv", (*SESSION_COLUMNS, *clinical_measures), rows)

    def measured() -> Iterator[tuple[_Entry, Sequence[str], Sequence[Sequence[object]]]]:
        for done, entry in enumerate(entries):
            progress(done, len(entries))
            recording = entry.case.store.sessions.recording(entry.session.id)
            _write_gaze(folder / "gaze", entry.name, recording)
            yield entry, *measure(recording)

    first = next(rest := measured())
    save_table(
        folder / "features.csv",
        ("person", "session", "label", "eye", *first[1]),
        (
            [entry.person, entry.name, entry.label, *row]
            for entry, _names, features in chain([first], rest)
            for row in features
        ),
    )
    return len(entries)


def _pseudonym() -> str:
    """Letters alone, so that a spreadsheet takes it for neither a number nor a date."""
    return "".join(secrets.choice("bcdfghjklmnpqrstvwxz") for _ in range(12))


def _session_row(entry: _Entry, places: dict[str, str], clinical_measures: Sequence[str]) -> list[object]:
    visit, session = entry.visit, entry.session
    row: list[object] = [
        *(entry.name, entry.person, entry.case.visits.index(visit) + 1),
        *(min(int(visit.age_years), OLDEST_AGE_YEARS), entry.case.person.sex),
        *(places[f"site {visit.site}"], places[f"headset {session.headset}"]),
        *(int(session.header.simulated), session.header.protocol_version),
        int(session.header.stopped_early),
        *(visit.headset_chance.get(session.battery), entry.label),
    ]
    if diagnosis := entry.case.diagnoses.get(session.battery):
        row += [diagnosis.eye, diagnosis.why, diagnosis.chance, int(diagnosis.blinded)]
        row += map(diagnosis.measures.get, clinical_measures)
    return row + [None] * (len(SESSION_COLUMNS) + len(clinical_measures) - len(row))


def _write_gaze(folder: Path, name: str, recording: Recording) -> None:
    """A table for each task and viewing eye, since `kiosk measure` pools the trials of a file."""
    trials = defaultdict(list)
    for trial in recording.scored():
        trials[f"{name}-{column_key(trial.task)}-{trial.viewing}.csv"].append(trial)
    for file_name, its_trials in trials.items():
        with (folder / file_name).open("w", encoding="utf-8", newline="") as file:
            write_gaze_table(file, its_trials)
