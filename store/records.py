"""The rows that are kept. Each has an id that is unique across laptops, and belongs to one person."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from enum import StrEnum
from itertools import count
from uuid import uuid4

from store.types.messages import Value
from store.types.recording import Eye, Recording
from store.types.result import Result

DAYS_A_YEAR = 365.25

_serials = count(secrets.randbits(47))  # not the clock, which would tell when an erased person came


def new_id() -> str:
    return uuid4().hex


def _record_id() -> str:
    """Records that are made together lie together in each index, so a commit rewrites few of its pages."""
    return f"{next(_serials):012x}{secrets.token_hex(10)}"


def now() -> datetime:
    return datetime.now(UTC)


class Sex(StrEnum):
    FEMALE = "female"
    MALE = "male"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Person:
    name: str
    birth_date: date | None = None
    birth_estimated: bool = False  # worked out from a stated age
    sex: Sex = Sex.UNKNOWN
    group: str = ""  # a class or a village
    guardian: str = ""
    contact: str = ""
    seeing: Eye = Eye.BOTH
    deaf: bool = False
    code: str = ""  # the short ID, given when the person is added
    merged_into: str | None = None
    id: str = field(default_factory=_record_id)

    @property
    def person_id(self) -> str:
        return self.id

    def age_years(self, day: date) -> float | None:
        """Whole on each birthday, since age limits and acuity lines change on that day."""
        if (born := self.birth_date) is None:
            return None
        whole = day.year - born.year - ((day.month, day.day) < (born.month, born.day))
        return min(max((day - born).days / DAYS_A_YEAR, whole), whole + 0.999)


@dataclass(frozen=True, kw_only=True)
class Owned:
    person_id: str
    at: datetime = field(default_factory=now)
    id: str = field(default_factory=_record_id)


@dataclass(frozen=True, kw_only=True)
class Consent(Owned):
    screening: bool
    training: bool
    contact: bool
    witness: str  # who heard the script read aloud; empty when the consent is written
    operator: str
    number: int  # a later answer has a higher number, whatever the clock said


class Attendance(StrEnum):
    EXPECTED = "expected"
    ABSENT = "absent"
    REFUSED = "refused"


@dataclass(frozen=True, kw_only=True)
class Booking(Owned):
    """A place in one day's queue."""

    day: date
    number: int
    attendance: Attendance = Attendance.EXPECTED


@dataclass(frozen=True, kw_only=True)
class Visit(Owned):
    """One person's screening on one day."""

    day: date
    number: int  # among the person's visits
    age_years: float
    operator: str
    site: str
    answers: dict[str, Value] = field(default_factory=dict)  # by the question's key
    headset_chance: dict[str, float] = field(default_factory=dict)  # of being offered each battery
    taken_over_by: str = ""  # in an urgent case
    finished_at: datetime | None = None

    @property
    def finished(self) -> bool:
        return self.finished_at is not None


@dataclass(frozen=True, kw_only=True)
class Session(Owned):
    """One run of one battery. Its trials are kept apart, so that lists of sessions are quick."""

    visit_id: str
    number: int  # among the visit's sessions
    headset: str
    header: Recording  # without its trials
    finished: bool = False

    @property
    def battery(self) -> str:
        return self.header.battery


@dataclass(frozen=True, kw_only=True)
class Finding(Owned):
    """A result as it is kept. It is never changed: grading again adds another."""

    visit_id: str
    session_id: str | None
    attempt: int  # so that grading an earlier session again does not displace a later one's result
    number: int  # among the visit's findings
    result: Result


class Examined(StrEnum):
    """Why the hospital saw the person."""

    REFERRED = "referred"
    SAMPLED = "sampled"  # drawn at random from those who were not referred
    PATIENT = "patient"  # one of the hospital's own patients
    OTHER = "other"


@dataclass(frozen=True, kw_only=True)
class Diagnosis(Owned):
    battery: str
    positive: bool
    day: date
    why: Examined
    chance: float = 1.0  # of being examined; training weights by its inverse
    type: str = ""
    eye: Eye | None = None
    measures: dict[str, float] = field(default_factory=dict)
    clinician: str = ""
    blinded: bool = True  # the screening result was still hidden when it was entered
    retracted: bool = False  # entered by mistake; the row stays, so that the laptop hears of it


@dataclass(frozen=True, kw_only=True)
class Draw(Owned):
    """A pass's one entry in the hospital's random sample."""

    battery: str
    chance: float
    chosen: bool


@dataclass(frozen=True)
class Withdrawal:
    """All that is left of an erased person: a random id."""

    person_id: str

    @property
    def id(self) -> str:
        return self.person_id


Record = Person | Consent | Booking | Visit | Session | Finding | Diagnosis | Draw | Withdrawal
