"""From a name in the queue to the start of that person's screening."""

from datetime import date
from typing import TYPE_CHECKING

from kiosk.i18n import _
from kiosk.tui.day.consent import ask_consent
from kiosk.tui.day.parts import introduce
from kiosk.tui.day.person import correct_person
from kiosk.tui.dialogs import YesNo
from store.records import Attendance, Person, Visit
from store.store import Store

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp


async def call(app: "KioskApp", store: Store, person: Person, day: date) -> Visit | None:
    """The visit to screen the person in: the one that was cut off, or a new one once they consent."""
    today = [visit for visit in store.visits.held_here(person.id) if visit.day == day]
    cut_off = today[-1] if today and not today[-1].finished else None
    if today and not await _confirm(app, person, resuming=cut_off is not None):
        return None
    if person.birth_date is None and not await correct_person(app, store, person, day):
        return None
    store.bookings.book(person.id, day)
    consent = store.people.consent(person.id)
    # Consent is asked once a day: a retest needs none, but last year's does not stand for today.
    if not (today and consent and consent.screening):
        agreed = await ask_consent(app, store, person)
        if agreed is False:
            store.bookings.book(person.id, day, Attendance.REFUSED)
        if not agreed:
            return None
    return cut_off or store.visits.begin(person.id, day, app.settings.programme.site)


async def _confirm(app: "KioskApp", person: Person, *, resuming: bool) -> bool | None:
    if not resuming:
        question = _("{name} was screened today. Screen them again?", name=person.name)
        return await app.ask(YesNo(_("Retest"), question, text=introduce(person)))
    return await app.ask(
        YesNo(
            _("Not finished"),
            _("Is {name} in the chair, ready to go on?", name=person.name),
            text="\n\n".join(
                [introduce(person), _("Their screening was interrupted. What they had done is saved.")]
            ),
            help=_(
                "Ask their name, and answer yes only if it is this person. Otherwise they stay in the queue "
                "for later."
            ),
        )
    )
