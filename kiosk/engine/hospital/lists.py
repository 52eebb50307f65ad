"""The lists as words, for screens and commands alike. Each row comes with what it is about."""

from collections.abc import Sequence
from datetime import date

from kiosk.engine.battery import Battery
from kiosk.engine.hospital import referrals
from kiosk.engine.hospital.diagnoses import Findings, conditions, type_word
from kiosk.engine.hospital.models import Readiness, readiness
from kiosk.engine.hospital.referrals import EYES, Call, Urgency, examination
from kiosk.i18n import _
from store.cases import Case
from store.records import Examined
from store.store import Store
from store.types.messages import say
from store.types.recording import Eye

Cells = Sequence[str]

URGENCY_WORDS = {
    Urgency.TODAY: say("Urgent"),
    Urgency.OVERDUE: say("Overdue"),
    Urgency.WAITING: say("Waiting"),
}
EYE_WORDS = {Eye.RIGHT: say("Right eye"), Eye.LEFT: say("Left eye"), Eye.BOTH: say("Both eyes")}


def worklist_header() -> Cells:
    return _("Urgency"), _("ID"), _("Name"), _("Screened"), _("Examine")


def worklist(store: Store, today: date, within_days: int) -> list[tuple[Case, Cells]]:
    return [
        (call.case, (_(URGENCY_WORDS[urgency]), *_screened(call), _examination_word(call)))
        for urgency, call in referrals.worklist(store, today, within_days)
    ]


def follow_up_header() -> Cells:
    return _("Why"), _("ID"), _("Name"), _("Screened"), _("Contact")


def follow_up_list(store: Store, today: date, within_days: int) -> list[tuple[Case, Cells]]:
    calls = referrals.follow_ups(store, today, within_days)
    return [(call.case, (_why(call), *_screened(call), contact(call.case))) for call in calls]


def outcome_header() -> Cells:
    return _("Examined"), _("ID"), _("Name"), _("Outcome")


def outcome_list(store: Store) -> list[tuple[Case, Cells]]:
    return [(case, outcome_cells(case, Findings.of(each))) for case, each in referrals.outcomes(store)]


def outcome_cells(case: Case, findings: Findings) -> Cells:
    return findings.day.isoformat(), case.person.code, case.person.name, outcome(findings)


def readiness_header() -> Cells:
    return _("Condition"), _("Cases"), _("Controls"), _("Not examined"), _("Still needed")


def readiness_list(store: Store) -> list[tuple[Battery, Cells]]:
    return [
        (
            each.battery,
            (
                _(each.battery.condition),
                *map(str, (each.cases, each.controls, each.unexamined)),
                _needed(each),
            ),
        )
        for each in readiness(store)
    ]


def outcome(findings: Findings) -> str:
    condition = _(conditions()[findings.test])
    if not findings.positive:
        return _("{condition}: not found", condition=condition)
    details = [_(EYE_WORDS[findings.eye]) if findings.eye else "", type_word(findings.type)]
    return ", ".join(filter(None, [_("{condition}: found", condition=condition), *details]))


def contact(case: Case) -> str:
    person = case.person
    if not case.may_contact:
        return _("No consent to contact")
    return ", ".join(filter(None, (person.contact, person.guardian, person.group)))


def _screened(call: Call) -> Cells:
    return call.case.person.code, call.case.person.name, call.visit.day.isoformat()


def _why(call: Call) -> str:
    if call.urgent:
        return _("Urgent, not seen")
    if call.why is Examined.SAMPLED:
        return _("Invited")
    return _("Newly referred") if call.late else _("Did not attend")


def _examination_word(call: Call) -> str:
    return _("Eyes") if examination(call.test) == EYES else _(conditions()[call.test])


def _needed(state: Readiness) -> str:
    cases, controls = state.lacking
    return (
        _("{cases} cases, {controls} controls", cases=cases, controls=controls)
        if cases or controls
        else _("Enough to try")
    )
