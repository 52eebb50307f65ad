import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from kiosk.engine.feature_table import evaluate_table, read_features
from kiosk.reports.model.pages import table_report
from scoring.jobs import quietly
from scoring.recipe import FOREST, LOGISTIC
from scoring.training.metrics import auc, auc_estimate, rate_right
from scoring.training.nested import Protocol, evaluate
from store.types.messages import UserError

LINES = [
    "person,label,a,b",
    *(f"p{n},{n % 2},{n % 2 * 3 + n / 20},{row / 4}" for n in range(12) for row in (1, 3)),
]


@pytest.fixture
def saved(tmp_path):
    def save(lines, encoding="utf-8"):
        (tmp_path / "features.csv").write_bytes("\r\n".join(lines).encode(encoding))
        return tmp_path / "features.csv"

    return save


def test_real_children_are_told_apart_as_well_as_by_a_plain_forest(shared_data):
    cohort = read_features(shared_data / "labelled" / "adhd-pupil.csv").cohort
    plain = cross_val_predict(
        RandomForestClassifier(12, random_state=0),
        cohort.rows,
        cohort.labels[cohort.row_person],
        groups=cohort.row_person,
        cv=StratifiedGroupKFold(10, shuffle=True, random_state=0),
        method="predict_proba",
    )
    ours = auc_estimate(evaluate(cohort, replace(FOREST, repeats=1, trees=250), Protocol())).value
    published = 0.81  # of a full-size plain forest
    assert ours >= max(auc(cohort.scores(plain[:, 1]), cohort.labels, cohort.weights), published) - 0.03


def test_the_command_prints_one_object(kiosk, saved):
    figures = json.loads(kiosk("evaluate", saved(LINES), "--json", "--learner", "logistic").stdout)
    assert (figures["auc"], figures["sensitivity"], figures["specificity"], figures["cases"]) == (1, 1, 1, 6)


def test_a_table_as_a_spreadsheet_saves_it_is_the_same_cohort(saved):
    clean = read_features(saved(LINES)).cohort
    cells = [line.replace(",", ";").replace(".", ",").replace(";1;", ";TRUE;") for line in LINES[1:]]
    lines = ["Study of 2026;;;", ";;;", "Person;Label;A;B", *cells[:5], ";;;", *cells[5:], ";;;"]
    messy = read_features(saved(lines, "utf-8-sig")).cohort
    assert np.array_equal(clean.rows, messy.rows) and np.array_equal(clean.labels, messy.labels)
    assert np.array_equal(clean.row_person, messy.row_person)


def test_neither_sorting_nor_row_numbers_nor_how_a_name_was_typed_changes_the_cohort(saved):
    clean = read_features(saved([LINES[0], *(f"Jos\u00e9 {line}" for line in LINES[1:])])).cohort
    typed = ("JOSE\u0301  ", "\uff2aos\u00e9 ")
    rows = [[str(n), *f"{typed[n % 2]}{line}".split(",")[::-1]] for n, line in enumerate(LINES[:0:-1])]
    messy = read_features(saved(["Unnamed: 0,b,a,label,person", *map(",".join, rows)])).cohort
    assert clean.names == messy.names and np.array_equal(clean.labels, messy.labels)
    assert np.array_equal(clean.rows, messy.rows) and np.array_equal(clean.row_person, messy.row_person)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([line.replace(",1,", ",0,") for line in LINES], "only one class"),
        (LINES[:9], r"too few people \(2 cases, 2 controls\)"),
        (LINES[:1], "too few people"),
        ([*LINES, "p3,1,high,2"], "Line 26 .* 'high' under a, which is not a number"),
        ([*LINES, "P3,0,1,2"], "P3 has conflicting labels .* line 26"),
        ([*LINES, "p99,2,1,2"], "Line 26 .* '2' under label"),
        ([*LINES, ",1,1,2"], "Line 26 .* names no person"),
        (["person,a", "p1,2"], "no column named label"),
        (["person,label,site", "p1,1,x"], "0 feature columns"),
        (["person,label,a", "p1,1,"], "are empty"),
        (["person,label,a,chance", "p1,1,2,5"], "write 5% as 0.05"),
    ],
)
def test_a_table_that_cannot_be_evaluated_names_the_cause(saved, lines, cause):
    with pytest.raises(UserError, match=cause):
        read_features(saved(lines))


def test_unlabelled_people_are_unknown_and_descriptions_are_not_features(saved):
    table = read_features(
        saved([f"{LINES[0]},site,notes", *(f"{line},4,seen at 9" for line in [*LINES[1:], "p99,,1,1"])])
    )
    assert (len(table.cohort.people), table.unknown) == (12, 1)
    assert (table.cohort.names, table.set_aside) == (("a", "b"), ("site", "notes"))


def test_weighting_recovers_the_sensitivity_of_a_programme_that_examines_few_passes(saved):
    """The test refers 70% of cases. Every referral is examined, and 5% of passes."""
    rng = np.random.default_rng(0)
    cases = rng.random(40_000) < 0.15
    referred = rng.random(40_000) < np.where(cases, 0.7, 0.05)
    chance = np.where(referred, 1, 0.05)
    examined = np.flatnonzero(rng.random(40_000) < chance)
    lines = ["person,label,sign,chance", *(f"{n},{cases[n]:d},{referred[n]:d},{chance[n]}" for n in examined)]

    recipe = replace(LOGISTIC, repeats=1, folds=3, inner_folds=2)
    held_out = evaluate(read_features(saved(lines)).cohort, recipe, Protocol())
    sensitivity = rate_right(held_out, True)
    assert sensitivity.low < 0.7 < sensitivity.high and sensitivity.value == pytest.approx(0.7, abs=0.04)
    assert rate_right(held_out, False).value == pytest.approx(0.95, abs=0.01)
    unweighted = replace(held_out, weights=np.ones_like(held_out.weights))
    assert rate_right(unweighted, True).value == pytest.approx(0.98, abs=0.01)


def test_the_smallest_table_gets_a_whole_report_in_which_text_stays_text(saved):
    lines = [f"{LINES[0]},site", *(f"{line},<script>$x^$" for line in LINES[1:21])]
    table = read_features(saved(lines))
    evaluation = evaluate_table(table.cohort, replace(LOGISTIC, repeats=1), Protocol())
    page = table_report(table, evaluation, quietly)
    assert "<script" not in page and "&lt;script&gt;$x^$" in page
    assert page.count("<svg") == 6 and "Linear SVM" in page
