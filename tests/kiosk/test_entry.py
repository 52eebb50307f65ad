"""What holds for every command."""

import os
import subprocess
import sys

import pytest

COUNTS = "--tp 31 --fn 4 --tn 33 --fp 2 --prevalence 0.05"


@pytest.fixture
def roster(tmp_path):
    (tmp_path / "class.csv").write_text("name,birth date\n李明,2019-03-14\n", encoding="utf-8")
    return tmp_path / "class.csv"


def test_any_name_can_be_printed_into_a_pipe_with_an_old_encoding(kiosk, roster):
    old = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "李明" in kiosk("roster", "check", roster, env=old).stdout
    assert "班.csv" in kiosk("roster", "check", roster.with_name("班.csv"), env=old).stderr


def test_commands_speak_the_language_that_is_set_and_outlast_a_mistake_in_it(kiosk, roster, home):
    home.mkdir()
    for language, english in ("es", False), ("xx", True):
        (home / "kiosk.toml").write_text(f'[programme]\nlanguage = "{language}"', encoding="utf-8")
        printed = kiosk("roster", "check", roster).stdout
        assert "李明" in printed and ("People in the list" in printed) is english


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "textual"}),
        (f"predictive-values {COUNTS}", {"numpy"}),
        ("demo --headless --json", {"sqlite_utils", "rich", "scipy", "sklearn", "cv2", "pyglet", "jinja2"}),
    ],
)
def test_a_command_loads_no_large_library_that_it_does_not_use(command, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "kiosk", *command.split()],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded and not loaded & unwanted
