"""The three reports: on a trained model, on its validation, and on a feature table."""

from collections.abc import Mapping
from datetime import date
from functools import partial

from kiosk.engine.battery import Battery
from kiosk.engine.feature_table import FeatureTable
from kiosk.engine.study import COMPARING
from kiosk.engine.training import Trained, Validation
from kiosk.i18n import speaking
from kiosk.reports.figures import harms_in_words, interval
from kiosk.reports.model import comparisons, frozen, results
from kiosk.reports.model.tables import performance_table
from kiosk.reports.page import Section, Table, report_page
from scoring.jobs import Progress
from scoring.model.entitlement import harms, shortfalls, too_poor
from scoring.model.manifest import Performance
from scoring.statistics import predictive_values
from scoring.training.evaluation import Evaluation
from scoring.training.insight import gain_importance
from scoring.training.metrics import performance
from scoring.training.rivals import confounders
from store.types.arrays import Floats

SIMULATED = "These people are simulated. Nothing on this page is clinical accuracy."


@speaking("en")
def model_report(trained: Trained, prevalence: float, *, quick: bool = False) -> str:
    """Unless `quick`, this runs the comparisons, which take longer than the training did."""
    study, model = trained.study, trained.model
    battery, evaluation, labels = study.battery, study.evaluation, _labels(study.battery)
    missing = [f"Not fit to approve. {each}" for each in shortfalls(model.manifest)]
    summary = [
        *_in_a_minute(evaluation.performance, prevalence),
        harms_in_words(harms(model.manifest, prevalence)),
        "Data quality, site, headset, glasses or age alone reach an AUC of "
        f"{trained.confounders.verdict.auc:.2f}.",
    ]
    if poor := [
        each.sitting.participant.case
        for each in study.intake.first
        if too_poor(model.manifest.scope, each.measurements.quality)
    ]:
        summary.append(
            f"Of these people, {sum(poor)} with the condition and {len(poor) - sum(poor)} without it were "
            "tracked clearly worse than the rest. In screening they would be told to retest."
        )
    if not missing:
        summary.append(
            "It meets every requirement, and may grade real people once a named clinician approves it."
        )
    sections = [
        Section("Summary", summary, warnings=[SIMULATED] * study.intake.simulated + missing),
        results.participants(evaluation.cohort.people, results.flow_of(study.intake)),
        results.accuracy(evaluation.held_out, evaluation.performance, prevalence),
        results.subgroups(evaluation.cohort.people, evaluation.held_out),
        comparisons.without_gaze(evaluation, trained.confounders),
        comparisons.group_statistics(evaluation, labels),
    ]
    if battery.recipe.hint_classes:
        sections.append(frozen.hint(model, labels))
    if not quick:
        gains = gain_importance(trained.learned, len(model.manifest.features))
        sections += _comparisons(evaluation, labels, gains, study.progress)
        sections += battery.analyses(study) if battery.analyses else []
    sections.append(frozen.description(battery, model, labels))
    sections.append(frozen.methods(frozen.source_facts(study.intake) + frozen.method_facts(evaluation)))
    subtitle = f"Development and internal validation of {model.id}, {date.today()}"
    return report_page(f"Screening model: {battery.condition}", subtitle, sections)


@speaking("en")
def validation_report(battery: Battery, validation: Validation, prevalence: float) -> str:
    model, now = validation.model, performance(validation.held_out)
    then, here = performance_table(model.manifest.held_out).rows, performance_table(now).rows
    both = [(*before, after[1]) for before, after in zip(then, here, strict=True)]
    sections = [
        Section(
            "Summary",
            _in_a_minute(now, prevalence),
            [Table("Then and now", ("Figure", "When it was trained", "On these people"), both)],
            warnings=[SIMULATED] * validation.intake.simulated,
        ),
        results.participants(validation.people, results.flow_of(validation.intake)),
        results.accuracy(validation.held_out, now, prevalence),
        results.subgroups(validation.people, validation.held_out),
        frozen.description(battery, model, _labels(battery)),
        frozen.methods(
            [*frozen.source_facts(validation.intake), ("Validation", "External; nothing was refitted")]
        ),
    ]
    subtitle = f"External validation of {model.id}, {date.today()}"
    return report_page(f"Screening model: {battery.condition}", subtitle, sections)


@speaking("en")
def table_report(
    table: FeatureTable, evaluation: Evaluation, progress: Progress, *, quick: bool = False
) -> str:
    people, rivals = evaluation.cohort.people, confounders(evaluation, partial(progress, COMPARING))
    summary = [
        *_in_a_minute(evaluation.performance, None),
        f"What the table shows of data quality, site, headset, glasses or age reaches an AUC of "
        f"{rivals.verdict.auc:.2f} alone. No model is kept from a table.",
    ]
    flow = [
        ("In the table", len(people) + table.unknown),
        ("No label: unknown, and not healthy", table.unknown),
    ]
    sections = [
        Section("Summary", summary),
        results.participants(people, flow),
        results.accuracy(evaluation.held_out, evaluation.performance, None),
        results.subgroups(people, evaluation.held_out),
        comparisons.without_gaze(evaluation, rivals),
        comparisons.group_statistics(evaluation, {}),
        *([] if quick else _comparisons(evaluation, {}, None, progress)),
        frozen.methods(frozen.method_facts(evaluation)),
    ]
    return report_page(f"Evaluation of {table.name}", f"Internal validation, {date.today()}", sections)


def _comparisons(
    evaluation: Evaluation, labels: Mapping[str, str], gains: Floats | None, progress: Progress
) -> list[Section]:
    tick = partial(progress, COMPARING)
    return [
        comparisons.other_models(evaluation, tick),
        comparisons.importance(evaluation, labels, gains, tick),
    ]


def _in_a_minute(held_out: Performance, prevalence: float | None) -> list[str]:
    lines = [
        f"Tested on {held_out.cases} cases and {held_out.controls} controls that it had not learned from, "
        f"the model referred {interval(held_out.sensitivity, '.0%')} of cases and passed "
        f"{interval(held_out.specificity, '.0%')} of controls. Its AUC is {interval(held_out.auc, '.2f')}, "
        "where 0.5 is a coin's and 1 is perfect. Brackets hold 95% intervals."
    ]
    if prevalence:
        values = predictive_values(held_out.sensitivity, held_out.specificity, prevalence)
        lines.append(
            f"Where {prevalence:.1%} of people have the condition, {interval(values.ppv, '.0%')} of "
            f"referrals are true cases, and {interval(values.npv, '.1%')} of passes are truly free of it."
        )
    return lines


def _labels(battery: Battery) -> dict[str, str]:
    return {name: str(label) for name, label in battery.labels.items()}
