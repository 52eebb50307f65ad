"""Practice: the whole path with a simulated person, on records kept apart from the real ones."""

from dataclasses import replace
from datetime import date, timedelta
from random import randrange

from kiosk.engine import registry
from kiosk.engine.battery import Battery, Kind
from kiosk.engine.visit import PRACTICE_BATTERY, PRACTICE_KIND, stand_in_for
from kiosk.home import data_folder
from kiosk.i18n import _
from kiosk.tui.app import KioskApp
from kiosk.tui.day.consent import ask_consent
from kiosk.tui.day.person import ask_person
from kiosk.tui.day.start import practice_day
from kiosk.tui.dialogs import Choice
from kiosk.tui.screening.path import screen_person
from store.records import DAYS_A_YEAR, Person
from store.store import open_practice
from store.types.messages import say

KINDS = {
    Kind.TYPICAL: say("{test}: someone who is well"),
    Kind.AFFECTED: say("{test}: someone who has the condition"),
    Kind.RESTLESS: say("{test}: someone restless"),
}
WHOLE_DAY = "day"


async def practise(app: KioskApp) -> None:
    app.context = _("Practice")
    options: list[tuple[str, tuple[Battery, Kind] | str]] = [
        (_(label.template, test=battery.title), (battery, kind))
        for battery in registry.batteries().values()
        for kind, label in KINDS.items()
    ]
    chosen = await app.ask(
        Choice(
            _("Practice"),
            _("Who will you screen? A simulated person takes the tests."),
            [*options, (_("A whole screening day, with a queue"), WHOLE_DAY)],
            help=_("Nothing here touches real records. During a test, N skips ahead to the next part."),
        )
    )
    if isinstance(chosen, tuple):
        await _screen_one(app, *chosen)
    elif chosen:
        await practice_day(app)


async def _screen_one(app: KioskApp, battery: Battery, kind: Kind) -> None:
    with open_practice(data_folder()) as store:
        suggested = Person(_("Practice {number}", number=store.people.count() + 1), birth_estimated=True)
        age_days = stand_in_for(suggested, battery, kind).age_years * DAYS_A_YEAR + randrange(10, 350)
        suggested = replace(suggested, birth_date=date.today() - timedelta(age_days))
        person = await ask_person(app, store, suggested)
        if person and await ask_consent(app, store, person):
            visit = store.visits.begin(person.id, date.today(), app.settings.programme.site)
            store.visits.answer(visit.id, {PRACTICE_BATTERY: battery.key, PRACTICE_KIND: kind.value})
            await screen_person(app, store, visit)
