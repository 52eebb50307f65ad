import json
from dataclasses import replace
from pathlib import Path

import pytest

from kiosk import settings
from kiosk.engine import registry
from kiosk.settings import Settings
from store.types.messages import UserError

EXAMPLE = Path(__file__).parents[2] / "kiosk.toml"
TEXT = '[programme]\nsite = "Año 2"\nlanguage = "es"\n\n[prevalence_percent]\namblyopia = 2.5\n'


def read(tmp_path, content):
    path = tmp_path / "kiosk.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return settings.read(path)


def test_the_example_file_states_the_defaults():
    example = settings.read(EXAMPLE)
    assert replace(example, prevalence_percent={}) == Settings()
    for battery in registry.batteries().values():
        assert battery.key in example.prevalence_percent
        assert example.prevalence(battery) == Settings().prevalence(battery)


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("programme", "Programme").replace("site", "SITE").replace('"es"', '"ES"'),
        TEXT.replace("prevalence_percent", "prevalence-percent").replace("2.5", '"2.5"'),
        TEXT.replace("2.5", "2,5  # ours"),
        TEXT.replace('"Año 2"', "“Año 2”"),
        TEXT.replace(" = ", "\u00a0=\u00a0"),
        "Our settings, 2027\n\n# a = comment\nSecond title\n" + TEXT,
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    clean = read(tmp_path, TEXT)
    assert (clean.programme.site, clean.prevalence(registry.battery("amblyopia"))) == ("Año 2", 0.025)
    assert read(tmp_path, saved) == clean


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[programme]\nlangauge = 'en'", "programme.langauge"),
        ("[programme]\nlanguage = 'fr'", "programme.language"),
        ("[programme]\nheadset_share_percent = 150", "programme.headset_share_percent"),
        ("[programme]\nsite = 'a'\nSite = 'b'", "programme.site"),
        ("[prevalence_percent]\namblyopia = 0.014", "prevalence_percent.amblyopia"),
        ("[prevalence_percent]\namblyopia = nan", "prevalence_percent.amblyopia"),
        ("[prevalence_percent]\namblyopia = 1,400", "amblyopia = 1,400"),
        ("language: es\n[programme]", "Line 1"),
        ("language es", "Line 1"),
        ("Title\n[programme]\nlanguage es", "Line 3"),
        ("[prevalence_percent]\nsquint = 2", "prevalence_percent.squint"),
        ("[acuity]\nadults = '0.3'", "acuity.adults"),
        ("[acuity]\nadults = '20/400'", "acuity.adults"),
        ("[display]\nwidth_cm = -3", "display.width_cm"),
        ("[display]\ngamma = 'high'", "display.gamma"),
        ("programme = 3", "programme"),
        ("[programm]", "programm"),
        ("[programme]\nsite = 'Año'".encode("cp1252"), "UTF-8"),
        ("#" * 200_000, "too large"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistake_names_its_key(tmp_path, text, named):
    with pytest.raises(UserError) as refusal:
        read(tmp_path, text)
    assert named in str(refusal.value)


@pytest.mark.parametrize("folder", [r"E:\new\to send", r"C:\Users\x", r"\\server\fieldgaze"])
def test_a_windows_path_is_read_as_typed_or_as_escaped(tmp_path, folder):
    for written in (f'"{folder}"', f"“{folder}”", f"'{folder}'", json.dumps(folder)):
        assert read(tmp_path, f"[sync]\ndrop = {written}").sync.drop == folder


def test_a_switch_is_read_in_any_letter_case(tmp_path):
    assert read(tmp_path, "[acuity]\nwall_chart = True").acuity.wall_chart is True
    assert read(tmp_path, "[acuity]\nwall_chart = FALSE").acuity.wall_chart is False


def test_the_data_folder_comes_before_the_working_folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert settings.load() == Settings()
    (tmp_path / "kiosk.toml").write_text("[programme]\nsite = 'here'")
    assert settings.load().programme.site == "here"
    home.mkdir()
    (home / "kiosk.toml").write_text("[programme]\nsite = 'home'")
    assert settings.load().programme.site == "home"
