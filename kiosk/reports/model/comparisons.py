"""The parts of a report that set the model against others, and look inside it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from kiosk.plots import Bars, Chart, Plot, Series
from kiosk.reports.figures import interval
from kiosk.reports.model.results import differences_table
from kiosk.reports.model.tables import comparison_table
from kiosk.reports.page import Section, Table
from scoring import recipe
from scoring.jobs import Tick
from scoring.training.evaluation import Evaluation, task_of
from scoring.training.groups import differences
from scoring.training.insight import learning_curve, permutation_importance
from scoring.training.rivals import Confounders, as_columns, gaze_added_to
from store.types.arrays import Floats

TOP_FEATURES = 12
MAX_TASKS = 6


def without_gaze(evaluation: Evaluation, rivals: Confounders) -> Section:
    people = evaluation.cohort.people
    paragraphs = [
        "A model can learn where or how a person was tested in place of their disease. The best that those "
        f"facts reach alone is an AUC of {rivals.verdict.auc:.2f}, and the model leads that by "
        f"{interval(rivals.verdict.lead, '.2f')}. A fact that is the same for everybody is not listed."
    ]
    rows = [(name.capitalize(), interval(auc, ".2f")) for name, auc in rivals.alone.items()]
    tables = [Table("Confounders alone", ("", "AUC"), rows)]
    screening = as_columns([{"age_years": person.age_years, **person.screening} for person in people])
    has_acuity = any(np.isfinite(value) for person in people for value in person.screening.values())
    for name, known in (
        ("Age and screening acuity" if has_acuity else "Age", screening),
        ("Clinical measures", as_columns([person.clinical for person in people])),
    ):
        if addition := gaze_added_to(evaluation, known):
            caption = f"What gaze adds to {name.lower()}: {interval(addition.gain, '.2f')} in AUC"
            results = {f"{name} alone": addition.without_gaze, "With gaze": addition.with_gaze}
            tables.append(comparison_table(caption, results))
        else:
            paragraphs.append(f"{name}: none recorded, so there is no comparison with it.")
    return Section("Without gaze", paragraphs, tables)


def other_models(evaluation: Evaluation, tick: Tick) -> Section:
    cohort, own = evaluation.cohort, evaluation.recipe
    learners = {f"{_title(own)} (this model)": (cohort, own)} | {
        _title(each): (cohort, replace(each, select_below_p=own.select_below_p))
        for each in (recipe.FOREST, recipe.BOOSTED, recipe.LOGISTIC, recipe.SVM)
        if each.learner is not own.learner
    }
    tasks = list(dict.fromkeys(map(task_of, cohort.names)))
    sizes = sorted({1, len(tasks) - 1}) if 1 < len(tasks) <= MAX_TASKS else []
    ablations = {
        " + ".join(task or "other" for task in kept): (
            cohort.columns([index for index, name in enumerate(cohort.names) if task_of(name) in kept]),
            own,
        )
        for size in sizes
        for kept in combinations(tasks, size)
    }
    tables = [
        comparison_table("Learners", evaluation.compare(learners, tick)),
        comparison_table("Some of the tasks only", evaluation.compare(ablations, tick)),
    ]
    note = (
        "Each row is a nested evaluation on one set of five folds, with smaller forests, so the model's own "
        "row differs a little from the figures above. None of this was used to choose the model."
    )
    curve = Chart(
        "Learning curve",
        "People learned from",
        "Held-out AUC",
        [Series("", *learning_curve(evaluation, tick))],
        y_range=(0.4, 1.01),
    )
    return Section("Other models", [note], tables, [curve])


def importance(
    evaluation: Evaluation, labels: Mapping[str, str], gains: Floats | None, tick: Tick
) -> Section:
    names = [labels.get(name, name) for name in evaluation.cohort.names]

    def top(title: str, unit: str, values: Floats) -> Plot:
        order = [index for index in np.argsort(-values)[:TOP_FEATURES] if values[index]]
        return Bars(title, unit, [names[index] for index in order], values[order])

    plots = [top("Permutation importance", "Rise in squared error", permutation_importance(evaluation, tick))]
    if gains is not None:
        plots.append(top("Gain importance", "Share of the gain", gains))
    note = "Measures that say the same thing share their importance, so a low one need not be useless."
    return Section("What it leans on", [note], plots=plots)


def group_statistics(evaluation: Evaluation, labels: Mapping[str, str]) -> Section:
    found = differences(evaluation.measures, evaluation.cohort.labels)
    tables = [
        differences_table(
            task.capitalize() or "All", [each for each in found if task_of(each.name) == task], labels
        )
        for task in dict.fromkeys(task_of(each.name) for each in found)
    ]
    note = (
        "One value a person, unweighted. Welch's t-test and Cohen's d where both groups pass the "
        "Shapiro-Wilk test; otherwise the Mann-Whitney test and the rank-biserial r. A positive effect "
        "means higher in cases. The false discovery rate is controlled within each task."
    )
    return Section("Cases against controls", [note], tables)


def _title(each: recipe.Recipe) -> str:
    return each.learner[0].upper() + each.learner[1:]
