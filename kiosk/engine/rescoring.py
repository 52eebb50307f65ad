"""Grades stored sessions with another model. Earlier results are kept."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from kiosk.engine.battery import Battery
from kiosk.engine.cohort import loader
from kiosk.engine.grading import grade
from scoring.jobs import Tick, in_parallel, quietly
from scoring.model.model import Model
from store.records import Session
from store.store import Store
from store.types.recording import Recording
from store.types.result import Result, Verdict

SESSIONS_A_BATCH = 200  # bounds the memory, and the work that a power cut undoes
SESSIONS_A_JOB = 10  # each job carries its own copy of the model


@dataclass(frozen=True)
class Rescored:
    sessions: int
    graded: int
    newly_referred: int
    no_longer_referred: int


def rescore(
    store: Store, battery: Battery, model: Model, prevalence: float, tick: Tick = quietly
) -> Rescored:
    """A session that this model cannot judge keeps its result, and running twice adds nothing."""
    sessions = [each for each in store.sessions.all(battery.key) if each.finished]
    changes = Counter[tuple[bool, bool]]()
    for start in range(0, len(sessions), SESSIONS_A_BATCH):
        due = [
            (session, visit.age_years, earlier)
            for session in sessions[start : start + SESSIONS_A_BATCH]
            if (visit := store.visits.find(session.visit_id))
            and not _judged_by(earlier := _last_result(store, session), model, prevalence)
        ]
        loads = [(loader(store, session), age_years) for session, age_years, _ in due]
        jobs = [
            partial(_grade, battery, loads[first : first + SESSIONS_A_JOB], model, prevalence)
            for first in range(0, len(loads), SESSIONS_A_JOB)
        ]
        results = [result for graded in in_parallel(jobs) for result in graded]
        with store.atomic():
            for (session, _, earlier), result in zip(due, results, strict=True):
                if result.verdict in (Verdict.PASS, Verdict.REFER) and result != earlier:
                    store.results.add(session.visit_id, result, session.id)
                    changes[
                        bool(earlier and earlier.verdict is Verdict.REFER), result.verdict is Verdict.REFER
                    ] += 1
        tick(min(start + SESSIONS_A_BATCH, len(sessions)), len(sessions))
    store.audit.log(f"rescored with {model.id}")
    return Rescored(len(sessions), changes.total(), changes[False, True], changes[True, False])


def _last_result(store: Store, session: Session) -> Result | None:
    history = reversed(store.results.history(session.visit_id))
    return next((finding.result for finding in history if finding.session_id == session.id), None)


def _judged_by(result: Result | None, model: Model, prevalence: float) -> bool:
    grading = result.grading if result else None
    return grading is not None and (grading.model_id, grading.prevalence) == (model.id, prevalence)


def _grade(
    battery: Battery, loads: list[tuple[Callable[[], Recording], float]], model: Model, prevalence: float
) -> list[Result]:
    return [grade(battery, load(), model, age_years, prevalence) for load, age_years in loads]
