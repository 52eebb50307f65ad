"""The attention battery's recipe, report and plots."""

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from kiosk.batteries.attention import BATTERY
from kiosk.engine.cohort import Enrolment, simulated
from kiosk.engine.study import conduct
from kiosk.reports.page import report_page
from scoring.attention.measure import NAMES
from scoring.jobs import quietly
from scoring.training.cohort import Participant, from_rows
from scoring.training.metrics import auc_estimate
from scoring.training.nested import Protocol, evaluate

QUICK = replace(BATTERY.recipe, trees=20, repeats=1, inner_folds=2)


def test_noise_of_the_papers_size_stays_at_chance_but_not_if_variables_are_chosen_first():
    people = [Participant(case=index < 94) for index in range(216)]
    inside, first = [], []
    for seed in range(5):
        cohort = from_rows(people, NAMES, np.random.default_rng(seed).normal(size=(216, 183)), np.arange(216))
        gaps = np.abs(cohort.rows[:94].mean(axis=0) - cohort.rows[94:].mean(axis=0))
        chosen = cohort.columns(np.argsort(gaps)[-9:].tolist())
        inside.append(auc_estimate(evaluate(cohort, QUICK, Protocol(seed))).value)
        first.append(
            auc_estimate(evaluate(chosen, replace(QUICK, select_below_p=None), Protocol(seed))).value
        )
    assert np.mean(inside) == pytest.approx(0.5, abs=0.05)
    assert np.mean(first) > 0.6


@pytest.fixture(scope="module")
def sittings():
    """Ten cases and ten controls, half of each of them girls."""
    made = []
    for index, (sitting,) in enumerate(simulated(BATTERY, 10, seed=1).people):
        participant = replace(sitting.participant, sex="female" if index < 10 else "male")
        made.append(replace(sitting, participant=participant, load=partial(copy, sitting.load())))
    return made


def test_the_report_has_the_papers_further_analyses(sittings):
    enrolment = Enrolment([(each,) for each in sittings])
    sections = BATTERY.analyses(conduct(replace(BATTERY, recipe=QUICK), enrolment, Protocol(), quietly))
    ages, eccentricities, sexes, rates = ([row[:3] for row in each.tables[0].rows] for each in sections[:4])
    assert sum(cases + controls for _, cases, controls in ages) == 20
    assert [row[0] for row in eccentricities] == ["7°", "15°", "20°"]
    assert sexes == [
        ["Learned from female, tested on male", 5, 5],
        ["Learned from male, tested on female", 5, 5],
    ]
    assert [row[0] for row in rates] == ["120 Hz, as recorded", "60 Hz", "30 Hz"]
    for heat_map, eccentricity_deg in zip(sections[4].plots, [7, 7, 15, 15, 20, 20], strict=True):
        away = heat_map.values.sum(axis=0)[:22]
        assert np.average(np.arange(-24, -2), weights=away) == pytest.approx(-eccentricity_deg, abs=3)
    assert report_page("Attention", "", sections).count("<svg") == 6


def test_plots_put_the_stimulus_upwards_whichever_side_it_was_on(sittings):
    toward, away, _ = (chart.series[0] for chart in BATTERY.plots(sittings[0].load()))
    assert np.nanmedian(toward.y[toward.x > 0.5]) > 5
    assert np.nanmedian(away.y[away.x > 0.8]) < -5
    assert BATTERY.plots(replace(sittings[0].load(), trials=())) == []
