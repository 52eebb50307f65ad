import re
import urllib.error
import urllib.request
from dataclasses import replace
from datetime import date

import cv2
import pytest

from kiosk import wording
from kiosk.engine import acuity, grading, red_flags, registry
from kiosk.engine.models import model_for
from kiosk.engine.simulation import simulate
from kiosk.i18n import SLIP_LANGUAGES, speaking
from kiosk.reports.printing import PrintPage
from kiosk.reports.slip import as_html, as_text, compose, short_form
from kiosk.settings import Programme
from scoring import quality
from store.names import MAX_TEXT_LENGTH
from store.records import Person, Visit
from store.types.messages import say
from store.types.result import ACUITY, RED_FLAGS, Estimate, Evidence, Grading, Result, Verdict
from tests.kiosk.printer import chromium, printed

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


def results(letters, battery, test="amblyopia"):
    graded = battery in (Verdict.PASS, Verdict.REFER)
    return [
        Result(ACUITY, letters, BECAUSE, measures={"left_logmar": 0.3, "right_logmar": 0.0}),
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
    assert "March 1, 2028" in text


def test_a_pass_says_in_full_size_which_test_it_does_not_cover():
    assert slip(results(Verdict.PASS, Verdict.UNGRADED)).advice[0].text == (
        "Eye-movement test: not graded. This is not a pass."
    )
    assert "not a pass" not in as_text(slip(results(Verdict.PASS, Verdict.PASS)))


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
    assert ("turn out to be well" in text) == (verdict is Verdict.REFER)


def test_names_stay_text():
    referred = slip(results(Verdict.REFER, Verdict.PASS))
    assert CHILD.name in as_text(referred)
    html = as_html(referred)
    assert "[red]x &lt;b&gt;=1+1&lt;/b&gt; {name}" in html
    assert "<i>" not in html


def every_kind_of_result():
    """Each headline with each battery, the guardian's slips, and the fullest slip that there can be."""
    no_signs, sight = red_flags.judge([]), acuity.AcuitySettings()
    good, poor, unable = (acuity.judge({"left": left, "right": 0}, 8, sight) for left in (0, 0.5, None))
    yield [red_flags.judge(red_flags.SYMPTOMS[-1:])]
    yield from ([no_signs, letters] for letters in (good, poor, unable))
    referrals = []
    for battery in registry.batteries().values():
        outcomes = [
            Result(
                battery.key,
                Verdict.REFER,
                say("The eye movements show a sign that should be checked."),
                grading=GRADING,
            ),
            Result(battery.key, Verdict.PASS, say("This test found no sign of a problem."), grading=GRADING),
            Result(battery.key, Verdict.RETEST, quality.TOO_MUCH_LOST),
            Result(battery.key, Verdict.UNGRADED, grading.NO_MODEL, counts=False),
        ]
        if battery.confidential:
            yield from ([each] for each in outcomes)
        else:
            skipped = Result(battery.key, Verdict.SKIPPED, battery.questions[0].reason, counts=False)
            yield from ([no_signs, good, each] for each in (*outcomes, skipped))
            referrals.append(outcomes[0])
    yield [red_flags.judge(red_flags.TORCH_SIGNS[1:2]), poor, *referrals]


@pytest.mark.parametrize("language", SLIP_LANGUAGES)
def test_every_slip_prints_on_one_page_with_the_longest_names(tmp_path, language):
    word = {"zh": "欧阳", "hi": "लक्ष्मीनारायण "}.get(language, "MUÑOZ Wamwara ")
    long = (word * 120)[:120]
    person = replace(CHILD, name=(word * MAX_TEXT_LENGTH)[:MAX_TEXT_LENGTH])
    programme = Programme(referral_place=long, referral_when=long, urgent_contact=long)
    slips = [
        as_html(compose(person, replace(VISIT, site=long), each, programme, language, practice=True))
        for each in every_kind_of_result()
    ]
    assert [CHILD.code in sheet for sheet in printed(tmp_path, slips)] == [True] * len(slips)


@pytest.fixture(scope="module")
def graded():
    """With the reasons that grading really gives: by the model, with none, and for a recording cut short."""
    found = []
    for battery in registry.batteries().values():
        model, recording = model_for(battery, True), simulate(battery, "restless", 1)
        real, cut_short = replace(recording, simulated=False), replace(recording, trials=recording.trials[:3])
        cases = [(recording, model, battery.ages_years[0]), (real, model, 3), (cut_short, None, 8)]
        found += [[grading.grade(battery, *case, battery.prevalence)] for case in cases]
    return found


@pytest.mark.parametrize("language", ["zh", "hi"])
def test_no_english_is_left_on_a_slip(language, graded):
    person, visit = Person("李", code="2345"), replace(VISIT, site="")
    for each in (*every_kind_of_result(), *graded):
        translated = compose(person, visit, each, Programme(urgent_contact="555"), language, practice=True)
        assert set(re.findall("[A-Za-z]+", as_text(translated) + short_form(translated))) <= {"PPV", "NPV"}


@pytest.mark.parametrize("language", SLIP_LANGUAGES)
def test_no_other_verdict_holds_the_word_for_a_pass(language):
    with speaking(language):
        words = [wording.verdict_word(verdict).casefold() for verdict in Verdict]
        passed = wording.verdict_word(Verdict.PASS).casefold()
    assert len(set(words)) == len(words)
    assert [word for word in words if passed in word] == [passed]


def test_a_translated_slip_says_so_and_a_short_referral_is_no_diagnosis():
    referred = results(Verdict.REFER, Verdict.PASS)
    assert "lo tradujo un modelo" in as_text(slip(referred, "es"))
    assert "translated" not in as_text(slip(referred))
    assert "no es un diagnóstico" in short_form(slip(referred, "es"))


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
