"""The gaze table: what the kiosk exports and what `kiosk measure` reads."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

import numpy as np

from store.tables import Table, column_key, read_table, write_numbers, write_table
from store.types.arrays import Floats, Ints
from store.types.messages import UserError
from store.types.recording import Track, Trial
from store.types.sampling import better_eye, position_at, sample_period_s, shown_at

MAX_MEGABYTES = 400
SLOWEST_RATE_HZ = 8
MAX_LATE_SHARE = 0.05
COLUMNS = (
    "trial",
    "time_s",
    *("left_x_deg", "left_y_deg", "right_x_deg", "right_y_deg"),
    *("target_x_deg", "target_y_deg"),
)
NUMERIC = ("time_s", "x_deg", "y_deg", *COLUMNS[2:])


@dataclass(frozen=True, eq=False)
class GazeTrial:
    """Times are the file's own. With one pair of gaze columns, both eyes are the same track."""

    label: int | str
    left: Track
    right: Track
    target: Track  # NaN where there is no target


def read_gaze_table(path: Path, *, needs_target: bool = False) -> list[GazeTrial]:
    """The trials in the order in which they first appear."""
    table = read_table(path, ("trial", *NUMERIC), numeric=NUMERIC, max_megabytes=MAX_MEGABYTES)
    if len(table) and column_key(str(table.column("time_s")[0])) in ("s", "sec", "seconds"):  # a row of units
        table = replace(table, cells=[column[1:] for column in table.cells], lines=table.lines[1:])
    time_s = table.numbers("time_s")
    left, right = _positions(table, "left_"), _positions(table, "right_")
    if left is None and right is None:
        table.require("x_deg")
        left = right = _positions(table, "")
    if needs_target:
        table.require("target_x_deg")
    target = _target(table)
    trials = []
    for label, rows in _trial_rows(table, time_s).items():
        left_track = _track(left, rows, time_s)
        right_track = left_track if right is left else _track(right, rows, time_s)
        trials.append(GazeTrial(label, *_own_rows(left_track, right_track), _track(target, rows, time_s)))
    return trials


def _own_rows(left: Track, right: Track) -> tuple[Track, Track]:
    """Cameras that run apart give each eye its own rows, and the other eye's rows are no data loss."""
    has_left, has_right = ~np.isnan(left.x_deg), ~np.isnan(right.x_deg)
    take_turns = np.count_nonzero(has_left[:-1] & has_right[1:]) * 4 > np.count_nonzero(has_left | has_right)
    if not take_turns or (has_left & has_right).any():
        return left, right
    return (
        Track(left.time_s[has_left], left.x_deg[has_left], left.y_deg[has_left]),
        Track(right.time_s[has_right], right.x_deg[has_right], right.y_deg[has_right]),
    )


def _positions(table: Table, prefix: str) -> tuple[Floats, Floats] | None:
    if f"{prefix}x_deg" not in table and f"{prefix}y_deg" not in table:
        return None
    keys = f"{prefix}x_deg", f"{prefix}y_deg"
    x_deg, y_deg = (_degrees(table, key) for key in keys)
    if (no_x := np.isnan(x_deg).all()) != np.isnan(y_deg).all():
        raise UserError(
            "{column} in {file} is empty; fill it in, with 0 if that axis was not recorded.",
            column=keys[0 if no_x else 1],
            file=table.name,
        )
    return x_deg, y_deg


def _target(table: Table) -> tuple[Floats, Floats] | None:
    """A target that has no height anywhere keeps to the horizontal."""
    if "target_x_deg" not in table:
        return None
    x_deg = _degrees(table, "target_x_deg")
    if "target_y_deg" in table and not np.isnan(y_deg := _degrees(table, "target_y_deg")).all():
        return x_deg, y_deg
    return x_deg, 0 * x_deg


def _degrees(table: Table, key: str) -> Floats:
    values = table.numbers(key)
    if np.count_nonzero(np.abs(values) > 90) * 2 > np.count_nonzero(~np.isnan(values)):
        raise UserError(
            "Most of {column} in {file} is beyond 90 degrees; give degrees from the screen's centre.",
            column=key,
            file=table.name,
        )
    return values


def _track(positions: tuple[Floats, Floats] | None, rows: Ints, time_s: Floats) -> Track:
    if positions is None:
        nowhere = np.broadcast_to(np.nan, len(rows))
        return Track(time_s[rows], nowhere, nowhere)
    return Track(time_s[rows], positions[0][rows], positions[1][rows])


def _trial_rows(table: Table, time_s: Floats) -> dict[int | str, Ints]:
    """Each trial's rows, in order of time. A row without a time is no sample."""
    timed = np.flatnonzero(~np.isnan(time_s))
    if not len(timed):
        raise UserError("{file} has no rows with a time; check that it is the right file.", file=table.name)
    if "trial" not in table:
        blocks: dict[int | str, list[Ints]] = {1: [timed]}
    else:
        cells = table.column("trial") if len(timed) == len(table) else table.column("trial")[timed]
        starts = np.flatnonzero(cells[1:] != cells[:-1]) + 1
        blocks, label = {}, _label(cells[0])
        for cell, rows in zip(cells[np.r_[0, starts]].tolist(), np.split(timed, starts), strict=True):
            # Spreadsheets often name a trial on its first row alone.
            label = _label(cell) if cell.strip() else label
            blocks.setdefault(label, []).append(rows)
    return {label: _in_order(table, np.concatenate(parts), time_s) for label, parts in blocks.items()}


def _label(cell: str) -> int | str:
    text = cell.strip()
    whole, _, fraction = text.replace(",", ".").partition(".")
    return int(whole) if whole.isdecimal() and len(whole) < 19 and not fraction.strip("0") else text


def _in_order(table: Table, rows: Ints, time_s: Floats) -> Ints:
    """Drop the odd repeated or late row. Many of them mean that trials have been mixed."""
    times = time_s[rows]
    if (times[1:] <= times[:-1]).all():
        rows, times = rows[::-1], times[::-1]
    rising = np.ones(len(times), dtype=bool)
    if not (times[1:] > times[:-1]).all():
        rising[1:] = times[1:] > np.maximum.accumulate(times)[:-1]
    if rising.mean() < 1 - MAX_LATE_SHARE:
        raise UserError(
            "Time stands still or runs backwards at line {line} of {file}; sort the rows by time, keep "
            "all its decimals and give each trial its own name.",
            line=int(table.lines[rows[np.argmin(rising)]]),
            file=table.name,
        )
    rows = rows[rising]
    if len(rows) > 1 and sample_period_s(time_s[rows[:1000]]) > 1 / SLOWEST_RATE_HZ:
        raise UserError(
            "{file} has fewer than {rate} samples a second; check that time_s is in seconds.",
            file=table.name,
            rate=SLOWEST_RATE_HZ,
        )
    return rows


def write_gaze_table(file: TextIO, trials: Iterable[Trial]) -> None:
    """A row for each sample of the better eye, with the other eye and the target at that time."""
    write_table(file, (*COLUMNS, "task"), ())
    for trial in trials:
        write_numbers(file, trial.number, _samples(trial), trial.task)


def _samples(trial: Trial) -> Floats:
    time_s = better_eye(trial.left, trial.right).time_s
    positions = (
        position_at(trial.left, time_s),
        position_at(trial.right, time_s),
        shown_at(trial.target, time_s),
    )
    columns = [np.round(axis, 4) for points in positions for axis in (points.real, points.imag)]
    return np.column_stack([np.round(time_s, 6), *columns])
