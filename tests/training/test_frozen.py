import json
import subprocess
import sys
import tracemalloc
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from joblib import parallel_config

from kiosk.engine import models, registry, shipping
from kiosk.engine.battery import Kind
from kiosk.engine.grading import grade
from kiosk.engine.simulation import simulate
from kiosk.engine.training import train
from kiosk.reports.model.pages import model_report
from kiosk.reports.tree_path import path_in_words
from scoring.model import file
from scoring.model.entitlement import harms
from scoring.recipe import BOOSTED, TREE
from scoring.training.final import freeze, learn
from scoring.training.nested import Protocol
from store.types.messages import UserError
from store.types.result import Verdict
from tests.training.cohorts import (
    QUICK,
    SMALL_FOREST,
    clinical,
    drifting,
    enrolled,
    measure_drift,
    people_and_rows,
)

RECIPES = [SMALL_FOREST, replace(TREE, inner_folds=3), replace(BOOSTED, select_below_p=0.2, trees=30)]
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3),
)


def parts():
    _, header, deflated = file.to_bytes(clinical()).split(b"\n", 2)
    return json.loads(header), zlib.decompress(deflated)


def resealed(header, arrays):
    return file.sealed(json.dumps(header).encode() + b"\n" + zlib.compress(arrays, 1))


def refused_or_usable(data):
    try:
        model = file.from_bytes(data)
    except UserError as refusal:
        assert "damaged" in str(refusal)
        return
    recording = drifting(0)
    measurements = replace(measure_drift(recording), rows=np.ones((4, len(model.manifest.features))))
    model.misfit(recording, measurements, 7)
    model.bar_to_real_people()
    assert 0 < model.grading(model.score(measurements), 0.014).probability < 1


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.learner)
def test_frozen_predictions_are_scikit_learns(recipe):
    cohort, rng = people_and_rows(effect=1), np.random.default_rng(1)
    cohort.rows[rng.random(cohort.rows.shape) < 0.1] = np.nan
    learned = learn(cohort, recipe, Protocol())
    trees = freeze(learned.members)
    manifest = replace(clinical().manifest, learner=recipe.learner, features=cohort.names)
    loaded = file.from_bytes(file.to_bytes(replace(clinical(), manifest=manifest, trees=trees))).trees

    # Values on a limit and one step above it are where rounding would show.
    limits = trees.nodes["limit"][:500]
    edges = np.repeat(np.r_[limits, np.nextafter(limits, np.float32(np.inf))][:, None], 6, axis=1)
    rows = np.vstack([cohort.rows, edges, np.full((1, 6), np.nan)]).astype(np.float32)
    assert np.abs(loaded.predict(rows.astype(float))[:, 0] - learned.predict(rows)).max() < 1e-9
    assert np.ptp(learned.predict(rows)) > 0.3


def test_the_same_seed_gives_the_same_bytes_on_any_number_of_cores():
    people = enrolled(80, offset_deg=(0, 3))
    with parallel_config(backend="threading", n_jobs=2):
        assert file.to_bytes(train(QUICK, people).model) == file.to_bytes(clinical())
    other = learn(people_and_rows(), SMALL_FOREST, Protocol(seed=1))
    assert other.decision != learn(people_and_rows(), SMALL_FOREST, Protocol(seed=2)).decision


@given(st.data())
def test_any_changed_or_missing_byte_is_refused(data):
    whole = file.to_bytes(clinical())
    at = data.draw(st.integers(0, len(whole) - 1))
    for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], whole + b"\0"):
        with pytest.raises(UserError, match=r"damaged|not a model"):
            file.from_bytes(damaged)


@settings(max_examples=200)
@given(st.data())
def test_a_wrong_header_with_a_right_checksum_cannot_crash_the_kiosk(data):
    header, arrays = parts()
    holder = header
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key]):
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    refused_or_usable(resealed(header, arrays))


def test_wrong_arrays_with_a_right_checksum_cannot_crash_or_hang_the_kiosk():
    (header, arrays), rng = parts(), np.random.default_rng(0)
    for _ in range(300):
        changed = np.frombuffer(arrays, np.uint8).copy()
        changed[rng.integers(len(changed), size=2)] = rng.choice([0, 1, 127, 255], 2)
        refused_or_usable(resealed(header, changed.tobytes()))


def test_a_file_that_inflates_without_end_is_refused_in_little_memory():
    header, arrays = parts()
    bomb = resealed(header, arrays + bytes(50_000_000))
    tracemalloc.start()
    with pytest.raises(UserError, match="damaged"):
        file.from_bytes(bomb)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 5_000_000


def test_grading_imports_no_training_library():
    code = "import sys, kiosk.engine.models; print({'sklearn', 'scipy', 'joblib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_tree_explains_itself_in_words_and_keeps_its_hint():
    recipe = replace(
        TREE, grid=TREE.grid[1:2], repeats=1, folds=3, inner_folds=3, hint_classes=("control", "a", "b")
    )
    people = enrolled(40, lambda case, number: {"kind": "ab"[number // 2 % 2]}, offset_deg=(0, 9))
    trained = train(replace(QUICK, recipe=recipe), people)
    model = file.from_bytes(file.to_bytes(trained.model))
    measurements = measure_drift(drifting(1, offset_deg=9))

    (step,) = model.explain(measurements)[0].steps
    assert 2 < step.limit < 7 < step.value and not step.at_most
    shares = model.explain(measurements, hint=True)[0].shares
    assert sum(shares.values()) == pytest.approx(1) and 0 < shares["control"] < 0.1
    lines = path_in_words(QUICK, model, measurements)
    assert lines[1:3] == [f"  {step.feature}: {step.value:.3g} > {step.limit:.3g}", "  So the tree refers."]
    page = model_report(trained, 0.035, quick=True)
    assert f"{step.feature} is above {step.limit:.3g}" in page and "<td>control</td><td>20</td>" in page


def test_errors_per_thousand_follow_from_the_held_out_figures():
    held_out, shown = clinical().manifest.held_out, harms(clinical().manifest, 0.02)
    assert shown.missed_cases.high == pytest.approx(20 * (1 - held_out.sensitivity.low))
    assert shown.false_referrals.value == pytest.approx(980 * (1 - held_out.specificity.value))


@pytest.mark.parametrize("battery", registry.batteries().values(), ids=lambda battery: battery.key)
def test_a_shipped_model_grades_simulated_people_and_nobody_else(battery):
    model, recording = models.model_for(battery, simulated=True), simulate(battery, Kind.TYPICAL, 0)
    age_years = battery.ages_years[0]
    assert model is not None, "run kiosk models rebuild"
    assert grade(battery, recording, model, age_years, 0.02).grading.evidence == "simulated"
    assert (
        grade(battery, replace(recording, simulated=False), model, age_years, 0.02).verdict
        is Verdict.UNGRADED
    )
    assert models.model_for(battery, simulated=False) is None
    assert models.shipped_path(battery).stat().st_size < 1_000_000


@pytest.mark.parametrize("battery", registry.batteries().values(), ids=lambda battery: battery.key)
def test_a_shipped_model_learned_from_todays_tasks_simulator_and_features(battery):
    then = json.loads(shipping.witness_path(battery).read_text(encoding="utf-8"))
    now = shipping.witness(battery, models.model_for(battery, simulated=True))
    advice = f"run kiosk models rebuild --battery {battery.key}"
    assert now.pop("model") == then.pop("model") and now == pytest.approx(then, rel=1e-5), advice
