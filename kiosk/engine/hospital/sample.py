"""The random sample of passes. Without it the missed cases are never seen, and sensitivity reads too high."""

from random import random

from kiosk.engine.hospital.referrals import examination, referrals
from store.cases import Case, screened
from store.records import Draw, Examined
from store.store import Store
from store.types.messages import Message, UserError, say


def was_referred(case: Case, test: str) -> bool:
    return any(examination(call.test) == examination(test) for call in referrals(case))


def undrawn(store: Store, battery: str) -> list[Case]:
    """Those who did the battery and were not referred, and who agreed to training and to being contacted."""
    return [
        case
        for case in screened(store)
        if any(session.battery == battery and session.finished for _visit, session in case.sessions)
        and battery not in case.draws
        and battery not in case.diagnoses
        and not case.registered_here
        and case.may_contact
        and case.may_train
        and not was_referred(case, battery)
    ]


def check_percent(percent: float) -> float:
    if not 1 <= percent <= 100:
        raise UserError("The share must be from 1 to 100 per cent; type it as a number such as 5.")
    return percent


def draw(store: Store, battery: str, percent: float) -> list[Draw]:
    """Each person is entered once, so drawing again cannot raise a chance that is already recorded."""
    share = check_percent(percent) / 100
    with store.atomic():
        store.audit.log("drew a sample of passes")
        return [
            store.journal.save(
                Draw(person_id=case.person.id, battery=battery, chance=share, chosen=random() < share)
            )
            for case in undrawn(store, battery)
        ]


def drawn(draws: list[Draw]) -> Message:
    return say(
        "Drawn: {chosen} of {count}. They are on the worklist, and their laptops will invite them.",
        chosen=sum(each.chosen for each in draws),
        count=len(draws),
    )


def why_examined(case: Case, test: str) -> tuple[Examined, float]:
    """With the chance of it. It is worked out, since asking would unblind the examiner."""
    if earlier := case.diagnoses.get(test):
        return earlier.why, earlier.chance
    if case.registered_here:
        return Examined.PATIENT, 1.0
    if (drawn := case.draws.get(test)) and drawn.chosen:
        return Examined.SAMPLED, drawn.chance
    return Examined.REFERRED if was_referred(case, test) else Examined.OTHER, 1.0
