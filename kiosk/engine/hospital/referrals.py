"""Who is expected at the hospital, and whether they came. Both sides work this out from the same records."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import IntEnum

from kiosk.engine.registry import batteries
from kiosk.engine.triage import confidential
from store.cases import Case, screened
from store.records import Diagnosis, Examined, Finding, Visit
from store.store import Store
from store.types.result import Verdict

EYES = "eyes"
URGENT_WITHIN = timedelta(days=1)


def examination(test: str) -> str:
    """One eye examination answers every vision test. Any other battery needs an examination of its own."""
    battery = batteries().get(test)
    return test if battery and not battery.vision_test else EYES


def refers(finding: Finding) -> bool:
    return finding.result.counts and finding.result.verdict in (Verdict.URGENT, Verdict.REFER)


@dataclass(frozen=True)
class Call:
    """A reason to be examined: a referral, or a place in the random sample."""

    case: Case
    visit: Visit
    test: str
    why: Examined
    urgent: bool = False
    late: bool = False  # referred by a model that came after the day, so they went home not knowing

    @property
    def answers(self) -> list[Diagnosis]:
        """What the hospital found. An examination from before the visit does not answer a new referral."""
        return [
            diagnosis
            for diagnosis in self.case.diagnoses.values()
            if examination(diagnosis.battery) == examination(self.test)
            and (diagnosis.day >= self.visit.day or self._tested_as_known_patient(diagnosis))
        ]

    def _tested_as_known_patient(self, diagnosis: Diagnosis) -> bool:
        return diagnosis.why is Examined.PATIENT and diagnosis.at >= self.visit.at and not self.urgent

    def overdue(self, today: date, within_days: int) -> bool:
        return today - self.visit.day > (URGENT_WITHIN if self.urgent else timedelta(within_days))


def referrals(case: Case) -> list[Call]:
    """A later pass does not cancel an earlier visit's referral: only an examination does."""
    return [
        Call(
            case,
            visit,
            finding.result.test,
            Examined.REFERRED,
            urgent=finding.result.verdict is Verdict.URGENT,
            late=_graded_late(case, finding),
        )
        for visit, finding in case.findings
        if refers(finding)
    ]


def _graded_late(case: Case, finding: Finding) -> bool:
    history = case.store.results.history(finding.visit_id) if finding.session_id else []
    first = next((each for each in history if each.session_id == finding.session_id), finding)
    return not refers(first)


def open_calls(case: Case) -> list[Call]:
    """The most pressing first."""
    sampled = [
        Call(case, case.visits[-1], draw.battery, Examined.SAMPLED)
        for draw in case.draws.values()
        if draw.chosen and case.visits and draw.battery not in case.diagnoses
    ]
    referred = [call for call in referrals(case) if not call.answers]
    return sorted(referred, key=lambda call: (not call.urgent, call.late, call.visit.day)) + sampled


class Urgency(IntEnum):
    TODAY = 0
    OVERDUE = 1
    WAITING = 2


def worklist(store: Store, today: date, within_days: int) -> list[tuple[Urgency, Call]]:
    """One line a person. Sampled passes lie among the referrals, so the examiner cannot tell them apart."""
    lines = []
    for case in screened(store):
        if calls := open_calls(case):
            waited = Urgency.OVERDUE if calls[0].overdue(today, within_days) else Urgency.WAITING
            lines.append((Urgency.TODAY if calls[0].urgent else waited, calls[0]))
    return sorted(lines, key=lambda line: (line[0], line[1].visit.day, line[1].case.person.name))


def follow_ups(store: Store, today: date, within_days: int) -> list[Call]:
    """Whom the field team should reach: people who did not attend, or do not know that they should."""
    calls = []
    for case in screened(store):
        listed = [call for call in open_calls(case) if not confidential(call.test)]
        # Someone merged into another laptop's person is followed up from there.
        if listed and not case.person.merged_into:
            call = listed[0]
            if call.late or call.why is Examined.SAMPLED or call.overdue(today, within_days):
                calls.append(call)
    return sorted(calls, key=lambda call: (not call.urgent, call.why is Examined.SAMPLED, call.visit.day))


def outcomes(store: Store) -> list[tuple[Case, Diagnosis]]:
    """The newest first."""
    listed = [diagnosis for diagnosis in store.diagnoses.all() if not confidential(diagnosis.battery)]
    listed.sort(key=lambda diagnosis: diagnosis.day, reverse=True)
    return [(Case(store, person), each) for each in listed if (person := store.people.find(each.person_id))]
