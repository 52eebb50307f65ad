"""The visual-field paper's spider plots: patients against controls, and controls at different sites."""

import math
from collections import Counter
from itertools import product

import numpy as np

from kiosk.engine.study import Study
from kiosk.plots import Spider
from kiosk.reports.page import Section
from scoring.model.manifest import NORMAL_Z
from scoring.signals import median
from scoring.training.cohort import Cohort
from scoring.training.groups import MIN_REFERENCE_PEOPLE, references
from scoring.visual_field.eyes import MODES
from scoring.visual_field.labels import AXIS_LABELS, LABELS, MODE_LABELS, PROPERTY_LABELS
from scoring.visual_field.measure import feature_name
from scoring.visual_field.properties import AXES
from store.types.arrays import Mask

DRAWN_Z = 8.0  # so that one extreme spoke does not flatten the others
METHOD = (
    "Each spoke is a group's median, as a modified Z-score: its distance from the reference's median in "
    f"scaled median absolute deviations. Within ±{NORMAL_Z:g} is normal; the plots stop at ±{DRAWN_Z:g}."
)

ZScores = dict[str, dict[str, float]]  # by group, then by feature


def analyses(study: Study) -> list[Section]:
    cohort = study.evaluation.cohort
    return [patients_against_controls(cohort), sites_against_each_other(cohort)]


def patients_against_controls(cohort: Cohort) -> Section:
    title, controls = "Profiles of the patient groups", ~cohort.labels
    if controls.sum() < MIN_REFERENCE_PEOPLE:
        return Section(title, [f"These need {MIN_REFERENCE_PEOPLE} controls."])
    kinds = np.array([person.kind or "other patients" for person in cohort.people])
    groups = {str(kind): cohort.labels & (kinds == kind) for kind in np.unique(kinds[cohort.labels])}
    about = "The controls are the reference. A patient counts with the affected eyes alone."
    return Section(title, [about, METHOD], plots=_spiders(_z_scores(cohort, controls, groups), "controls"))


def sites_against_each_other(cohort: Cohort) -> Section:
    title, controls = "Controls at different sites", ~cohort.labels
    sites = np.array([person.site for person in cohort.people])
    counts = Counter(sites[controls & (sites != "")].tolist()).most_common()
    large = [site for site, count in counts if count >= MIN_REFERENCE_PEOPLE]
    if len(large) < 2:
        return Section(
            title, [f"This comparison needs {MIN_REFERENCE_PEOPLE} controls at each of two sites."]
        )
    reference, *others = large
    scores = _z_scores(
        cohort, controls & (sites == reference), {site: controls & (sites == site) for site in others}
    )
    warnings = [
        f"The controls at {site} differ from those at {reference} in: {'; '.join(unusual)}."
        for site, own in scores.items()
        if (unusual := [str(LABELS[name]) for name, z in own.items() if abs(z) > NORMAL_Z])
    ]
    about = f"The reference is {reference}, which has the most controls."
    return Section(title, [about, METHOD], plots=_spiders(scores, reference), warnings=warnings)


def _z_scores(cohort: Cohort, reference: Mask, groups: dict[str, Mask]) -> ZScores:
    columns = dict(zip(cohort.names, cohort.medians.astype(float).T, strict=True))
    ranges = references(columns, reference, cohort.weights)
    return {
        group: {name: normal.z_score(median(columns[name][members])) for name, normal in ranges.items()}
        for group, members in groups.items()
    }


def _spiders(scores: ZScores, reference: str) -> list[Spider]:
    spokes = [str(label) for label in PROPERTY_LABELS.values()]
    spiders = []
    for mode, axis in product(MODES, AXES):
        names = [feature_name(mode, axis, name) for name in PROPERTY_LABELS]
        rings = {reference: np.zeros(len(names))} | {
            group: np.clip([own.get(name, math.nan) for name in names], -DRAWN_Z, DRAWN_Z)
            for group, own in scores.items()
        }
        title = f"Modified Z-scores: {MODE_LABELS[mode]}, {AXIS_LABELS[axis]}"
        spiders.append(Spider(title, spokes, rings))
    return spiders
