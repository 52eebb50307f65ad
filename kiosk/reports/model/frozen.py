"""The parts of a report that describe a frozen model and how it was made."""

from collections.abc import Iterator, Mapping
from importlib.metadata import version

import numpy as np

from kiosk.engine.battery import Battery
from kiosk.engine.study import Intake
from kiosk.reports.figures import interval
from kiosk.reports.page import Section, Table
from scoring.model.calibration import class_shares
from scoring.model.manifest import MAD_TO_SD, NORMAL_Z
from scoring.model.model import Model
from scoring.model.trees import Trees
from scoring.recipe import Learner
from scoring.statistics import per_class
from scoring.training.evaluation import Evaluation

NOT_RECORDED = (
    "The kiosk cannot know the following, which STARD and TRIPOD+AI also ask for. Add them before "
    "publishing: how people were recruited; the diagnostic criteria, who applied them, and whether they "
    "knew the screening result; treatment between test and diagnosis; why the study has this size; adverse "
    "events; ethical approval, registration and protocol; patient involvement; funding and conflicts of "
    "interest; data sharing."
)


def description(battery: Battery, model: Model, labels: Mapping[str, str]) -> Section:
    manifest, scope = model.manifest, model.manifest.scope
    facts = [
        ("Identifier", model.id),
        ("Evidence", manifest.evidence),
        ("Learner", f"{manifest.learner}, {len(model.trees.roots)} trees, {len(manifest.features)} features"),
        ("Learned from", f"{manifest.sessions} sessions; sites: {manifest.sites}"),
        ("Versions", f"protocol {scope.protocol_version}, features {scope.feature_version}"),
        ("Ages", f"{scope.ages_years[0]} to {scope.ages_years[1]}"),
        ("Camera rate", f"{scope.rate_hz[0]:g} to {scope.rate_hz[1]:g} Hz"),
        ("Tracker noise", "{:.3f} to {:.3f}°".format(*scope.precision_deg)),
        ("Calibration error", "{:.2f} to {:.2f}°".format(*scope.calibration_error_deg)),
        ("Eyes tracked", "{:.0%} to {:.0%} of the time".format(*scope.valid_share)),
        ("Conditions", battery.preparation),
        (
            "Not for",
            " ".join(f"{each.text} {'Yes' if each.unsuitable_if else 'No'}." for each in battery.questions),
        ),
        ("Refers from", f"a probability of {model.threshold:.3f}, were half of all people cases"),
        ("Stops early", _stopping(model)),
    ]
    ranges = [
        (
            labels.get(name, name),
            f"{each.median:.3g}",
            " to ".join(f"{each.median + z * MAD_TO_SD * each.mad:.3g}" for z in (-NORMAL_Z, NORMAL_Z)),
        )
        for name, each in manifest.references.items()
    ]
    tables = [Table("Manifest", (), facts)]
    if manifest.learner is Learner.TREE:
        tables.append(_screening_tree(model, labels))
    header = ("Measure", "Median", f"Modified Z-score within ±{NORMAL_Z:g}")
    tables.append(Table("Reference ranges, from the confirmed healthy", header, ranges, folded=True))
    return Section("The model", tables=tables)


def _stopping(model: Model) -> str:
    rule, in_full = model.rule, model.manifest.in_full
    if rule is None or in_full is None:
        return "Never: no stopping rule was shown to be safe on these people."
    return (
        f"After a round at which the forecast of a referral is below {rule.boundary.pass_below:.1%} or above "
        f"{rule.boundary.refer_above:.1%}. Sensitivity, specificity and predictive values allow for this. "
        f"The full protocol's sensitivity is {interval(in_full.sensitivity, '.1%')} and its specificity "
        f"{interval(in_full.specificity, '.1%')}; AUC and calibration are the full protocol's throughout."
    )


def _screening_tree(model: Model, labels: Mapping[str, str]) -> Table:
    chances = model.curve(model.trees.values[:, 0])
    rows = [
        (rule, f"{chances[leaf]:.0%}", "refer" if chances[leaf] >= model.threshold else "pass")
        for rule, leaf in _rules(model, model.trees, labels)
    ]
    return Table("The tree, asked of each eye", ("If", "Probability", "Then"), rows)


