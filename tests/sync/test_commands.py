"""A practice programme, run from the command line alone."""

import json

import pytest
from typer.testing import CliRunner

from kiosk.cli import build
from kiosk.engine import models, registry
from store.sync.settings import SyncSettings
from store.types.messages import UserError
from store.types.result import ACUITY, Verdict
from tests.store.making import PASSPHRASE
from tests.sync.computers import TODAY, Computer, result


def run(computer, *arguments, typed=None):
    with computer.at_the_keyboard():
        words = [*map(str, arguments), "--practice"]
        return CliRunner().invoke(build(), words, input=typed, catch_exceptions=False).stdout


def test_the_loop_by_commands(tmp_path):
    (stick := tmp_path / "stick").mkdir()
    hospital, van = (Computer(tmp_path / name, SyncSettings(str(stick)), practice=True) for name in "hv")
    child = van.screen("=Amina", [result(ACUITY, Verdict.REFER)])
    van.screen("Ben Okoro")
    with pytest.raises(UserError, match="set it up as the hospital"):
        run(hospital, "hospital", "worklist")

    run(hospital, "hospital", "set-up", "Eye clinic", tmp_path, typed=PASSPHRASE)
    run(hospital, "sync", stick)
    fingerprint = json.loads(run(hospital, "sites", "--json"))["fingerprint"]
    said = run(van, "enrol", *fingerprint.split(), "--drop", stick, "--name", "Van 1")
    assert "Van 1 is enrolled" in run(hospital, "enrol", said.split(":")[-1], "--drop", stick)
    assert json.loads(run(van, "sync", stick, "--json"))["sent"]["sessions"] == 2
    assert json.loads(run(hospital, "sync", stick, "--json"))["received"]["sessions"] == 2

    assert "Drawn: 1 of 1" in run(hospital, "hospital", "sample", "amblyopia", "--percent", 100)
    assert f"Waiting,{child.code},'=Amina" in run(hospital, "hospital", "worklist")
    (sheet := tmp_path / "sheet.csv").write_text(
        f"id,condition,found,date\n{child.code},other,yes,{TODAY}", "utf-8"
    )
    with pytest.raises(UserError, match="may have been filled in"):
        run(hospital, "hospital", "worklist", "--sheet", sheet)
    assert json.loads(run(hospital, "hospital", "diagnoses", sheet, "--check"))["diagnoses"][0]["positive"]
    assert "diagnoses: 1" in run(hospital, "hospital", "diagnoses", sheet)
    assert "Amblyopia,0,0,0" in run(hospital, "hospital", "readiness")

    (model := tmp_path / "new.model").write_bytes(
        models.shipped_path(registry.battery("visual-field")).read_bytes()
    )
    with pytest.raises(UserError, match="No clinician has approved"):
        run(hospital, "hospital", "send", model)
    run(hospital, "models", "approve", model, "--clinician", "Clinician", typed="y")
    run(hospital, "hospital", "send", model)
    run(hospital, "sync", stick)
    assert "A new model is in use" in run(van, "sync", stick)
    assert "Invited" in run(van, "follow-up")
    assert "Another eye condition: found" in run(van, "follow-up", "--outcomes")

    report = json.loads(run(hospital, "hospital", "report", tmp_path / "report.html", "--json"))
    assert report["stages"] == [2, 1, 1, 1] and "practice programme" in (tmp_path / "report.html").read_text(
        "utf-8"
    )
    assert "exported: 2" in run(hospital, "export", "fhir", tmp_path / "fhir")
    assert b"HTEST" in (tmp_path / "fhir" / f"{child.id}.json").read_bytes()
    assert "exported: 2" in run(hospital, "export", "research", tmp_path / "research")

    assert json.loads(run(van, "sync", stick, "--again", "--json"))["sent"]["sessions"] == 2
    run(hospital, "hospital", "revoke", "Van 1")
    assert "which was revoked" in run(hospital, "sync", stick) and "Van 1  Revoked" in run(hospital, "sites")


def test_a_failure_is_one_plain_sentence(kiosk, tmp_path):
    failed = kiosk("sync", tmp_path, "--practice")
    assert failed.returncode == 1
    assert (
        failed.stderr == "This computer is not in a programme yet; enrol it, or set it up as the hospital.\n"
    )
