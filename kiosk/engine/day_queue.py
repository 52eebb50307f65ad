"""Where everyone on a day's list stands, worked out afresh from what is stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from itertools import pairwise
from statistics import median

from kiosk.engine.triage import headline, shareable
from store.records import Attendance, Person, Visit
from store.store import Store
from store.types.result import Result, Verdict

REFERRALS = (Verdict.URGENT, Verdict.REFER)
PACE_FROM_LAST = 10  # visits
LONGEST_TURN = timedelta(minutes=45)  # a longer gap is a break, or a clock that jumped


class Standing(Enum):
    """In the order of the queue."""

    INTERRUPTED = auto()
    WAITING = auto()
    RETEST = auto()
    ABSENT = auto()
    REFUSED = auto()
    SCREENED = auto()


STILL_TO_SEE = (Standing.INTERRUPTED, Standing.WAITING, Standing.RETEST)


@dataclass(frozen=True)
class Line:
    person: Person
    attendance: Attendance
    visits: Sequence[Visit]  # that day's, oldest first
    results: Sequence[Sequence[Result]]  # of each visit, without the confidential ones

    @property
    def referrals(self) -> list[Result]:
        """A referral stands even if its visit was cut off, or a later one that day passed."""
        found = (result for results in self.results for result in results if result.counts)
        return [result for result in found if result.verdict in REFERRALS]

    @property
    def verdict(self) -> Verdict | None:
        if self.referrals:
            return headline(self.referrals)
        return headline(self.results[-1]) if self.visits and self.visits[-1].finished else None

    @property
    def standing(self) -> Standing:
        finished = bool(self.visits) and self.visits[-1].finished
        if finished and self.verdict is not Verdict.RETEST:
            return Standing.SCREENED
        if self.attendance is not Attendance.EXPECTED:
            return Standing.ABSENT if self.attendance is Attendance.ABSENT else Standing.REFUSED
        if finished:
            return Standing.RETEST
        return Standing.INTERRUPTED if self.visits else Standing.WAITING

    @property
    def outcome(self) -> Verdict | Standing:
        """The one heading of the closing summary that this person comes under."""
        verdict = self.verdict
        return (
            verdict if verdict and (self.referrals or self.standing is Standing.SCREENED) else self.standing
        )


def lines(store: Store, day: date) -> list[Line]:
    """Everyone who was expected or seen that day, once each, with the next to be seen first."""
    people: dict[str, tuple[Person, Attendance]] = {}
    visits: dict[str, list[Visit]] = defaultdict(list)
    for booking in store.bookings.on(day):
        person = store.people.get(booking.person_id)
        people.setdefault(person.id, (person, booking.attendance))
    for visit in sorted(store.visits.on(day), key=lambda visit: (visit.number, visit.at)):
        person = store.people.get(visit.person_id)
        people.setdefault(person.id, (person, Attendance.EXPECTED))
        visits[person.id].append(visit)
    queue = [
        Line(
            person,
            attendance,
            visits[person.id],
            [shareable(store.results.current(visit.id)) for visit in visits[person.id]],
        )
        for person, attendance in people.values()
    ]
    return sorted(queue, key=lambda line: line.standing.value)


def tally(queue: Sequence[Line]) -> Counter[Verdict | Standing]:
    return Counter(line.outcome for line in queue)


def pace(queue: Sequence[Line]) -> timedelta | None:
    """The time from one person to the next, lately."""
    spans = sorted(
        (visit.finished_at, visit.at) for line in queue for visit in line.visits if visit.finished_at
    )
    recent = spans[-PACE_FROM_LAST:]
    turns = [later - earlier for (earlier, _), (later, _) in pairwise(recent)]
    for lengths in (turns, [end - start for end, start in recent]):
        if plausible := [each.total_seconds() for each in lengths if timedelta(0) < each < LONGEST_TURN]:
            return timedelta(seconds=median(plausible))
    return None


def left_over(store: Store, day: date) -> list[Person]:
    """Those whom the last screening day did not get to, if this day's queue is still empty."""
    before = store.bookings.day_before(day)
    if before is None or store.bookings.on(day):
        return []
    return [line.person for line in lines(store, before) if line.standing in (*STILL_TO_SEE, Standing.ABSENT)]


def withdraw(store: Store, person: Person, day: date) -> None:
    """Erase the person, but keep the count, so that the day's summary still adds up."""
    listed = any(line.person.id == person.id for line in lines(store, day))
    with store.atomic():
        store.people.withdraw(person.id)
        store.db.set_note(f"withdrawn {day}", withdrawn(store, day) + listed)


def withdrawn(store: Store, day: date) -> int:
    return store.db.note(f"withdrawn {day}", int) or 0
