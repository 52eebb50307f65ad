"""The laptop itself: its clock, battery, disk and sticks."""

import shutil
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

import psutil

from store.store import Store
from store.types.messages import Message, say

DATE_NOTE = "confirmed date"
CLOCK_SLACK = timedelta(minutes=10)  # ordinary corrections by a time server
LOW_BATTERY_PERCENT = 30
LOW_DISK_MB = 500  # a day of 100 people takes about 50 MB; the system needs the rest
STICK_MOUNTS = ("/media/", "/run/media/", "/Volumes/")


@dataclass(frozen=True)
class Check:
    title: Message
    fine: bool
    finding: Message


def confirmed_date(store: Store) -> date | None:
    return store.db.note(DATE_NOTE, date)


def confirm_date(store: Store, day: date) -> None:
    with store.atomic():
        store.db.set_note(DATE_NOTE, day)
        store.audit.log(f"{DATE_NOTE} {day}")


def clock_went_back(store: Store, now: datetime) -> bool:
    """Behind the last date that an operator confirmed, or behind work done since they did."""
    confirmed = confirmed_date(store)
    if confirmed and now.astimezone().date() < confirmed:
        return True
    for entry in store.audit.entries(limit=50):
        if entry.at > now + CLOCK_SLACK:
            return True
        if entry.action.startswith(DATE_NOTE):
            break
    return False


def power() -> Check:
    title, battery = say("Power"), psutil.sensors_battery()
    if battery is None or battery.power_plugged:
        return Check(title, True, say("Plugged in."))
    percent = round(battery.percent)
    if percent < LOW_BATTERY_PERCENT:
        return Check(title, False, say("The battery is at {percent}%. Plug the laptop in.", percent=percent))
    return Check(title, True, say("The battery is at {percent}%.", percent=percent))


def disk(folder: Path) -> Check:
    title, free_mb = say("Disk"), shutil.disk_usage(folder).free // 1_000_000
    if free_mb < LOW_DISK_MB:
        return Check(
            title, False, say("Only {size} MB is free on the disk. Delete other files.", size=free_mb)
        )
    return Check(title, True, say("There is room for today's records."))


def sticks() -> list[Path]:
    """The removable drives that can be written to."""
    return [
        Path(drive.mountpoint)
        for drive in psutil.disk_partitions()
        if "rw" in (options := drive.opts.split(","))
        and ("removable" in options or drive.mountpoint.startswith(STICK_MOUNTS))
    ]