def hint(model: Model, labels: Mapping[str, str]) -> Section:
    classes, confusion = model.manifest.hint_classes, model.manifest.hint_confusion
    if model.hint is None:
        return Section("Kind of disease", ["Some kind of diagnosis has too few people, so there is no hint."])
    shares = class_shares(model.hint.values, model.hint_curves)
    figures = [
        (
            name,
            *(interval(share, ".2f") for share in (each.sensitivity, each.specificity, each.ppv, each.npv)),
        )
        for name, each in zip(classes, per_class(confusion), strict=True)
    ]
    rules = [
        (rule, *(f"{share:.0%}" for share in shares[leaf]))
        for rule, leaf in _rules(model, model.hint, labels)
    ]
    tables = [
        Table(
            "Held-out people, unweighted",
            ("Diagnosis", *(f"Hinted {name}" for name in classes)),
            [(name, *row) for name, row in zip(classes, confusion, strict=True)],
        ),
        Table("Each class against the rest", ("", "Sensitivity", "Specificity", "PPV", "NPV"), figures),
        Table("The tree, were the classes equally common", ("If", *classes), rules),
    ]
    note = (
        "A second tree hints at the kind of disease, and was right for "
        f"{np.trace(confusion) / np.sum(confusion):.1%} of held-out people. It never changes a verdict or "
        "its urgency."
    )
    return Section("Kind of disease", [note], tables)


def _rules(
    model: Model, tree: Trees, labels: Mapping[str, str], at: int = 0, so_far: tuple[str, ...] = ()
) -> Iterator[tuple[str, int]]:
    """Each leaf, with the conditions that lead to it."""
    node = tree.nodes[at]
    if not node["left"]:
        yield ", and ".join(so_far) or "anybody", at
        return
    name = model.manifest.features[node["feature"]]
    for side, words in (("left", "is at most"), ("right", "is above")):
        missing = " (or missing)" if node["missing_left"] == (side == "left") else ""
        condition = f"{labels.get(name, name)} {words} {node['limit']:.3g}{missing}"
        yield from _rules(model, tree, labels, at + int(node[side]), (*so_far, condition))


def source_facts(intake: Intake) -> list[tuple[str, object]]:
    days = [each.sitting.day for each in intake.first if each.sitting.day]
    waits = [
        each.sitting.days_to_diagnosis for each in intake.first if each.sitting.days_to_diagnosis is not None
    ]
    standard = "The simulator's own truth" if intake.simulated else "The diagnosis entered at the hospital"
    facts: list[tuple[str, object]] = [
        ("Intended use", "Screening by trained operators, to choose whom to refer. It does not diagnose."),
        ("Index test", "Recorded gaze, measured and scored by the program, which never sees the diagnosis."),
        ("Reference standard", standard),
    ]
    if days:
        facts.append(("Tested", f"{min(days)} to {max(days)}"))
        facts.append(
            ("Days from test to diagnosis", f"median {np.median(waits):g}, from {min(waits)} to {max(waits)}")
        )
    return facts


def method_facts(evaluation: Evaluation) -> list[tuple[str, object]]:
    cohort, recipe, protocol = evaluation.cohort, evaluation.recipe, evaluation.protocol
    folds = f"{recipe.folds} stratified folds of people, {recipe.repeats} times"
    floor = (
        f", with a sensitivity of at least {protocol.min_sensitivity:.0%}" if protocol.min_sensitivity else ""
    )
    selection = f"Mann-Whitney p below {recipe.select_below_p}" if recipe.select_below_p else "None"
    settings = "; ".join(", ".join(f"{key} {value}" for key, value in each.items()) for each in recipe.grid)
    return [
        ("Validation", f"Nested; {'one person left out at a time' if protocol.leave_one_out else folds}"),
        (
            "Inside the training folds",
            "Imputation, scaling, selection, tuning, calibration and the threshold",
        ),
        ("Predictors", f"{len(cohort.names)} features in {len(cohort.rows)} rows"),
        ("Missing values", f"{np.isnan(cohort.rows).mean():.1%} of cells, replaced by training medians"),
        ("Selection", selection),
        ("Learner", f"{recipe.learner}, with the classes weighted equally"),
        ("Settings tried", settings),
        ("A person's score", "The median over rows, from the worse eye; all visits stay in one fold"),
        ("Calibration", "Isotonic, on people, kept away from 0 and 1"),
        ("Threshold", f"Youden's, on smoothed scores{floor}"),
        ("Intervals", "Bootstrap of people for AUC and average precision; Wilson's for proportions"),
        ("Seed", protocol.seed),
    ]


def methods(facts: list[tuple[str, object]]) -> Section:
    software = (
        "Software",
        ", ".join(f"{name} {version(name)}" for name in ("fieldgaze", "scikit-learn", "numpy")),
    )
    limits = (
        "Cross-validation shows how the model does on people like these. Other sites, ages and headsets "
        "need an external validation. The intervals reflect the number of people, and no bias in who came "
        "to be examined."
    )
    return Section(
        "Methods and limits", [limits, NOT_RECORDED], [Table("What was done", (), [*facts, software])]
    )
