"""Joins the exports to the batteries."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from kiosk.engine import registry
from kiosk.engine.battery import Battery
from kiosk.engine.hospital.diagnoses import MEASURES, OTHER, conditions
from kiosk.engine.hospital.referrals import referrals
from store.cases import screened
from store.exports import fhir, research
from store.exports.folder import fresh_folder
from store.store import Store
from store.sync.keys import Role
from store.sync.site import Site
from store.sync.tally import Progress
from store.types.messages import say
from store.types.recording import Recording
from store.types.result import RED_FLAGS

EXPORTING = say("Exporting")


def open_batteries(store: Store) -> list[Battery]:
    """A laptop works in schools, so a confidential battery's results leave only the hospital."""
    at_hospital = Site(store).role is Role.HOSPITAL
    return [battery for battery in registry.batteries().values() if at_hospital or not battery.confidential]


def export_fhir(store: Store, folder: Path, progress: Progress) -> int:
    """A transaction for each person, and how many there were."""
    tests = {
        RED_FLAGS: fhir.Test("Warning signs", "", confidential=False),
        OTHER: fhir.Test("Letter acuity", str(conditions()[OTHER]), confidential=False),
    }
    for battery in open_batteries(store):
        tests[battery.key] = fhir.Test(str(battery.title), str(battery.condition), battery.confidential)
    cases = list(screened(store))
    with fresh_folder(folder) as draft:
        for done, case in enumerate(cases):
            progress(EXPORTING, done, len(cases))
            unanswered = {(call.visit.id, call.test) for call in referrals(case) if not call.answers}
            text = msgspec.json.encode(fhir.transaction(case, tests, unanswered))
            (draft / f"{case.person.id}.json").write_bytes(msgspec.json.format(text))
    store.audit.log("exported FHIR")
    return len(cases)


def export_research(store: Store, folder: Path, progress: Progress) -> int:
    """How many sessions there were."""
    cases, step = list(screened(store)), partial(progress, EXPORTING)
    with fresh_folder(folder) as draft:
        sessions = sum(
            research.write_battery(
                draft / each.key, each.key, cases, partial(_features, each), [*MEASURES], step
            )
            for each in open_batteries(store)
        )
    store.audit.log("exported a research set")
    return sessions


def _features(battery: Battery, recording: Recording) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
    measured = battery.measure(recording)
    rows = [[eye, *row] for eye, row in zip(measured.row_eyes, measured.rows.tolist(), strict=True)]
    return measured.names, [] if measured.problem or measured.unable else rows
