"""The attention paper's further analyses, for the model report."""

from functools import partial
from itertools import permutations

import numpy as np
from scipy.stats import kruskal

from kiosk.engine.study import Study
from kiosk.plots import Map
from kiosk.reports.figures import number
from kiosk.reports.model.results import differences_table
from kiosk.reports.model.tables import comparison_table
from kiosk.reports.page import Section, Table
from scoring.attention.biomarkers import names
from scoring.attention.labels import LABELS
from scoring.attention.measure import ECCENTRICITIES_DEG, TASKS, measure, variable
from scoring.attention.slower import at_rate
from scoring.attention.timing import MIN_RATE_HZ
from scoring.attention.traces import MAP_HALF_SPAN_DEG, fixation_counts
from scoring.attention.viewing import ANTISACCADE, eccentricity_deg
from scoring.measurements import Measurements
from scoring.signals import mean, median
from scoring.training.cohort import Participant
from scoring.training.evaluation import Evaluation
from scoring.training.groups import differences
from store.types.arrays import Floats, Mask
from store.types.recording import Recording

AGE_GROUPS = ((5, 6), (7, 8), (9, 10))
LOWER_RATES_HZ = (60, 30)
BRIGHTEST_SHARE = 0.2  # of the busiest cell, which would otherwise leave stray fixations too dim to see


def analyses(study: Study) -> list[Section]:
    return [
        _by_age(study.evaluation),
        _by_eccentricity(study),
        _across_sexes(study.evaluation),
        _at_lower_rates(study),
        _heat_maps(study),
    ]


def _classes(evaluation: Evaluation) -> dict[str, Mask]:
    return {"Controls": ~evaluation.cohort.labels, "Cases": evaluation.cohort.labels}


def _by_age(evaluation: Evaluation) -> Section:
    ages = np.floor([person.age_years for person in evaluation.cohort.people])
    groups = {f"{low} to {high} years": (ages >= low) & (ages <= high) for low, high in AGE_GROUPS}
    rows = []
    for name, column in evaluation.measures.items():
        for label, members in _classes(evaluation).items():
            by_age = [column[members & group & np.isfinite(column)] for group in groups.values()]
            rows.append([str(LABELS[name]), label, *(number(mean(each)) for each in by_age), _p(by_age)])
    held_out = {label: evaluation.held_out.only(group) for label, group in groups.items() if group.any()}
    return Section(
        "By age group",
        tables=[
            comparison_table("Held-out results", held_out),
            Table("Means, and the Kruskal-Wallis test across ages", ("Measure", "", *groups, "p"), rows),
        ],
    )


def _p(groups: list[Floats]) -> str:
    filled = [group for group in groups if len(group)]
    testable = len(filled) > 1 and np.ptp(np.concatenate(filled)) > 0
    return number(float(kruskal(*filled).pvalue) if testable else None)


def _by_eccentricity(study: Study) -> Section:
    cohort = study.evaluation.cohort
    columns = {
        f"{each}°": [cohort.names.index(variable(task, each, name)) for task in TASKS for name in names(task)]
        for each in ECCENTRICITIES_DEG
    }
    results = study.compare({label: cohort.columns(keep) for label, keep in columns.items()})
    variables = dict(zip(cohort.names, cohort.medians.T.astype(np.float64), strict=True))
    every = differences_table(
        "Every variable, cases against controls", differences(variables, cohort.labels), {}
    )
    return Section(
        "By eccentricity",
        ["Each variable's name ends with how far, in degrees, the stimulus was from the cross."],
        [comparison_table("A model of one eccentricity's variables", results), every],
    )


def _across_sexes(evaluation: Evaluation) -> Section:
    sexes = np.array([person.sex for person in evaluation.cohort.people])
    results = {
        f"Learned from {source}, tested on {target}": held_out
        for source, target in permutations(sorted(set(sexes.tolist()) - {""}), 2)
        if (held_out := evaluation.transfer(sexes == source, sexes == target))
    }
    title = "From one sex to the other"
    if not results:
        return Section(title, ["Not done: there are too few cases and controls known to be of each sex."])
    return Section(title, tables=[comparison_table("Results on the other sex", results)])


def _slower(rate_hz: float, recording: Recording, participant: Participant) -> Measurements:
    return measure(at_rate(recording, rate_hz))


def _at_lower_rates(study: Study) -> Section:
    title, recorded_hz = "At lower sampling rates", median(study.evaluation.quality["rate_hz"])
    ways = {
        f"{recorded_hz / step:.0f} Hz": partial(_slower, rate_hz)
        for rate_hz in LOWER_RATES_HZ
        if (step := round(recorded_hz / rate_hz)) > 1
    }
    if not ways:
        return Section(title, [f"Not done: at {recorded_hz:.0f} Hz the cameras have no frames to spare."])
    cohorts = {f"{recorded_hz:.0f} Hz, as recorded": study.evaluation.cohort, **study.remeasured(ways)}
    return Section(
        title,
        [
            "Frames were dropped from every recording, and a model was learned and tested again. Below "
            f"{MIN_RATE_HZ:.0f} Hz the duration and speed of saccades are missing."
        ],
        [comparison_table("Camera rate", study.compare(cohorts))],
    )


def _antisaccade_fixations(recording: Recording, participant: Participant) -> Floats:
    """(eccentricities, rows, columns)"""
    trials = recording.scored(ANTISACCADE)
    return np.array(
        [
            fixation_counts([trial for trial in trials if eccentricity_deg(trial) == each])
            for each in ECCENTRICITIES_DEG
        ]
    )


def _heat_maps(study: Study) -> Section:
    counts = np.array(study.each(_antisaccade_fixations))
    means = {label: counts[members].mean(axis=0) for label, members in _classes(study.evaluation).items()}
    across, up = MAP_HALF_SPAN_DEG
    most = BRIGHTEST_SHARE * float(np.max(list(means.values())))
    return Section(
        "Where the eyes landed in the antisaccade task",
        [
            "Axes are degrees from the cross. Trials are mirrored so that the stimulus is on the right and "
            "the place to look at on the left. The busiest places are beyond the top of the scale."
        ],
        plots=[
            Map(
                f"{label}, stimulus at {each}°",
                "Fixations a child",
                maps[index],
                (-across, across),
                (-up, up),
                (0, most),
            )
            for index, each in enumerate(ECCENTRICITIES_DEG)
            for label, maps in means.items()
        ],
    )
