import re

import pytest

from kiosk.engine import red_flags
from kiosk.engine.acuity import AcuitySettings
from kiosk.i18n import LANGUAGES, _, speaking
from kiosk.reports.guide import as_html
from kiosk.settings import Programme, Settings
from tasks.settings import DisplaySettings
from tests.kiosk.printer import printed


def test_it_prints_on_two_pages_in_each_language(tmp_path):
    guides = []
    for language in LANGUAGES:
        contact = (("医院" if language == "zh" else "Ward WM ") * 60)[:120]
        with speaking(language):
            guides.append(as_html(Settings(Programme(urgent_contact=contact))))
    sheets = printed(tmp_path, guides)
    assert ["Fieldgaze" in sheet for sheet in sheets] == [True, False] * len(LANGUAGES)


def test_it_follows_the_programmes_settings_which_stay_text():
    settings = Settings(Programme(urgent_contact="<b>555"), display=DisplaySettings(acuity_distance_cm=250))
    assert "2.5 m away" in as_html(settings) and "call &lt;b&gt;555" in as_html(settings)
    assert "wall chart" in as_html(Settings(acuity=AcuitySettings(wall_chart=True)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_command_writes_every_warning_sign(kiosk, tmp_path, language):
    assert kiosk("guide", "--language", language, cwd=tmp_path).returncode == 0
    page = (tmp_path / "guide.html").read_text("utf-8")
    with speaking(language):
        assert all(_(flag.text) in page for flag in (*red_flags.SYMPTOMS, *red_flags.TORCH_SIGNS))
    assert bool(re.search('class="note"', page)) == (language != "en")


def test_the_command_does_not_write_a_page_under_another_kind_of_name(kiosk, tmp_path):
    assert "ends in .html" in kiosk("guide", "guide.pdf", cwd=tmp_path).stderr
    assert not list(tmp_path.glob("guide*"))
