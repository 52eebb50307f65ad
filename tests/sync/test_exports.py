"""FHIR, the research set and the programme report."""

import csv
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from fhir.resources.R4B.bundle import Bundle

from kiosk.engine import cohort, registry
from kiosk.engine.hospital.diagnoses import MEASURES, Findings, enter
from kiosk.engine.hospital.exports import export_fhir, export_research
from kiosk.engine.simulation import simulate
from kiosk.reports.programme import Share, programme_page, summarise
from scoring.jobs import quietly
from store.cases import Case
from store.gaze_table import read_gaze_table
from store.types.messages import UserError
from store.types.recording import Eye
from store.types.result import ACUITY, RED_FLAGS, Estimate, Evidence, Grading, Verdict
from tests.store import making
from tests.sync.computers import BORN, TODAY, programme, result

FINE = Estimate(0.9, 0.8, 0.95)
GRADING = Grading("model-1", Evidence.CLINICAL, 0.25, 0.014, FINE, FINE, Estimate(0.2, 0.1, 0.3), FINE)
FLAGGED = [result("amblyopia", Verdict.REFER, grading=GRADING, measures={"gain": 0.8, "lost": None})]


@pytest.fixture
def sites(tmp_path):
    return programme(tmp_path, 1)


def transactions(computer, folder):
    export_fhir(computer.store, folder, quietly)
    return {path.stem: json.loads(path.read_bytes()) for path in folder.iterdir()}


def resources(transaction, kind):
    return [entry["resource"] for entry in transaction["entry"] if entry["resource"]["resourceType"] == kind]


def leaves(tree, key=""):
    if isinstance(tree, dict | list) and tree:
        for name, branch in tree.items() if isinstance(tree, dict) else ((key, each) for each in tree):
            yield from leaves(branch, name)
    else:
        yield key, tree


def test_fhir_validates_and_has_a_condition_only_after_a_diagnosis(sites, tmp_path):
    hospital, van = sites
    child = van.screen('<b>"Amina"', [result(RED_FLAGS, Verdict.URGENT), *FLAGGED])
    healthy = van.screen(
        "Ben", [result(ACUITY, Verdict.SKIPPED), result("amblyopia", Verdict.UNGRADED)], contact=False
    )
    van.sync(), hospital.sync()
    before = transactions(hospital, tmp_path / "before")
    found = Findings("amblyopia", True, TODAY, "Examiner", Eye.LEFT, "mixed", {"left_acuity_logmar": 0.6})
    enter(Case(hospital.store, child), found)
    hospital.diagnose(healthy, positive=False)
    after = transactions(hospital, tmp_path / "after")

    for transaction in (*before.values(), *after.values()):
        assert Bundle.model_validate(transaction).type == "transaction"
        urls = [entry["fullUrl"] for entry in transaction["entry"]]
        assert len(set(urls)) == len(urls)
        assert {value for key, value in leaves(transaction) if key == "reference"} <= set(urls)
        assert not [key for key, value in leaves(transaction) if value in ("", [], {}, None)]
    kinds = Counter(entry["resource"]["resourceType"] for entry in before[child.id]["entry"])
    assert kinds == {"Patient": 1, "Encounter": 1, "Observation": 2, "RiskAssessment": 1, "ServiceRequest": 2}
    assert resources(before[child.id], "RiskAssessment")[0]["prediction"][0]["probabilityDecimal"] == 25
    requests = [resources(each[child.id], "ServiceRequest")[0] for each in (before, after)]
    assert [(each["priority"], each["status"]) for each in requests] == [
        ("urgent", "active"),
        ("urgent", "completed"),
    ]
    assert requests[0]["id"] == requests[1]["id"]
    assert [each["code"]["text"] for each in resources(after[child.id], "Condition")] == ["Amblyopia, mixed"]
    assert not resources(after[healthy.id], "Condition") and not resources(
        after[healthy.id], "ServiceRequest"
    )
    assert ["contact" in resources(after[each.id], "Patient")[0] for each in (child, healthy)] == [
        True,
        False,
    ]


def test_a_confidential_result_is_exported_by_the_hospital_alone_and_marked(sites, tmp_path):
    hospital, van = sites
    van.screen(
        results=[result("attention", Verdict.REFER)],
        recording=replace(making.recording(), battery="attention"),
    )
    van.sync(), hospital.sync()
    assert "attention" not in json.dumps(transactions(van, tmp_path / "van"))
    assert export_research(van.store, tmp_path / "research", quietly) == 0
    (transaction,) = transactions(hospital, tmp_path / "fhir").values()
    assert resources(transaction, "Observation")[0]["meta"]["security"][0]["code"] == "R"
    assert summarise(hospital.store).stages == [1, 0, 0, 0]


