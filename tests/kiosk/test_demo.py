"""The command line, as scripts use it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from kiosk import cli
from kiosk.batteries import KEYS
from kiosk.failures import LOG_NAME, explain
from tests.conftest import program

ROOT = Path(__file__).parents[2]
KEYS_PROMISED = {
    "verdict",
    "probability",
    "prevalence",
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "evidence",
    "task_time_s",
}


@pytest.mark.parametrize("battery", KEYS)
def test_demo_gives_the_same_figures_for_the_same_seed_and_stores_nothing(kiosk, home, battery):
    first, second = (
        kiosk("demo", "--headless", "--json", "--battery", battery, "--seed", 3) for _run in range(2)
    )
    figures = json.loads(first.stdout)
    assert first.stdout == second.stdout
    assert all(figures[key] is not None for key in KEYS_PROMISED)
    assert figures["evidence"] == "simulated"
    assert 0 < figures["probability"] < 1
    assert not home.exists()


def test_with_no_display_the_demo_runs_as_if_headless(kiosk, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert kiosk("demo", "--json", timeout=60).stdout == kiosk("demo", "--json", "--headless").stdout != ""


def test_a_retest_is_no_failure_and_has_no_figures(kiosk):
    run = kiosk("demo", "--headless", "--json", "--person", "restless")
    figures = json.loads(run.stdout)
    assert (run.returncode, figures["verdict"], figures["ppv"]) == (0, "retest", None)
    assert set(figures) >= KEYS_PROMISED


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["demo", "--battery", "hearing"], "hearing"),
        (["demo", "--seed", "-1"], "--seed"),
        (["demo", "--headless", "--slip", "/no/such/folder/slip.txt"], "slip.txt"),
        (["demo", "--headless", "--slip", "/dev/full"], "No space left on device); check the disk"),
        (["dmeo"], "dmeo"),
    ],
)
def test_a_failure_is_one_plain_sentence(kiosk, arguments, named):
    run = kiosk(*arguments)
    assert (run.returncode, run.stdout) == (1, "")
    assert named in run.stderr
    assert len(run.stderr.splitlines()) == 1


def test_a_fault_of_our_own_is_logged_without_what_it_held(home):
    try:
        {}["A Private" + " Name"]
    except KeyError as error:
        sentence = str(explain(error))
    log = (home / LOG_NAME).read_text(encoding="utf-8")
    assert "KeyError" in log and "test_demo.py" in log
    assert "Private" not in log + sentence


def test_every_command_is_documented():
    def names(command, path):
        children = getattr(command, "commands", {})
        return [name for key, child in children.items() for name in names(child, f"{path} {key}")] or [path]

    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [
        name for name in names(typer.main.get_command(cli.build()), "kiosk") if f"`{name}" not in manual
    ] == []


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    install = [
        program("uv"),
        "pip",
        "install",
        "--no-deps",
        "--python",
        sys.executable,
        "--target",
        site,
        ROOT,
    ]
    subprocess.run(install, check=True, capture_output=True)
    sources = (
        path
        for package in ("kiosk", "tasks", "device", "scoring", "store")
        for path in (ROOT / package).rglob("*.*")
    )
    assert [
        path for path in sources if path.suffix != ".pyc" and not (site / path.relative_to(ROOT)).exists()
    ] == []

    script = "import sys; sys.path.insert(0, 'site'); import kiosk.__main__ as m; "
    script += "assert 'site' in m.__file__; m.main()"
    run = subprocess.run(
        [sys.executable, "-c", script, "demo", "--headless"], cwd=tmp_path, capture_output=True, check=True
    )
    assert b"Eye-movement test" in run.stdout
