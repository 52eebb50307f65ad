from dataclasses import replace

import pytest

from kiosk.engine import models
from kiosk.engine.grading import grade
from kiosk.engine.training import train
from scoring.model import file
from scoring.model.entitlement import harms, shortfalls
from scoring.model.manifest import Approval, Confounding
from store.types.messages import UserError
from store.types.result import Estimate, Evidence, Verdict
from tests.training.cohorts import DAY, QUICK, clinical, drifting, enrolled


def approve(model, **options):
    return model.approved("Dr A", harms(model.manifest, 0.014), DAY, **options)


def changed(**fields):
    return replace(clinical(), manifest=replace(clinical().manifest, **fields))


def held_out(**fields):
    return changed(held_out=replace(clinical().manifest.held_out, **fields))


def verdict(model, recording, age_years=7):
    return grade(QUICK, recording, model, age_years, 0.014).verdict


def test_a_real_person_is_graded_only_once_the_model_is_approved():
    assert shortfalls(clinical().manifest) == []
    assert verdict(clinical(), drifting(500)) is Verdict.UNGRADED
    approved = file.from_bytes(file.to_bytes(approve(clinical())))
    assert verdict(approved, drifting(500, offset_deg=-1)) is Verdict.PASS
    assert verdict(approved, drifting(500, offset_deg=4)) is Verdict.REFER


@pytest.mark.parametrize(
    ("recording", "age_years"),
    [
        (drifting(0), 5.9),
        (drifting(0), 10),
        (drifting(0), None),
        (drifting(0, rate_hz=60), 7),
        (drifting(0, rate_hz=20), 7),
        (drifting(0, simulated=True), 7),
        (replace(drifting(0), protocol_version=99), 7),
        (replace(drifting(0), battery="attention"), 7),
    ],
)
def test_a_recording_outside_the_models_scope_is_ungraded(recording, age_years):
    assert verdict(approve(clinical()), recording, age_years) is Verdict.UNGRADED


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: changed(evidence=Evidence.SIMULATED), "simulated"),
        (lambda: held_out(cases=29), "29 confirmed cases"),
        (lambda: held_out(controls=29), "29 controls"),
        (lambda: held_out(sensitivity=Estimate(0.9, 0.69, 0.99)), "sensitivity"),
        (lambda: held_out(specificity=Estimate(0.9, 0.69, 0.99)), "specificity"),
        (lambda: changed(confounding=Confounding(0.8, Estimate(0.1, -0.01, 0.2))), "not clearly above"),
        (lambda: changed(confounding=Confounding(0.9, Estimate(0.03, 0.01, 0.05))), "not clearly above"),
    ],
)
def test_a_model_that_falls_short_is_refused_even_with_an_approval_written_into_it(make, cause):
    model = make()
    with pytest.raises(UserError, match=cause):
        approve(model)
    signed = replace(model, approval=Approval(model.id, "Dr A", DAY, harms(model.manifest, 0.014)))
    assert verdict(signed, drifting(0)) is Verdict.UNGRADED
    with pytest.raises(UserError, match=cause):
        models.install(QUICK, file.to_bytes(signed), simulated=False)


def test_an_approval_needs_a_name_and_this_models_figures_and_holds_for_no_other():
    other = held_out(sensitivity=Estimate(0.8, 0.75, 0.85))
    with pytest.raises(UserError, match="name"):
        clinical().approved(" ", harms(clinical().manifest, 0.014), DAY)
    with pytest.raises(UserError, match="another model"):
        clinical().approved("Dr A", harms(other.manifest, 0.014), DAY)
    assert verdict(replace(approve(clinical()), threshold=0.99), drifting(0)) is Verdict.UNGRADED


def test_one_simulated_session_makes_a_model_simulated_and_a_rehearsal_does_not_change_that():
    people = enrolled(80, offset_deg=(0, 3))
    people.people[0] = enrolled(1, simulated=(True, True)).people[0]
    rehearsed = approve(train(QUICK, people).model, rehearsal=True)
    assert rehearsed.manifest.evidence is Evidence.SIMULATED
    assert verdict(rehearsed, drifting(0)) is Verdict.UNGRADED


@pytest.mark.parametrize("site_recorded", [True, False])
def test_cases_that_differ_only_by_a_noisier_headset_cannot_be_approved(site_recorded):
    def facts(case, number):
        return {"site": "clinic" if case else "school"} if site_recorded else {}

    model = train(QUICK, enrolled(80, facts, noise_deg=(0.05, 0.1))).model
    assert model.manifest.held_out.auc.value > 0.95
    (only,) = shortfalls(model.manifest)
    assert "not clearly above" in str(only)


def test_cases_that_are_merely_older_cannot_be_approved():
    people = enrolled(80, lambda case, number: {"age_years": 6 + number % 3 + 3 * case}, offset_deg=(0, 3))
    (only,) = shortfalls(train(QUICK, people).model.manifest)
    assert "not clearly above" in str(only)


def test_models_are_installed_once_and_rolled_back_in_order():
    first, second = approve(clinical()), approve(changed(seed=1))
    for model in (first, second, first):
        models.install(QUICK, file.to_bytes(model), simulated=False)
    assert [(each.id, each.in_use) for each in models.installed(QUICK, False)] == [
        (second.id, True),
        (first.id, False),
    ]

    assert models.roll_back(QUICK, False).id == first.id
    models.install(QUICK, file.to_bytes(second), simulated=False)  # a bundle that arrives again
    assert models.model_for(QUICK, False).id == first.id
    assert models.roll_back(QUICK, False) is None
    with pytest.raises(UserError, match="none to roll back"):
        models.roll_back(QUICK, False)


def test_a_damaged_or_outdated_installed_model_grades_nobody(home):
    data = file.to_bytes(approve(clinical()))
    models.install(QUICK, data, simulated=False)
    newer = replace(QUICK, feature_version=QUICK.feature_version + 1)
    assert models.model_for(newer, False) is None
    with pytest.raises(UserError, match="another test or version"):
        models.install(newer, data, simulated=False)

    (path,) = home.rglob("*.model")
    for content, cause in ((data[:-9], "damaged"), (file.to_bytes(clinical()), "approved")):
        path.write_bytes(content)
        assert models.model_for(QUICK, False) is None
        assert cause in str(models.installed(QUICK, False)[0].problem)
    models.install(QUICK, data, simulated=False)
    assert models.model_for(QUICK, False).id == clinical().id
