"""One person's way through the kiosk. Whatever the visit already holds is not done again."""

from kiosk.engine.visit import Screening
from kiosk.tui.app import KioskApp
from kiosk.tui.screening.examine import examine_acuity, examine_battery
from kiosk.tui.screening.outcome import show_outcome
from kiosk.tui.screening.questions import ask_glasses, check_red_flags
from store.records import Visit
from store.store import Store
from store.types.result import ACUITY


async def screen_person(app: KioskApp, store: Store, visit: Visit) -> None:
    screening = Screening(store, visit, app.settings)
    with app.showing(screening.person.name):
        if not await check_red_flags(app, screening):
            return
        if not screening.urgent:
            if not await ask_glasses(app, screening):
                return
            if screening.result(ACUITY) is None:
                await examine_acuity(app, screening)
            for battery in screening.due():
                await examine_battery(app, screening, battery)
        await show_outcome(app, screening)
        store.visits.finish(visit.id)
