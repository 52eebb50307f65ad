"""`kiosk evaluate`, `kiosk train` and `kiosk rescore`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from kiosk.i18n import _
from kiosk.output import AsJson, Practice
from store.types.messages import UserError

app = typer.Typer()

BatteryKey = Annotated[str, typer.Option("--battery", help="amblyopia, visual-field or attention.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="The same seed gives the same result.")]
LeaveOneOut = Annotated[
    bool, typer.Option("--leave-one-out", help="Leave out one person at a time, in place of repeated folds.")
]
MinSensitivity = Annotated[
    float, typer.Option(help="The threshold must reach this sensitivity in training, such as 0.9.")
]
Quick = Annotated[bool, typer.Option("--quick", help="Leave the comparisons out of the report.")]


@app.command()
def evaluate(
    table: Annotated[Path, typer.Argument(help="CSV or Excel with person, label and feature columns.")],
    learner: Annotated[Literal["forest", "tree", "boosted", "logistic", "svm"], typer.Option()] = "forest",
    report: Annotated[Path | None, typer.Option(help="Also write an HTML report to this file.")] = None,
    leave_one_out: LeaveOneOut = False,
    min_sensitivity: MinSensitivity = 0.0,
    seed: Seed = 0,
    quick: Quick = False,
    as_json: AsJson = False,
) -> None:
    """Nested person-wise evaluation of a feature table."""
    from kiosk.engine.feature_table import evaluate_table, read_features
    from kiosk.engine.study import EVALUATING
    from kiosk.progress import long_work
    from kiosk.reports.figures import print_performance
    from scoring import recipe
    from scoring.training.nested import Protocol
    from store.files import write_whole

    protocol, features = Protocol(seed, leave_one_out, min_sensitivity), read_features(table)
    if report and report.exists() and report.samefile(table):
        raise UserError("The report would overwrite the table; give it another name.")
    with long_work() as progress:
        chosen = getattr(recipe, learner.upper())
        evaluation = evaluate_table(features.cohort, chosen, protocol, partial(progress, EVALUATING))
        if report:
            from kiosk.reports.model.pages import table_report

            report.parent.mkdir(parents=True, exist_ok=True)
            write_whole(report, table_report(features, evaluation, progress, quick=quick).encode())
    about = {
        "unlabelled": features.unknown,
        "features": features.cohort.names,
        "set_aside": features.set_aside,
    }
    print_performance(evaluation.performance, about, as_json)


@app.command()
def train(
    battery_key: BatteryKey = "amblyopia",
    out: Annotated[Path, typer.Option(help="The folder for the model and its report.")] = Path(),
    practice: Practice = False,
    leave_one_out: LeaveOneOut = False,
    min_sensitivity: MinSensitivity = 0.0,
    seed: Seed = 0,
    quick: Quick = False,
    as_json: AsJson = False,
) -> None:
    """Train a model on the stored sessions that have a diagnosis, and write its report."""
    from kiosk import settings
    from kiosk.engine import cohort, models, registry, training
    from kiosk.progress import long_work
    from kiosk.reports.figures import print_performance
    from kiosk.reports.model.pages import model_report
    from kiosk.unlocking import open_store
    from scoring.model.entitlement import shortfalls
    from scoring.model.file import SUFFIX
    from scoring.training.nested import Protocol
    from store.files import write_whole

    battery, protocol = registry.battery(battery_key), Protocol(seed, leave_one_out, min_sensitivity)
    prevalence = settings.load().prevalence(battery)
    with open_store(practice) as store:
        enrolment = cohort.stored(battery, store)
        store.audit.log("trained a model")
    out.mkdir(parents=True, exist_ok=True)
    with long_work() as progress:
        trained = training.train(battery, enrolment, protocol, progress)
        model_path, report_path = (out / f"{trained.model.id}{suffix}" for suffix in (SUFFIX, ".html"))
        if not model_path.exists():  # it would be this same model, perhaps approved since
            models.save(trained.model, model_path)
        write_whole(report_path, model_report(trained, prevalence, quick=quick).encode())
    manifest = trained.model.manifest
    about = {
        "evidence": manifest.evidence,
        "model": str(model_path),
        "report": str(report_path),
        "shortfalls": [_(each) for each in shortfalls(manifest)],
    }
    print_performance(manifest.held_out, about, as_json)


@app.command()
def rescore(
    battery_key: BatteryKey = "amblyopia", practice: Practice = False, as_json: AsJson = False
) -> None:
    """Grade the stored sessions with the model now in use. Earlier results are kept."""
    from kiosk import settings
    from kiosk.engine import models, registry, rescoring
    from kiosk.engine.study import MEASURING
    from kiosk.progress import long_work
    from kiosk.reports.figures import print_figures
    from kiosk.unlocking import open_store

    battery = registry.battery(battery_key)
    prevalence, model = settings.load().prevalence(battery), models.model_for(battery, simulated=practice)
    if model is None:
        raise UserError("No model may grade this test yet; install one with kiosk models install.")
    with open_store(practice) as store, long_work() as progress:
        rescored = rescoring.rescore(store, battery, model, prevalence, partial(progress, MEASURING))
    print_figures({"model": model.id, **asdict(rescored)}, as_json)
