"""A screening day from unlocking to closing."""

from typing import TYPE_CHECKING

from kiosk.engine import day_queue
from kiosk.home import data_folder
from kiosk.i18n import _
from kiosk.tui.day.access import unlocked
from kiosk.tui.day.morning import MorningCheck, confirm_date
from kiosk.tui.day.queue import Queue
from kiosk.tui.dialogs import YesNo
from store.store import Store, open_practice

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

NAMES_SHOWN = 20


async def screening_day(app: "KioskApp") -> None:
    async with unlocked(app) as store:
        if store:
            await run_day(app, store)


async def practice_day(app: "KioskApp") -> None:
    """The same day on the practice records, where simulated people take the tests."""
    with app.showing(_("Practice")), open_practice(data_folder()) as store:
        await run_day(app, store)


async def run_day(app: "KioskApp", store: Store) -> None:
    if (day := await confirm_date(app, store)) is None:
        return
    # After a power cut somebody is waiting in the chair, and the equipment was checked that morning.
    if not store.visits.on(day) and not await app.ask(MorningCheck(store, day)):
        return
    if left_over := day_queue.left_over(store, day):
        question = _("Not screened last time: {count}. Add them to today's queue?", count=len(left_over))
        names = ", ".join(person.name for person in left_over[:NAMES_SHOWN])
        if await app.ask(YesNo(_("Queue"), question, text=names)):
            store.bookings.expect(left_over, day)
    await app.ask(Queue(store, day))
