"""Visits, the sessions recorded in them, their results, and the hospital's diagnoses."""

from dataclasses import replace
from datetime import date

from store import codec
from store.audit import Audit
from store.database import damaged
from store.journal import Journal
from store.people import People
from store.records import Diagnosis, Finding, Session, Visit, now
from store.types.messages import UserError, Value
from store.types.recording import Recording, Trial
from store.types.result import Result


class Part:
    def __init__(self, journal: Journal, audit: Audit, people: People) -> None:
        self._journal = journal
        self._db = journal.db
        self._audit = audit
        self._people = people


class Visits(Part):
    def begin(self, person_id: str, day: date, site: str = "") -> Visit:
        person, consent = self._people.get(person_id), self._people.consent(person_id)
        if consent is None or not consent.screening:
            raise UserError("{name} has not consented to screening; ask first.", name=person.name)
        age_years = person.age_years(day)
        if age_years is None or age_years < 0:
            raise UserError(
                "The age of {name} is not known; correct the birth date or today's date.", name=person.name
            )
        with self._db.atomic():
            self._audit.log("began a visit", person.id)
            number = max((visit.number + 1 for visit in self.of(person.id)), default=0)
            return self._journal.save(
                Visit(
                    person_id=person.id,
                    day=day,
                    number=number,
                    age_years=age_years,
                    operator=self._audit.operator,
                    site=site,
                )
            )

    def get(self, visit_id: str) -> Visit:
        return self._journal.get(Visit, visit_id)

    def find(self, visit_id: str) -> Visit | None:
        return self._journal.find(Visit, visit_id)

    def answer(self, visit_id: str, answers: dict[str, Value]) -> Visit:
        """Add to the visit's answers."""
        visit = self.get(visit_id)
        return self._journal.save(replace(visit, answers=visit.answers | answers))

    def set_chance(self, visit_id: str, battery: str, chance: float) -> Visit:
        visit = self.get(visit_id)
        return self._journal.save(replace(visit, headset_chance=visit.headset_chance | {battery: chance}))

    def hand_over(self, visit_id: str, taken_over_by: str) -> Visit:
        return self._save(
            replace(self.get(visit_id), taken_over_by=taken_over_by), "handed over an urgent case"
        )

    def finish(self, visit_id: str) -> Visit:
        return self._save(replace(self.get(visit_id), finished_at=now()), "finished a visit")

    def _save(self, visit: Visit, action: str) -> Visit:
        with self._db.atomic():
            self._audit.log(action, visit.person_id)
            return self._journal.save(visit)

    def of(self, person_id: str) -> list[Visit]:
        """Oldest first."""
        return sorted(self._people.records(Visit, person_id), key=lambda visit: (visit.number, visit.at))

    def held_here(self, person_id: str) -> list[Visit]:
        """Without those that came by sync, whose results a hospital sees only after its own diagnosis."""
        return [visit for visit in self.of(person_id) if self._journal.own(Visit, "id = ?", [visit.id])]

    def on(self, day: date) -> list[Visit]:
        """Those held at this computer, not those that reached it by sync."""
        return self._journal.own(Visit, "day = ?", [day.isoformat()])


class Sessions(Part):
    def begin(self, visit_id: str, recording: Recording, headset: str = "") -> Session:
        """Any trials that the recording already has are saved with it."""
        with self._db.atomic():
            session = Session(
                person_id=self._journal.get(Visit, visit_id).person_id,
                visit_id=visit_id,
                number=len(self.of(visit_id)) + 1,
                headset=headset,
                header=replace(recording, trials=()),
            )
            self._journal.save(session)
            for trial in recording.trials:
                self._journal.put_trial(session.id, trial.number, codec.encode_trial(trial))
        return session

    def get(self, session_id: str) -> Session:
        return self._journal.get(Session, session_id)

    def add_trial(self, session_id: str, trial: Trial) -> None:
        """On the disk when this returns. A repeated trial replaces the earlier one of its number."""
        with self._db.atomic():
            self._journal.save(self.get(session_id))
            self._journal.put_trial(session_id, trial.number, codec.encode_trial(trial))

    def update(self, session_id: str, recording: Recording, *, finished: bool = False) -> Session:
        """Save everything about the recording but its trials."""
        header = replace(recording, trials=())
        return self._journal.save(replace(self.get(session_id), header=header, finished=finished))

    def recording(self, session_id: str) -> Recording:
        try:
            trials = tuple(map(codec.decode_trial, self._journal.trials(session_id)))
        except ValueError:
            raise damaged(self._db.path) from None
        return replace(self.get(session_id).header, trials=trials)

    def of(self, visit_id: str) -> list[Session]:
        """Oldest first."""
        return sorted(self._journal.select(Session, "visit_id = ?", [visit_id]), key=lambda each: each.number)

    def all(self, battery: str | None = None) -> list[Session]:
        return self._journal.select(Session, "battery = coalesce(?, battery)", [battery])


class Results(Part):
    def add(self, visit_id: str, result: Result, session_id: str | None = None) -> Finding:
        with self._db.atomic():
            person_id = self._journal.get(Visit, visit_id).person_id
            if session_id is None:
                attempt = len(self._journal.select(Session, "visit_id = ?", [visit_id]))
            else:
                attempt = self._journal.get(Session, session_id).number
            return self._journal.save(
                Finding(
                    person_id=person_id,
                    visit_id=visit_id,
                    session_id=session_id,
                    attempt=attempt,
                    number=len(self.history(visit_id)),
                    result=result,
                )
            )

    def history(self, visit_id: str) -> list[Finding]:
        """Every result that the visit has had, oldest first."""
        findings = self._journal.select(Finding, "visit_id = ?", [visit_id])
        return sorted(findings, key=lambda each: (each.attempt, each.number, each.at))

    def latest(self, visit_id: str) -> list[Finding]:
        """One for each test, in the order that the tests were done."""
        return list({finding.result.test: finding for finding in self.history(visit_id)}.values())

    def current(self, visit_id: str) -> list[Result]:
        return [finding.result for finding in self.latest(visit_id)]


class Diagnoses(Part):
    def save(self, diagnosis: Diagnosis) -> Diagnosis:
        """It corrects any earlier diagnosis of that person for that battery."""
        if not 0 < diagnosis.chance <= 1:
            raise UserError("The chance of being examined must be above 0 and at most 1; correct it.")
        with self._db.atomic():
            if earlier := self.of(diagnosis.person_id).get(diagnosis.battery):
                diagnosis = replace(diagnosis, id=earlier.id, person_id=earlier.person_id)
            self._audit.log("entered a diagnosis", diagnosis.person_id)
            return self._journal.save(diagnosis)

    def retract(self, diagnosis: Diagnosis) -> None:
        """As if it had never been entered, so any referral that it answered is open again."""
        with self._db.atomic():
            self._audit.log("took a diagnosis back", diagnosis.person_id)
            self._journal.save(replace(diagnosis, retracted=True))

    def of(self, person_id: str) -> dict[str, Diagnosis]:
        """By battery."""
        entered = sorted(self._people.records(Diagnosis, person_id), key=lambda each: each.at)
        return {diagnosis.battery: diagnosis for diagnosis in entered if not diagnosis.retracted}

    def all(self, battery: str | None = None) -> list[Diagnosis]:
        entered = self._journal.select(Diagnosis, "battery = coalesce(?, battery)", [battery])
        return [diagnosis for diagnosis in entered if not diagnosis.retracted]
