"""A model's way from the hospital's cases to the sessions that were waiting for it."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from kiosk.batteries import KEYS
from kiosk.engine import models, registry
from kiosk.engine.battery import Battery
from kiosk.engine.grading import grade
from kiosk.settings import Settings
from scoring.model import file
from scoring.model.entitlement import MIN_PEOPLE_A_GROUP
from scoring.model.model import Model
from store.cases import screened
from store.store import Store
from store.sync import releases
from store.sync.site import Site
from store.sync.tally import Progress
from store.types.messages import Message, UserError, say
from store.types.result import Result, Verdict

GRADED_WITHIN = timedelta(days=183)  # eyes change, so an older recording says little about today
UNUSABLE = (Verdict.RETEST, Verdict.SKIPPED)


@dataclass(frozen=True)
class Readiness:
    """People with a usable session of the battery, who consented to training."""

    battery: Battery
    cases: int
    controls: int
    unexamined: int

    @property
    def lacking(self) -> tuple[int, int]:
        """Cases and controls. These are the fewest that a model may have; most need more."""
        return max(MIN_PEOPLE_A_GROUP - self.cases, 0), max(MIN_PEOPLE_A_GROUP - self.controls, 0)


def readiness(store: Store) -> list[Readiness]:
    labels: dict[str, list[bool | None]] = {key: [] for key in registry.batteries()}
    for case in screened(store):
        usable = {
            finding.result.test for _visit, finding in case.findings if finding.result.verdict not in UNUSABLE
        }
        for key in usable & labels.keys() if case.may_train else ():
            labels[key].append(case.diagnoses[key].positive if key in case.diagnoses else None)
    return [
        Readiness(registry.battery(key), each.count(True), each.count(False), each.count(None))
        for key, each in labels.items()
    ]


def release(store: Store, model: Model) -> None:
    """Queue an approved model for every laptop. What a laptop would refuse is refused here."""
    battery = registry.battery(model.manifest.scope.battery)
    models.admitted(model, battery, store.practice)
    if not model.approval:
        raise UserError("No clinician has approved this model; approve it before it is sent.")
    releases.publish(Site(store), model.id, battery.key, file.to_bytes(model))


@dataclass
class Arrivals:
    installed: list[str] = field(default_factory=list)  # by battery
    refused: list[Message] = field(default_factory=list)
    graded: int = 0
    referred: int = 0  # leaving out confidential batteries, whose results are on no list


def install_arrivals(store: Store, settings: Settings, today: date, progress: Progress) -> Arrivals:
    """A release is marked only when all is done, so work that was cut short is finished at the next sync."""
    arrivals = Arrivals()
    held = (each for key in KEYS for each in models.installed(registry.battery(key), store.practice))
    for arrived in releases.to_install(store, [each.id for each in held if each.model]):
        try:
            battery = registry.battery(arrived.battery)
            models.install(battery, arrived.model, store.practice)
        except UserError as refusal:
            arrivals.refused.append(refusal.message)
            continue
        model = models.model_for(battery, store.practice)
        if model and model.id == arrived.model_id:  # one that was rolled back here stays so
            results = grade_waiting(store, battery, model, settings.prevalence(battery), today, progress)
            arrivals.installed.append(battery.key)
            arrivals.graded += len(results)
            if not battery.confidential:
                arrivals.referred += sum(each.verdict is Verdict.REFER for each in results)
        releases.mark_installed(store, arrived)
    return arrivals


def grade_waiting(
    store: Store, battery: Battery, model: Model, prevalence: float, today: date, progress: Progress
) -> list[Result]:
    """Only this computer's own people: a laptop grades its own, and sends the results on."""
    waiting = [
        (visit, finding.session_id)
        for case in screened(store)
        if case.registered_here and battery.key not in case.diagnoses
        for visit, finding in case.findings
        if (finding.result.test, finding.result.verdict) == (battery.key, Verdict.UNGRADED)
        and finding.session_id
        and today - visit.day <= GRADED_WITHIN
    ]
    results = []
    for done, (visit, session_id) in enumerate(waiting):
        progress(say("Grading waiting sessions"), done, len(waiting))
        result = grade(battery, store.sessions.recording(session_id), model, visit.age_years, prevalence)
        if result.grading:  # one that this model cannot judge waits for the next: it is too late to retest
            store.results.add(visit.id, result, session_id)
            results.append(result)
    return results