def test_the_research_set_is_of_consenting_people_and_names_nobody(sites, tmp_path, kiosk):
    hospital, van = sites
    battery = registry.battery("amblyopia")
    recording = replace(simulate(battery, "typical", 1), simulated=False)
    van.store.audit.operator = "Olga Operator"
    child = van.screen("Zebedee Quartermaine", recording=recording, headset="Olga's headset")
    van.screen("Never Agreed", recording=recording, training=False)
    changed_mind = van.screen("Changed Mind", recording=recording)
    van.store.people.record_consent(changed_mind.id, screening=True, training=False, contact=True)
    van.sync(), hospital.sync()
    measures = dict(zip(MEASURES, (0.1, 0.6, 1, 4, 100), strict=True))
    enter(
        Case(hospital.store, child),
        Findings("amblyopia", True, TODAY, "Examiner", Eye.LEFT, "Zebedee", measures),
    )
    folder = tmp_path / "research"
    assert export_research(hospital.store, folder, quietly) == 1

    everything = " ".join(f"{path.name} {path.read_text('utf-8')}" for path in folder.rglob("*.csv")).lower()
    for secret in (
        "zebedee",
        "quartermaine",
        "halima",
        "olga",
        "hill",
        "examiner",
        "0700 1",
        BORN,
        TODAY,
        child.id,
        child.code,
    ):
        assert str(secret).lower() not in everything
    (session,), features = (
        list(csv.DictReader((folder / "amblyopia" / name).read_text("utf-8").splitlines()))
        for name in ("sessions.csv", "features.csv")
    )
    assert (session["age_years"], session["label"], session["left_acuity_logmar"]) == ("8", "1", "0.6")
    measured = battery.measure(
        hospital.store.sessions.recording(Case(hospital.store, child).sessions[0][1].id)
    )
    read_back = [[float(row[name] or "nan") for name in measured.names] for row in features]
    np.testing.assert_array_equal(read_back, measured.rows)
    table = folder / "amblyopia" / "gaze" / f"{session['session']}-search-both.csv"
    assert len(read_gaze_table(table)) == len(recording.scored("search"))
    assert json.loads(kiosk("measure", "events", table, "--json").stdout)["saccades"]
    # Training reads the same clinical measures that the forms write.
    assert np.isfinite(
        [*cohort.stored(battery, hospital.store).people[0][0].participant.clinical.values()]
    ).all()

    with pytest.raises(UserError, match="new or empty folder"):
        export_research(hospital.store, folder, quietly)


def test_an_export_that_is_stopped_leaves_nothing(sites, tmp_path):
    def stop_at_second(stage, done, total):
        if done:
            raise KeyboardInterrupt

    van = sites[1]
    van.screen(), van.screen()
    (out := tmp_path / "out").mkdir()
    with pytest.raises(KeyboardInterrupt):
        export_fhir(van.store, out / "fhir", stop_at_second)
    assert not list(out.iterdir())


def test_the_programme_report_counts_each_stage(sites):
    hospital, van = sites
    van.store.audit.operator = "<b>Olga"
    flagged = [van.screen(results=FLAGGED, headset="A") for _child in range(5)]
    van.store.audit.operator = "Pavel"
    van.screen(results=[result("amblyopia", Verdict.RETEST)], headset="B")
    van.screen(results=[result("amblyopia", Verdict.PASS, grading=GRADING)], headset="A")
    glasses = van.screen(results=[result(ACUITY, Verdict.REFER)])
    van.sync(), hospital.sync()
    for child, positive in zip(flagged, (True, False, False, False), strict=False):
        hospital.diagnose(child, positive)
    hospital.diagnose(glasses, battery=ACUITY)

    hospital.diagnose(hospital.screen("Own Patient", [result(ACUITY, Verdict.REFER)]))

    summary = summarise(hospital.store)
    assert summary.stages == summary.stages_by_site["Hill school"] == [8, 6, 5, 2]
    (model,) = summary.models
    assert (model.referred, model.examined, model.observed_ppv.value) == (5, 4, 0.25)
    assert model.predicted_ppv.value == pytest.approx(0.2)
    assert summary.untestable_by_operator == {"<b>Olga": Share(0, 5), "Pavel": Share(1, 2)}
    assert summary.untestable_by_headset == {"A": Share(0, 6), "B": Share(1, 1)}
    page = programme_page(summary, TODAY)
    assert (
        page.count("<svg") == 4 and "&lt;b&gt;Olga" in page and "<b>Olga" not in page and "Amina" not in page
    )


def test_the_report_of_an_empty_programme(sites):
    assert "People screened: 0." in programme_page(summarise(sites[0].store), TODAY)
