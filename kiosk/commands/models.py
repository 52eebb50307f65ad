"""`kiosk models`: what happens to a model once it is frozen."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from kiosk.commands.training import BatteryKey, Seed
from kiosk.i18n import _
from kiosk.output import AsJson, Practice, print_json

app = typer.Typer()
group = typer.Typer(help="List, validate, approve, install and roll back models.")
app.add_typer(group, name="models")

ModelFile = Annotated[Path, typer.Argument(help="A .model file.")]
SHIPPED_PEOPLE_A_CLASS = 600


@group.command("list")
def list_models(practice: Practice = False, as_json: AsJson = False) -> None:
    """The model that grades each test, and those installed before it."""
    from kiosk.engine import models, registry
    from kiosk.reports.figures import print_figures

    listing = {}
    for key, battery in registry.batteries().items():
        in_use, history = models.model_for(battery, practice), models.installed(battery, practice)
        listing[key] = {
            "in_use": in_use.id if in_use else None,
            "installed": [each.id for each in history if not each.rolled_back],
            "rolled_back": [each.id for each in history if each.rolled_back],
            "refused": [f"{each.id}: {_(each.problem)}" for each in history if each.problem],
        }
    if as_json:
        print_json(listing)
    else:
        for key, facts in listing.items():
            print_figures({"test": key, **facts}, as_json=False)
            print()


@group.command()
def validate(
    path: ModelFile,
    report: Annotated[Path | None, typer.Option(help="Also write an HTML report to this file.")] = None,
    other_hospital: Annotated[
        bool,
        typer.Option(
            "--other-hospital", help="It was trained elsewhere, so every session here is new to it."
        ),
    ] = False,
    practice: Practice = False,
    as_json: AsJson = False,
) -> None:
    """Test a frozen model on diagnosed people who first came after it was trained."""
    from kiosk import settings
    from kiosk.engine import cohort, registry, training
    from kiosk.progress import long_work
    from kiosk.reports.figures import print_performance
    from kiosk.reports.model.pages import validation_report
    from kiosk.unlocking import open_store
    from scoring.model import file
    from scoring.training.metrics import performance
    from store.files import write_whole

    model = file.read(path)
    battery = registry.battery(model.manifest.scope.battery)
    with open_store(practice) as store:
        enrolment = cohort.stored(battery, store, after=None if other_hospital else model.manifest.last_day)
    with long_work() as progress:
        validation = training.validate(battery, model, enrolment, progress)
    if report:
        write_whole(
            report, validation_report(battery, validation, settings.load().prevalence(battery)).encode()
        )
    about = {"model": model.id, "evidence": model.manifest.evidence}
    print_performance(performance(validation.held_out), about, as_json)


@group.command()
def approve(
    path: ModelFile,
    clinician: Annotated[str, typer.Option(help="The name of the clinician who approves.")],
    practice: Practice = False,
) -> None:
    """Show the expected errors per 1,000 screened, ask, and record the approval in the model's file."""
    from kiosk import settings
    from kiosk.engine import models, registry
    from kiosk.reports.figures import harms_in_words
    from kiosk.unlocking import open_store
    from scoring.model import file
    from scoring.model.entitlement import harms

    model = file.read(path)
    battery = registry.battery(model.manifest.scope.battery)
    models.check_fit(model, battery)
    shown = harms(model.manifest, settings.load().prevalence(battery))
    approved = model.approved(clinician, shown, date.today(), rehearsal=practice)
    with open_store(practice) as store:
        print(harms_in_words(shown))
        typer.confirm(_("Does {clinician} approve this model?", clinician=clinician), abort=True)
        store.audit.log(f"approved {model.id}")
        models.save(approved, path)


@group.command()
def install(path: ModelFile, practice: Practice = False) -> None:
    """Put an approved model to use on this computer."""
    from kiosk.engine import models, registry
    from kiosk.reports.figures import print_figures
    from scoring.model import file

    model = file.read(path)
    battery = registry.battery(model.manifest.scope.battery)
    models.install(battery, file.to_bytes(model), practice)
    in_use = models.model_for(battery, practice)
    print_figures({"in_use": in_use.id if in_use else None}, as_json=False)


@group.command("roll-back")
def roll_back(battery_key: BatteryKey = "amblyopia", practice: Practice = False) -> None:
    """Stop using the newest installed model, and return to the one before it."""
    from kiosk.engine import models, registry
    from kiosk.reports.figures import print_figures

    in_use = models.roll_back(registry.battery(battery_key), practice)
    print_figures({"in_use": in_use.id if in_use else None}, as_json=False)


@group.command()
def rebuild(
    battery_key: BatteryKey = "amblyopia",
    people: Annotated[int, typer.Option(min=5, max=5000, help="In each class.")] = SHIPPED_PEOPLE_A_CLASS,
    seed: Seed = 0,
    out: Annotated[Path | None, typer.Option(help="Write here, and leave the shipped model alone.")] = None,
    report: Annotated[Path | None, typer.Option(help="Also write an HTML report to this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train the shipped model again on simulated people."""
    from kiosk.engine import cohort, models, registry, shipping, training
    from kiosk.progress import long_work
    from kiosk.reports.figures import print_performance
    from scoring.training.nested import Protocol
    from store.files import write_whole

    battery = registry.battery(battery_key)
    with long_work() as progress:
        trained = training.train(battery, cohort.simulated(battery, people, seed), Protocol(seed), progress)
        if out:
            models.save(trained.model, out)
        else:
            shipping.ship(battery, trained.model)
        if report:
            from kiosk.reports.model.pages import model_report

            write_whole(report, model_report(trained, battery.prevalence).encode())
    manifest = trained.model.manifest
    print_performance(manifest.held_out, {"model": trained.model.id, "evidence": manifest.evidence}, as_json)
