"""Tables of held-out results."""

from collections.abc import Mapping

from kiosk.reports.figures import NOT_KNOWN, interval, number
from kiosk.reports.page import Table
from scoring.model.manifest import Performance
from scoring.statistics import predictive_values
from scoring.training.metrics import HeldOut, auc_estimate, rate_right

PREVALENCES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)


def comparison_table(caption: str, results: Mapping[str, HeldOut]) -> Table:
    header = ("", "Cases", "Controls", "AUC", "Sensitivity", "Specificity")
    return Table(caption, header, [[label, *_figures(each)] for label, each in results.items()])


def _figures(held_out: HeldOut) -> list[object]:
    cases, controls = int(held_out.labels.sum()), int((~held_out.labels).sum())
    return [
        cases,
        controls,
        interval(auc_estimate(held_out), ".2f") if cases and controls else NOT_KNOWN,
        interval(rate_right(held_out, True), ".2f") if cases else NOT_KNOWN,
        interval(rate_right(held_out, False), ".2f") if controls else NOT_KNOWN,
    ]


def performance_table(performance: Performance) -> Table:
    rows = [
        ("AUC", interval(performance.auc)),
        ("Average precision", interval(performance.average_precision)),
        ("Sensitivity", interval(performance.sensitivity)),
        ("Specificity", interval(performance.specificity)),
        ("Accuracy", number(performance.accuracy)),
        ("Precision", number(performance.precision)),
        ("F1", number(performance.f1)),
        ("Brier score", number(performance.brier)),
        ("Calibration error", number(performance.calibration_error)),
    ]
    return Table("Figures, with 95% intervals", ("Figure", "Value"), rows)


def confusion_table(held_out: HeldOut) -> Table:
    referred = held_out.referred.mean(axis=0)
    rows = [
        (name, f"{referred[group].sum():.1f}", f"{(1 - referred[group]).sum():.1f}")
        for name, group in (("Cases", held_out.labels), ("Controls", ~held_out.labels))
    ]
    return Table("People, unweighted and averaged over the repeats", ("", "Referred", "Passed"), rows)


def predictive_table(performance: Performance, local: float | None) -> Table:
    rows = []
    for prevalence in sorted({*PREVALENCES, local or PREVALENCES[0]}):
        values = predictive_values(performance.sensitivity, performance.specificity, prevalence)
        label = f"{prevalence:.1%}" + (" (this programme)" if prevalence == local else "")
        rows.append((label, interval(values.ppv, ".1%"), interval(values.npv, ".2%")))
    header = ("Prevalence", "Referrals that are cases (PPV)", "Passes that are healthy (NPV)")
    return Table("Predictive values", header, rows)
