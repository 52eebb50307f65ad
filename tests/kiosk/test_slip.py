import os
import subprocess
import urllib.error
import urllib.request
from dataclasses import replace
from datetime import date

import cv2
import pypdf
import pytest

from kiosk.i18n import SLIP_LANGUAGES
from kiosk.reports.printing import PrintPage
from kiosk.reports.slip import as_html, as_text, compose, short_form
from kiosk.settings import Programme
from store.records import Person, Visit
from store.types.messages import say
from store.types.result import ACUITY, RED_FLAGS, Estimate, Evidence, Grading, Result, Verdict
from tests.conftest import program

CHILD = Person("[red]x <b>=1+1</b> {name}", code="ABCD-2345")
VISIT = Visit(person_id=CHILD.id, day=date(2027, 3, 1), number=0, age_years=8, operator="", site="<i>School")
PROGRAMME = Programme(referral_place="Eye clinic, room 4", referral_when="Monday", urgent_contact="555 0100")
GRADING = Grading(
    "model",
    Evidence.SIMULATED,
    0.4,
    0.014,
    *(
        Estimate(*each)
        for each in [(0.886, 0.74, 0.955), (0.943, 0.81, 0.98), (0.18, 0.05, 0.46), (0.9983, 0.995, 0.9993)]
    ),
)
BECAUSE = say("Sight is below the level expected at this age.")


def results(acuity, battery, test="amblyopia"):
    graded = battery in (Verdict.PASS, Verdict.REFER)
    return [
        Result(ACUITY, acuity, BECAUSE, measures={"left_logmar": 0.3, "right_logmar": 0.0}),
        Result(
            test,
            battery,
            BECAUSE,
            counts=battery is not Verdict.UNGRADED,
            grading=GRADING if graded else None,
        ),
    ]


def slip(results, language="en", person=CHILD, programme=PROGRAMME):
    return compose(person, VISIT, results, programme, language, practice=False)


def test_a_referral_says_where_when_and_how_often_it_is_right():
    text = as_text(slip(results(Verdict.PASS, Verdict.REFER)))
    for expected in (
        "REFER",
        "room 4",
        "Monday",
        "not a diagnosis",
        "1 in 6",
        "PPV 18% (5.0-46)",
        "Left eye 20/40",
    ):
        assert expected in text
    assert "not clinical accuracy" in text


def test_a_referral_on_other_grounds_shows_no_predictive_values():
    assert "PPV" not in as_text(slip(results(Verdict.REFER, Verdict.PASS)))


@pytest.mark.parametrize("form", [as_text, short_form])
def test_an_ungraded_test_never_reads_as_a_pass(form):
    text = form(slip(results(Verdict.PASS, Verdict.UNGRADED)))
    assert "Letter test: Pass" in text
    assert "Eye-movement test: Not graded" in text
    assert "2028-03-01" in text


def test_an_urgent_slip_says_today_and_whom_to_call():
    text = short_form(slip([Result(RED_FLAGS, Verdict.URGENT, say("A white pupil"))]))
    assert "today" in text and "555 0100" in text


@pytest.mark.parametrize(
    ("verdict", "says"),
    [
        (Verdict.REFER, "further assessment"),
        (Verdict.RETEST, "concern still stands"),
        (Verdict.UNGRADED, "concern still stands"),
    ],
)
def test_the_attention_slip_is_for_the_guardian_and_names_no_disorder(verdict, says):
    text = as_text(slip(results(Verdict.PASS, verdict, "attention")[1:]))
    assert says in text and "guardian only" in text
    assert "ADHD" not in text and "eye doctor" not in text


def test_names_stay_text():
    referred = slip(results(Verdict.REFER, Verdict.PASS))
    assert CHILD.name in as_text(referred)
    html = as_html(referred)
    assert "[red]x &lt;b&gt;=1+1&lt;/b&gt; {name}" in html
    assert "<i>" not in html


def chromium(tmp_path, html, *options):
    page = tmp_path / "slip.html"
    page.write_text(html, encoding="utf-8")
    quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    quiet += " --disable-component-update --disable-sync" + " --no-sandbox" * (os.geteuid() == 0)
    command = [
        program("chromium"),
        *quiet.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        *options,
        page.as_uri(),
    ]
    subprocess.run(command, check=True, capture_output=True)


@pytest.mark.parametrize("language", SLIP_LANGUAGES)
def test_the_longest_slip_prints_on_one_page(tmp_path, language):
    long = ("word " * 24).strip()
    everything = [
        Result(RED_FLAGS, Verdict.REFER, say("A drooping eyelid")),
        *results(Verdict.REFER, Verdict.REFER),
    ]
    programme = Programme(referral_place=long, referral_when=long)
    longest = compose(
        replace(CHILD, name=long), replace(VISIT, site=long), everything, programme, language, True
    )
    chromium(tmp_path, as_html(longest), f"--print-to-pdf={tmp_path / 'slip.pdf'}")
    (page,) = pypdf.PdfReader(tmp_path / "slip.pdf").pages
    assert CHILD.code in page.extract_text()


def test_the_qr_code_holds_the_id(tmp_path):
    picture = tmp_path / "slip.png"
    html = as_html(slip(results(Verdict.PASS, Verdict.PASS)))
    chromium(
        tmp_path, html, f"--screenshot={picture}", "--window-size=800,400", "--force-device-scale-factor=2"
    )
    assert cv2.QRCodeDetector().detectAndDecode(cv2.imread(str(picture)))[0] == CHILD.code


def test_a_page_to_print_is_served_only_at_its_address_and_only_until_closed(monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    page = PrintPage(lambda: "<p>Año</p>")
    page.open()
    with fetch(page.address) as response:
        assert (response.read().decode(), response.headers["Cache-Control"]) == ("<p>Año</p>", "no-store")
    with pytest.raises(urllib.error.HTTPError, match="404"):
        fetch(page.address.rpartition("/")[0])
    page.close()
    with pytest.raises(urllib.error.URLError, match="refused"):
        fetch(page.address)
