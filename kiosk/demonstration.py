"""The work behind `kiosk demo`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import typer

from kiosk import settings
from kiosk.engine import registry, simulation
from kiosk.engine.battery import Battery, Kind
from kiosk.engine.grading import grade
from kiosk.engine.models import model_for
from kiosk.engine.stopping import allotted
from kiosk.engine.updates import Job, Update
from kiosk.i18n import _, set_language
from kiosk.output import print_json
from kiosk.reports.slip import Slip, as_html, as_text, compose
from store.records import Person, Visit
from store.types.recording import Recording, Trial
from store.types.result import Evidence, Result


@dataclass(frozen=True)
class Demonstration:
    recording: Recording
    result: Result
    slip: Slip


def run(key: str, kind: Kind, seed: int, *, headless: bool, cameras: bool, full: bool) -> Demonstration:
    chosen = settings.load()
    language = chosen.programme.language
    set_language(language)
    battery = registry.battery(key)
    stand_in, model = battery.simulate(kind, seed, 0), model_for(battery, simulated=True)
    # Nothing is stored, so nobody is drawn to give training data.
    recording = allotted(simulation.blank(battery, seed), model, full_share=float(full))
    with _progress(battery, recording) as tell:
        if headless:
            recording = simulation.rehearse(battery, stand_in, recording, tell, cameras=cameras, model=model)
        else:
            from kiosk.engine import runner

            job = Job(
                key, chosen, language, stand_in.age_years, recording.seeing, stand_in, recording, cameras
            )
            recording = runner.run(job, tell)

    result = grade(battery, recording, model, stand_in.age_years, chosen.prevalence(battery))
    person = Person(_("Simulated person"), code=f"DEMO-{seed}")
    visit = Visit(
        person_id=person.id,
        day=date.today(),
        number=0,
        age_years=stand_in.age_years,
        operator="",
        site=chosen.programme.site,
    )
    slip = compose(
        person, visit, [result], chosen.programme, chosen.programme.slip_language or language, practice=True
    )
    return Demonstration(recording, result, slip)


@contextmanager
def _progress(battery: Battery, recording: Recording) -> Iterator[Callable[[Update], None]]:
    if not sys.stderr.isatty():  # a script is spared the import of Rich
        yield lambda update: None
        return
    from kiosk.progress import long_work

    planned = len(battery.plan(recording.seed, recording.screen, recording.seeing))
    with long_work() as report:

        def tell(update: Update) -> None:
            if isinstance(update, Trial):
                report(battery.title, update.number + 1, planned)

        yield tell


def save_slip(shown: Demonstration, path: Path) -> None:
    render = as_html if path.suffix.lower() in (".html", ".htm") else as_text
    path.write_text(render(shown.slip), encoding="utf-8")


def print_slip(shown: Demonstration) -> None:
    typer.echo(as_text(shown.slip))


def print_figures(shown: Demonstration) -> None:
    result, grading = shown.result, shown.result.grading
    estimates = {name: getattr(grading, name, None) for name in ("sensitivity", "specificity", "ppv", "npv")}
    print_json(
        {
            "battery": result.test,
            "verdict": result.verdict,
            "reason": str(result.reason),
            "probability": grading and grading.probability,
            "prevalence": result.settings["prevalence"],
            **{name: each and each.value for name, each in estimates.items()},
            "intervals": {name: each and (each.low, each.high) for name, each in estimates.items()},
            "evidence": grading.evidence if grading else Evidence.SIMULATED,
            "model": grading and grading.model_id,
            "task_time_s": shown.recording.task_time_s,
            "stopped_early": shown.recording.stopped_early,
            "measures": result.measures,
        }
    )
