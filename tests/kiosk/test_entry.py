"""What holds for every command."""

import os

import pytest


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
