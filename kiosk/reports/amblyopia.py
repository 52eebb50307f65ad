"""The amblyopia paper's checks of robustness, for the model report."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from kiosk.engine.study import Measure, Study
from kiosk.reports.figures import number
from kiosk.reports.model.tables import comparison_table
from kiosk.reports.page import Section, Table
from scoring.amblyopia.measure import TASKS, measure, score_trials
from scoring.amblyopia.options import Options
from scoring.cleaning import Smoothing
from scoring.measurements import Measurements
from scoring.training.cohort import Participant
from scoring.training.groups import differences
from store.types.arrays import Floats
from store.types.recording import Eye, Recording

DISPERSIONS_DEG = (0.75, 1.0, 1.25)
MIN_FIXATIONS_S = (0.08, 0.1, 0.12)


def analyses(study: Study) -> list[Section]:
    grid: dict[str, Measure] = {
        f"{dispersion_deg:.2f}°, {duration_s * 1000:.0f} ms, {smoothing}": partial(
            _with, Options(dispersion_deg=dispersion_deg, min_fixation_s=duration_s, smoothing=smoothing)
        )
        for smoothing, dispersion_deg, duration_s in product(Smoothing, DISPERSIONS_DEG, MIN_FIXATIONS_S)
    }
    streams: dict[str, Measure] = {
        "Cyclopean (as screened)": partial(_with, Options()),
        "Affected eye": partial(_one_eye, True),
        "Fellow eye": partial(_one_eye, False),
    }
    results = study.compare(study.remeasured(grid | streams))

    def table(caption: str, labels: dict[str, Measure]) -> Table:
        return comparison_table(caption, {label: each for label, each in results.items() if label in labels})

    return [
        Section(
            "Robustness",
            [
                "Every recording was measured again in other ways, and the evaluation repeated. One eye's "
                "stream needs the diagnosis, so screening cannot use it. Cases without one affected eye are "
                "left out of those rows, and each control's eye is chosen by lot."
            ],
            [table("Gaze stream", streams), table("Fixation thresholds and filter", grid)],
        ),
        Section("Early against late trials", tables=[_order_effects(study)]),
    ]


def _with(options: Options, recording: Recording, participant: Participant) -> Measurements:
    return measure(recording, options)


def _one_eye(affected: bool, recording: Recording, participant: Participant) -> Measurements:
    eye = participant.eye if participant.case else Eye.BOTH.sides[_lot(recording)]
    if eye not in Eye.BOTH.sides:
        return measure(replace(recording, trials=()))
    return measure(recording, Options(stream=Eye.LEFT if (eye is Eye.LEFT) == affected else Eye.RIGHT))


def _lot(recording: Recording) -> int:
    return int(np.random.default_rng(recording.seed).integers(2))


def _losses(recording: Recording, participant: Participant) -> Floats:
    """(tasks, halves, 2): the share of invalid samples, and of excluded trials."""
    losses = np.full((len(TASKS), 2, 2), np.nan)
    for index, task in enumerate(TASKS):
        trials = [(1 - each.quality.valid_share, not each.features) for each in score_trials(recording, task)]
        if len(trials) > 1:
            losses[index] = [half.mean(axis=0) for half in np.array_split(np.array(trials), 2)]
    return losses


def _order_effects(study: Study) -> Table:
    losses, labels = np.array(study.each(_losses)), study.evaluation.cohort.labels
    rows = []
    for (index, task), (kind, loss) in product(
        enumerate(TASKS), enumerate(("invalid samples", "excluded trials"))
    ):
        early, late = losses[:, index, :, kind].T
        p = next((each.p for each in differences({task: late - early}, labels)), None)
        means = [
            np.ma.masked_invalid(half[group]).mean() for group in (~labels, labels) for half in (early, late)
        ]
        rows.append(
            [
                f"{task}: {loss}",
                *(number(float(np.ma.filled(each, np.nan)), ".1%") for each in means),
                number(p),
            ]
        )
    header = (
        "",
        "Controls, early",
        "Controls, late",
        "Cases, early",
        "Cases, late",
        "p, groups change alike",
    )
    return Table("First half of each task against the second", header, rows)
