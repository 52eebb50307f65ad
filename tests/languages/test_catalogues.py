import shutil
import subprocess
import sys

import pytest

from kiosk import i18n
from kiosk.i18n import LOCALES, SLIP_LANGUAGES, _, speaking
from kiosk.locales.__main__ import needed, update
from kiosk.locales.reading import entries, is_sound
from kiosk.locales.sources import Use, uses
from store.types.messages import say

TRANSLATED = [language for language in SLIP_LANGUAGES if language != "en"]
CURE = "run python -m kiosk.locales, and translate what it lists"
RIGHT, LEFT = "Right eye {line}.", "Left eye {line}."


@pytest.fixture(scope="module")
def found():
    return uses()


@pytest.fixture
def locales(tmp_path, monkeypatch):
    """A copy of the catalogues, to edit."""
    monkeypatch.setattr(i18n, "LOCALES", shutil.copytree(LOCALES, tmp_path / "locales"))
    i18n._catalogue.cache_clear()
    yield i18n.LOCALES
    i18n._catalogue.cache_clear()


def spanish(*templates):
    i18n._catalogue.cache_clear()
    with speaking("es"):
        return [_(template, line="20/40") for template in templates]


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_template_is_translated_with_its_placeholders_and_none_is_stale(language, found):
    source = (LOCALES / f"{language}.po").read_bytes()
    wanted = {entry.id for entry in needed(language, found) if entry.id}
    held = list(entries(source))
    assert wanted - {entry.id for entry in held if is_sound(entry)} == set(), CURE
    assert sorted(entry.id for entry in held) == sorted(wanted), CURE
    assert b"Model-translated: no clinician" in source[:200]


@pytest.mark.parametrize(
    ("language", "left", "right"), [("es", "izq", "der"), ("zh", "左", "右"), ("hi", "बाईं", "दाईं")]
)
def test_no_translation_swaps_the_eyes(language, left, right):
    checked = 0
    for entry in entries((LOCALES / f"{language}.po").read_bytes()):
        english, words = entry.id.lower(), entry.string.lower()
        if ("left eye" in english) != ("right eye" in english) and "from the right" not in english:
            side, other = (left, right) if "left eye" in english else (right, left)
            assert side in words and other not in words, entry.id
            checked += 1
    assert checked >= 2


def test_templates_are_found_however_they_are_made(tmp_path):
    (tmp_path / "store").mkdir()
    (module := tmp_path / "store" / "new.py").write_text(
        "class Full(UserError): ...\n"
        "class Fuller(Full):\n"
        "    def __init__(self): super().__init__('one')\n"
        "class Label(Text):\n"
        "    def __init__(self): super().__init__('not a template')\n"
        "Full('two'), say('three ' 'joined'), f\"{_('four')}\", _(table['key']), ValueError('nor this')\n"
    )
    assert {use.template for use in uses(tmp_path)} == {"one", "two", "three joined", "four"}
    module.write_text("_(f'Hello {name}')")
    with pytest.raises(ValueError, match=r"store/new\.py:1"):
        uses(tmp_path)


def test_an_update_keeps_corrections_and_does_not_show_the_old_words_for_a_new_template(locales, found):
    path, old, new = locales / "es.po", "Cover the LEFT eye. Put", "Cover the left eye, and put"
    path.write_text(path.read_text("utf-8").replace("Ojo derecho {line}", "OD {line}"), encoding="utf-8")
    few = [use for use in found if use.template == RIGHT or use.template.startswith(old)]
    reworded = [Use(use.template.replace(old, new), use.path, use.marker) for use in few]
    (lacking,) = update(path, reworded)
    assert lacking.startswith(new) and "Tape el ojo IZQUIERDO" in path.read_text("utf-8")
    assert spanish(RIGHT, LEFT) == ["OD 20/40.", "Left eye 20/40."]
    with speaking("es"):
        assert _(lacking, cm=55).startswith(new)


@pytest.mark.parametrize(
    "slip",
    [
        b'msgstr "Ojo derecho {linea}."',
        b'msgstr "Ojo derecho {line."',
        b'msgstr "Ojo derecho {line:d}."',
        b'msgstr "Ojo derecho {line.nothing}."',
        b'msgstr "Ojo derecho {}."',
        b'msgstr "Ojo derecho."',
        b'msgstr " "',
        b'msgstr "Visi\xf3n {line}."',
        b'msgstr "Ojo derecho {line}',
        b'msgstr "Ojo derecho\n{line}."',
        b'mgstr "Ojo derecho {line}."',
        b'msgstr[x] "Ojo derecho {line}."',
        b"msgstr",
        b"",
    ],
)
def test_a_slip_of_the_hand_leaves_one_entry_in_english(locales, slip, capsys):
    entry = b'msgid "Right eye {line}."\n%b\n\nmsgid "Left eye {line}."\nmsgstr "Ojo izquierdo {line}."\n'
    (locales / "es.po").write_bytes(entry % slip)
    assert spanish(RIGHT, LEFT) == ["Right eye 20/40.", "Ojo izquierdo 20/40."]
    assert capsys.readouterr() == ("", "")


def test_lost_lines_never_give_an_entry_the_words_of_its_neighbour(locales):
    lines = ['msgid "Not graded"', 'msgstr "Sin evaluar"', "", 'msgid "Pass"', 'msgstr "Pasa"']
    for lost in range(len(lines)):
        (locales / "es.po").write_text("\n".join(lines[:lost] + lines[lost + 1 :]))
        ungraded, passed = spanish("Not graded", "Pass")
        assert ungraded in ("Not graded", "Sin evaluar") and passed in ("Pass", "Pasa")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_correction_saved_by_notepad_shows_at_the_next_start(locales, encoding):
    assert spanish(RIGHT) == ["Ojo derecho 20/40."]
    text = (locales / "es.po").read_text("utf-8").replace("Ojo derecho {line}", "Visión derecha {line}")
    (locales / "es.po").write_text(text, encoding=encoding, newline="\r\n")
    assert spanish(RIGHT, LEFT) == ["Visión derecha 20/40.", "Ojo izquierdo 20/40."]


def test_the_compiled_copy_may_be_damaged_or_impossible_to_keep(locales, home):
    spanish(RIGHT)
    (kept,) = home.glob("languages/es-*.mo")
    for length in (0, 10, 20_000):
        kept.write_bytes(kept.read_bytes()[:length])
        assert spanish(RIGHT) == ["Ojo derecho 20/40."]
    shutil.rmtree(home)
    home.write_text("not a folder")
    assert spanish(RIGHT) == ["Ojo derecho 20/40."]


def test_a_later_start_does_not_compile_again():
    start = "import sys; from kiosk.i18n import *; from kiosk.i18n import _; set_language('zh'); _('Pass')"
    command = [sys.executable, "-c", f"{start}; print('babel' in sys.modules)"]
    assert [subprocess.check_output(command, text=True).strip() for _run in range(2)] == ["True", "False"]


def test_values_are_translated_if_they_are_messages_and_otherwise_stay_as_typed():
    with speaking("zh"):
        assert _("{test}: {verdict}", test="Pass {x}", verdict=say("Pass")) == "Pass {x}：通过"
