"""The parts of a report that describe the people and how well they were told apart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from kiosk.engine.study import Intake
from kiosk.plots import Chart, Series
from kiosk.reports.figures import interval, number
from kiosk.reports.model.tables import comparison_table, confusion_table, performance_table, predictive_table
from kiosk.reports.page import Section, Table
from scoring.model.manifest import Performance
from scoring.statistics import wilson
from scoring.training.cohort import Participant
from scoring.training.groups import Difference, association_p, differences
from scoring.training.metrics import HeldOut, by_rank, rate_right, reliability
from scoring.training.rivals import as_columns
from store.types.arrays import Mask

UNIT = (-0.02, 1.02)
CATEGORIES: dict[str, Callable[[Participant], str]] = {
    "Sex": lambda person: person.sex,
    "Site": lambda person: person.site,
    "Headset": lambda person: person.headset,
    "Glasses": lambda person: person.glasses,
}


def accuracy(held_out: HeldOut, performance: Performance, prevalence: float | None) -> Section:
    paragraphs = [
        "Accuracy, precision, average precision, F1, the Brier score and the calibration error hold at this "
        "cohort's weighted share of cases. For screening, read the predictive values."
    ]
    if np.ptp(held_out.weights):
        plain = replace(held_out, weights=np.ones_like(held_out.weights))
        paragraphs.append(
            f"Each person counts for the inverse of their chance of being tested and examined, here from "
            f"{held_out.weights.min():.3g} to {held_out.weights.max():.3g}. Without that, sensitivity would "
            f"read {rate_right(plain, True).value:.1%} and specificity {rate_right(plain, False).value:.1%}."
        )
    tables = [
        performance_table(performance),
        confusion_table(held_out),
        predictive_table(performance, prevalence),
    ]
    return Section("Accuracy", paragraphs, tables, _curves(held_out))


def _curves(held_out: HeldOut) -> list[Chart]:
    roc, precision = [], []
    for repeat, scores in enumerate(held_out.raw, start=1):
        cases, controls = (each.cumsum() for each in by_rank(scores, held_out.labels, held_out.weights))
        label = f"Repeat {repeat}"
        roc.append(Series(label, np.append(0, controls / controls[-1]), np.append(0, cases / cases[-1])))
        precision.append(Series(label, cases / cases[-1], cases / (cases + controls)))
    predicted, observed, _ = reliability(held_out)
    ends = np.array([0.0, 1.0])
    calibration = [Series("Perfect", ends, ends), Series("Observed", predicted, observed, "points")]
    spread = []
    for name, group in (("Controls", ~held_out.labels), ("Cases", held_out.labels)):
        ordered = np.sort(held_out.probability[:, group].mean(axis=0))
        spread.append(Series(name, ordered, np.arange(1, len(ordered) + 1) / len(ordered), "points"))
    return [
        Chart("ROC curve", "1 - specificity", "Sensitivity", roc, UNIT, UNIT),
        Chart("Precision and recall", "Sensitivity", "Precision", precision, UNIT, UNIT),
        Chart("Calibration", "Predicted probability", "Share who were cases", calibration, UNIT, UNIT),
        Chart(
            "Each person's probability", "Predicted probability", "Share at or below it", spread, UNIT, UNIT
        ),
    ]


def subgroups(people: Sequence[Participant], held_out: HeldOut) -> Section:
    groups = _age_bands(people)
    for name, level_of in CATEGORIES.items():
        groups |= {f"{name}: {level}": members for level, members in _levels(people, level_of).items()}
    if not groups:
        return Section("By subgroup", ["Nobody's sex, age, site or headset is recorded."])
    table = comparison_table(
        "The same judgements", {label: held_out.only(each) for label, each in groups.items()}
    )
    return Section(
        "By subgroup", ["A small group has wide intervals; look for those that do not overlap."], [table]
    )


def _age_bands(people: Sequence[Participant]) -> dict[str, Mask]:
    """About thirds, in whole years."""
    ages = np.floor([person.age_years for person in people])
    if np.isnan(ages).all():
        return {}
    band = np.searchsorted(np.nanquantile(ages, (1 / 3, 2 / 3)), ages)
    members = [np.isfinite(ages) & (band == each) for each in range(3)]
    return {f"Age: {ages[each].min():.0f} to {ages[each].max():.0f}": each for each in members if each.any()}


def _levels(people: Sequence[Participant], level_of: Callable[[Participant], str]) -> dict[str, Mask]:
    values = np.array([level_of(person) for person in people])
    return (
        {str(level) or "not recorded": values == level for level in np.unique(values)} if any(values) else {}
    )


def participants(people: Sequence[Participant], flow: Sequence[tuple[str, object]]) -> Section:
    labels = np.array([person.case for person in people])
    counts = []
    for name, level_of in CATEGORIES.items():
        levels = _levels(people, level_of)
        for index, (level, members) in enumerate(levels.items()):
            p = "" if index else _p(association_p([level_of(person) for person in people], labels))
            counts.append((f"{name}: {level}", (members & labels).sum(), (members & ~labels).sum(), p))
    for kind, members in _levels(people, lambda person: person.kind if person.case else "").items():
        if cases := (members & labels).sum():
            counts.append((f"Diagnosis: {kind}", cases, "", ""))
    numbers = as_columns([{"age_years": person.age_years, **person.clinical} for person in people])
    tables = [
        Table("Who was analysed", ("", "People"), [*flow, ("Analysed", len(people))]),
        Table("Who they were", ("", "Cases", "Controls", "Chi-square p"), counts),
        differences_table("Age and clinical measures", differences(numbers, labels), {}),
    ]
    return Section("Participants", tables=tables)


def flow_of(intake: Intake) -> list[tuple[str, object]]:
    untestable = [*intake.unable, *intake.too_poor]
    tried = [*untestable, *(each.sitting.participant for each in intake.first)]

    def rate(case: bool) -> str:
        lost, count = (sum(person.case == case for person in group) for group in (untestable, tried))
        return f"{lost} of {count}: {interval(wilson(lost, count), '.1%')}"

    return [
        ("Wore the headset", sum(intake.left_out.values()) + len(tried)),
        *intake.left_out.items(),
        ("Could not do the tasks", len(intake.unable)),
        ("Every recording too poor to judge", len(intake.too_poor)),
        ("Untestable rate, cases", rate(True)),
        ("Untestable rate, controls", rate(False)),
    ]


def differences_table(caption: str, found: Sequence[Difference], labels: Mapping[str, str]) -> Table:
    def quartiles(values: tuple[float, float, float]) -> str:
        return f"{values[1]:.3g} ({values[0]:.3g} to {values[2]:.3g})"

    rows = [
        (
            labels.get(each.name, each.name.replace("_", " ")),
            quartiles(each.cases),
            quartiles(each.controls),
            f"{'d' if each.normal else 'r'} = {each.effect:.2f}",
            _p(each.p),
            _p(each.q),
        )
        for each in found
    ]
    header = ("Median (quartiles)", "Cases", "Controls", "Effect", "p", "FDR q")
    return Table(caption, header, rows, folded=len(rows) > 16)


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else number(value)
