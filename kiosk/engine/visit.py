"""One person's visit: what to offer, what to keep, and what it comes to. The screens only ask and show."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from math import log10
from random import Random
from zlib import crc32

from device.simulated.person import Person as SimulatedPerson
from kiosk.engine import acuity, equipment, red_flags, registry
from kiosk.engine.battery import Battery, Kind
from kiosk.engine.grading import NOT_FINISHED, grade
from kiosk.engine.models import model_for
from kiosk.engine.triage import FAILURES_THAT_BLAME_EQUIPMENT, after_second_try, equipment_suspect
from kiosk.engine.updates import Header, Update
from kiosk.settings import Settings
from store.records import Person, Session, Visit
from store.store import Store
from store.types.messages import Message, Value
from store.types.recording import Eye, Recording, Trial
from store.types.result import ACUITY, Result, Verdict

LOW_ACUITY_LOGMAR = log10(36 / 6)
# Answers that the visit has before any battery asks for them.
KNOWN_ALREADY = {
    "one_eye",
    "deaf",
    "glasses_missing",
    "low_acuity",
    *(sign.key for sign in red_flags.TORCH_SIGNS),
}
PRACTICE_BATTERY, PRACTICE_KIND = "practice_battery", "practice_kind"
PRACTICE_MIX = {Kind.TYPICAL: 7, Kind.AFFECTED: 2, Kind.RESTLESS: 1}


def stand_in_for(person: Person, battery: Battery, kind: Kind, visit: int = 0) -> SimulatedPerson:
    """The same practice record always gets the same simulated person."""
    return battery.simulate(kind, crc32(person.id.encode()), visit)


class Screening:
    def __init__(self, store: Store, visit: Visit, settings: Settings) -> None:
        self.store, self.settings = store, settings
        self._cameras = equipment.load().hardware.mounts
        self.visit = store.visits.get(visit.id)
        self.person = store.people.get(visit.person_id)
        self._session: Session | None = None

    @property
    def results(self) -> list[Result]:
        return self.store.results.current(self.visit.id)

    def result(self, test: str) -> Result | None:
        return next((result for result in self.results if result.test == test), None)

    @property
    def urgent(self) -> bool:
        return any(result.verdict is Verdict.URGENT for result in self.results)

    def answer(self, answers: dict[str, Value]) -> None:
        self.visit = self.store.visits.answer(self.visit.id, answers)

    def hand_over(self, taken_over_by: str) -> None:
        self.visit = self.store.visits.hand_over(self.visit.id, taken_over_by)

    def note_red_flags(self, found: Collection[red_flags.Flag]) -> None:
        signs: dict[str, Value] = {flag.key: flag in found for flag in red_flags.TORCH_SIGNS}
        with self.store.atomic():
            self.answer(signs | {"one_eye": self.person.seeing is not Eye.BOTH, "deaf": self.person.deaf})
            self.store.results.add(self.visit.id, red_flags.judge(found))

    def note_acuity(self, logmar: Mapping[str, float | None], *, put_off: bool = False) -> None:
        """`put_off`: an eye that is missing was left for want of time or equipment, not of ability."""
        result = acuity.judge(logmar, self.visit.age_years, self.settings.acuity)
        result = after_second_try(
            replace(result, unable=result.unable and not put_off), self._earlier(ACUITY)
        )
        measured = [value for value in logmar.values() if value is not None]
        with self.store.atomic():
            if measured:
                self.answer({"low_acuity": min(measured) > LOW_ACUITY_LOGMAR + acuity.CHART_ROUNDING_LOGMAR})
            self.store.results.add(self.visit.id, result)

    def skip(self, battery: Battery, reason: Message) -> None:
        self.store.results.add(self.visit.id, Result(battery.key, Verdict.SKIPPED, reason, counts=False))

    def of_age(self) -> list[Battery]:
        return [each for each in registry.batteries().values() if each.suits_age(self.visit.age_years)]

    def due(self) -> list[Battery]:
        """The batteries that the kiosk starts by itself. The operator can add any other."""
        return [
            each
            for each in self.of_age()
            if self._open_session(each) or (self.result(each.key) is None and self._offered(each))
        ]

    def open_tests(self) -> list[str]:
        """What may still be run. A verdict once reached stands: nobody tests on until they get a pass."""
        settled = {
            each.test for each in self.results if each.verdict not in (Verdict.RETEST, Verdict.SKIPPED)
        }
        tests = [] if self.urgent else [ACUITY, *(battery.key for battery in self.of_age())]
        return [test for test in tests if test not in settled]

    def _offered(self, battery: Battery) -> bool:
        """Draw whether this person wears the headset, and keep the chance, by which training weights them."""
        if chosen := self.visit.answers.get(PRACTICE_BATTERY):
            return chosen == battery.key
        has_headset = self.store.practice or self._cameras or self.settings.headset.sources
        if battery.confidential or not has_headset:
            return False
        sight = self.result(ACUITY)
        certain = model_for(battery, self.store.practice) or (sight and sight.verdict is Verdict.REFER)
        chance = 1.0 if certain else self.settings.programme.headset_share_percent / 100
        self.visit = self.store.visits.set_chance(self.visit.id, battery.key, chance)
        # Seeded by the visit, so that resuming it does not draw again.
        return Random(f"{self.visit.id}/{battery.key}").random() < chance

    def ask_again(self, battery: Battery) -> None:
        """Forget the battery's own answers, so that a wrong one can be put right."""
        self.answer({each.key: None for each in battery.questions if each.key not in KNOWN_ALREADY})

    def unsuitable(self, battery: Battery) -> Message | None:
        """Why the battery does not suit this person, by the answers so far."""
        answers = self.visit.answers
        return next(
            (each.reason for each in battery.questions if answers.get(each.key) == each.unsuitable_if), None
        )

    def stand_in(self, battery: Battery) -> SimulatedPerson | None:
        """The simulated person who takes the tests in practice."""
        if not self.store.practice:
            return None
        drawn = Random(self.person.id).choices(list(PRACTICE_MIX), list(PRACTICE_MIX.values()))[0]
        kind = Kind(str(self.visit.answers.get(PRACTICE_KIND, drawn)))
        return stand_in_for(self.person, battery, kind, len(self.store.sessions.of(self.visit.id)))

    def unfinished(self, battery: Battery) -> Recording | None:
        """The recording to resume, if one was cut off. `keep` adds to it, or else starts another."""
        self._session = self._open_session(battery)
        return self.store.sessions.recording(self._session.id) if self._session else None

    def _open_session(self, battery: Battery) -> Session | None:
        sessions = self.store.sessions.of(self.visit.id)
        return next((each for each in sessions if each.battery == battery.key and not each.finished), None)

    def keep(self, update: Update) -> None:
        """Commit what the run loop reports, as it comes."""
        if isinstance(update, Header) and self._session is None:
            # Each laptop has one headset, known by the model of its cameras.
            headset = " ".join(
                [self.store.id[:6], *sorted({camera.model for camera in self._cameras.values()})]
            )
            self._session = self.store.sessions.begin(self.visit.id, update.recording, headset)
        elif isinstance(update, Header) and self._session:
            self.store.sessions.update(self._session.id, update.recording)
        elif isinstance(update, Trial) and self._session:
            self.store.sessions.add_trial(self._session.id, update)

    def conclude(self, battery: Battery, *, gave_up: bool = False) -> Result:
        """Grade the session as stored. `gave_up`: it was stopped because the person could not do it."""
        model = model_for(battery, self.store.practice)
        if self._session is None:  # the window or the cameras never opened
            result = Result(battery.key, Verdict.RETEST, NOT_FINISHED, counts=model is not None)
            return self.store.results.add(self.visit.id, result).result
        recording = self.store.sessions.recording(self._session.id)
        if gave_up:
            recording = replace(recording, abandoned=False)
        result = grade(battery, recording, model, self.visit.age_years, self.settings.prevalence(battery))
        if result.unable and self.equipment_suspect(failing_now=True):
            result, recording = replace(result, unable=False), replace(recording, equipment_fault=True)
        result = after_second_try(result, self._earlier(battery.key))
        with self.store.atomic():
            self.store.sessions.update(self._session.id, recording, finished=True)
            self.store.results.add(self.visit.id, result, self._session.id)
            self._note_outcome(failed=result.unable or result.verdict is Verdict.RETEST)
        self._session = None
        return result

    def equipment_suspect(self, *, failing_now: bool = False) -> bool:
        outcomes = self._outcomes()
        if failing_now:
            outcomes[self.visit.id] = True
        return equipment_suspect(list(outcomes.values()))

    def _outcomes(self) -> dict[str, bool]:
        """Whether the headset failed, for the day's last few visits that used it."""
        noted = self.store.db.note("headset outcomes", tuple[date, list[tuple[str, bool]]])
        return dict(noted[1]) if noted and noted[0] == self.visit.day else {}

    def _note_outcome(self, failed: bool) -> None:
        recent = list((self._outcomes() | {self.visit.id: failed}).items())[-FAILURES_THAT_BLAME_EQUIPMENT:]
        self.store.db.set_note("headset outcomes", (self.visit.day, recent))

    def _earlier(self, test: str) -> Result | None:
        """The person's last try at this test, in this visit or an earlier one."""
        tries = [
            result
            for visit in self.store.visits.of(self.person.id)
            for result in self.store.results.current(visit.id)
            if result.test == test
        ]
        return tries[-1] if tries else None
