"""The one-page slip that a parent takes home: as HTML, as text, and as a few lines to copy by hand."""

from dataclasses import dataclass
from datetime import date

from babel.dates import format_date
from dateutil.relativedelta import relativedelta

from kiosk import wording
from kiosk.engine.triage import confidential, headline
from kiosk.i18n import _, current_language, speaking
from kiosk.settings import Programme
from store.records import Person, Visit
from store.types.result import Result, Verdict


@dataclass(frozen=True)
class Line:
    test: str
    verdict: Verdict
    word: str
    finding: str


@dataclass(frozen=True)
class Advice:
    picture: str
    text: str


@dataclass(frozen=True)
class Slip:
    """Already in its language."""

    language: str
    title: str
    warnings: tuple[str, ...]
    name: str
    code: str
    day: str
    site: str
    verdict: Verdict
    word: str
    meaning: str
    advice: tuple[Advice, ...]
    lines: tuple[Line, ...]
    notes: tuple[str, ...]
    confidential: bool


def compose(
    person: Person, visit: Visit, results: list[Result], programme: Programme, language: str, practice: bool
) -> Slip:
    """`results` are either those that anyone may see, or one for the guardian alone."""
    private = any(confidential(result.test) for result in results)
    verdict = results[0].verdict if private else headline(results)
    with speaking(language):
        warnings = [
            (practice, _("PRACTICE: a simulated person, not a real result.")),
            (private, _("For the guardian only.")),
        ]
        # Under a large tick, a line in the table is too easily missed.
        unjudged = [
            Advice(
                "ungraded", _("{test}: not graded. This is not a pass.", test=wording.test_title(each.test))
            )
            for each in results
            if each.verdict is Verdict.UNGRADED and verdict is Verdict.PASS
        ]
        notes = [line for lines in wording.headline_figures(results) for line in lines]
        if language != "en":
            notes.append(_("This wording is model-translated. Ask the health worker if anything is unclear."))
        return Slip(
            language=language,
            title=wording.test_title(results[0].test) if private else _("Eye screening"),
            warnings=tuple(text for applies, text in warnings if applies),
            name=person.name,
            code=person.code,
            day=_in_words(visit.day),
            site=visit.site,
            verdict=verdict,
            word=wording.verdict_word(verdict),
            meaning=_((wording.CONFIDENTIAL_MEANINGS if private else wording.MEANINGS)[verdict]),
            advice=(_not_a_diagnosis(verdict),)
            if private
            else (*unjudged, *_advice(verdict, visit.day, programme)),
            lines=tuple(
                Line(
                    wording.test_title(each.test),
                    each.verdict,
                    wording.verdict_word(each.verdict),
                    wording.finding(each),
                )
                for each in results
            ),
            notes=tuple(notes),
            confidential=private,
        )


def _in_words(day: date) -> str:
    """With the month named, since a parent may read 2028-03-01 as the third of January."""
    return format_date(day, "long", locale=current_language())


def _not_a_diagnosis(verdict: Verdict) -> Advice:
    if verdict is not Verdict.REFER:  # no comfort is due where nothing was judged
        return Advice("note", _("This is not a diagnosis."))
    return Advice(
        "note", _("This is a screening, not a diagnosis. Many who are referred turn out to be well.")
    )


def _advice(verdict: Verdict, day: date, programme: Programme) -> tuple[Advice, ...]:
    place = programme.referral_place or _("the nearest eye hospital")
    where = Advice("hospital", _("Where: {place}", place=place))
    bring = Advice("glasses", _("Bring this slip, and any glasses."))
    watch = Advice(
        "eye", _("See an eye doctor at once if you notice a change in sight, a turned eye or a white pupil.")
    )
    if verdict is Verdict.URGENT:
        call = [Advice("phone", _("Call: {contact}", contact=programme.urgent_contact))] * bool(
            programme.urgent_contact
        )
        return (where, Advice("calendar", _("When: {when}", when=_("today"))), *call, bring)
    if verdict is Verdict.REFER:
        when = Advice("calendar", _("When: {when}", when=programme.referral_when or _("within one month")))
        return (where, when, bring, _not_a_diagnosis(verdict))
    if verdict is Verdict.PASS:
        again = day + relativedelta(months=programme.screen_again_months)
        return (Advice("calendar", _("Be screened again by {day}.", day=_in_words(again))), watch)
    return (Advice("calendar", _("Come back to be tested, or go to {place}.", place=place)), watch)


def short_form(slip: Slip) -> str:
    """What must reach home where there is no printer."""
    steps = [advice.text for advice in slip.advice if advice.picture in ("hospital", "calendar", "phone")]
    with speaking(slip.language):
        if slip.verdict is Verdict.PASS:
            steps.insert(0, "  ·  ".join(map(_outcome, slip.lines)))
        elif slip.verdict is Verdict.REFER:
            steps.append(_("This is not a diagnosis."))
        return "\n".join([*slip.warnings, f"{slip.name}  {slip.code}  {slip.day}", _headline(slip), *steps])


def as_text(slip: Slip) -> str:
    with speaking(slip.language):
        paragraphs = (
            (
                slip.title.upper(),
                *slip.warnings,
                f"{slip.name}  {slip.code}",
                f"{slip.day}  {slip.site}".strip(),
            ),
            (_headline(slip), *(advice.text for advice in slip.advice)),
            tuple(_sentences(_outcome(line), line.finding) for line in slip.lines),
            slip.notes,
        )
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _headline(slip: Slip) -> str:
    return _sentences(slip.word.upper(), slip.meaning)


def _outcome(line: Line) -> str:
    return _("{test}: {verdict}", test=line.test, verdict=line.word)


def _sentences(first: str, second: str) -> str:
    """Chinese and Hindi have full stops of their own."""
    return _("{first}. {second}", first=first, second=second)


def as_html(slip: Slip, *, print_now: bool = False) -> str:
    import segno

    from kiosk.reports.html import render

    qr_code = segno.make_qr(slip.code, error="q").svg_data_uri(border=2)
    return render("slip.html", slip=slip, qr_code=qr_code, print_now=print_now)
