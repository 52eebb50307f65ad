"""The words for verdicts and figures, shared by screens, slips and commands."""

from collections.abc import Sequence

from kiosk.engine import registry
from kiosk.engine.acuity import snellen
from kiosk.engine.triage import headline
from kiosk.i18n import _
from store.types.messages import say
from store.types.result import ACUITY, RED_FLAGS, Estimate, Evidence, Result, Verdict

VERDICT_WORDS = {
    Verdict.URGENT: say("Urgent"),
    Verdict.REFER: say("Refer"),
    Verdict.RETEST: say("Retest"),
    Verdict.PASS: say("Pass"),
    Verdict.UNGRADED: say("Not graded"),
    Verdict.SKIPPED: say("Not done"),
}
# Parents read these.
MEANINGS = {
    Verdict.URGENT: say("See an eye doctor today."),
    Verdict.REFER: say("Please go for a full eye examination."),
    Verdict.RETEST: say("There is no result yet. The test must be done again."),
    Verdict.PASS: say("No sign of a problem was found by the tests marked as passed."),
    Verdict.UNGRADED: say("The test was recorded but not judged. This is not a pass."),
}
CONFIDENTIAL_MEANINGS = {
    Verdict.REFER: say("Please ask a doctor for further assessment."),
    Verdict.RETEST: say("The test could not be finished. The concern still stands, so talk to a doctor."),
    Verdict.PASS: say("This test found no sign. If the concern goes on, talk to a doctor."),
    Verdict.UNGRADED: say("The test was not judged. The concern still stands, so talk to a doctor."),
}
EYE_SIGHT = {"right_logmar": say("Right eye {line}."), "left_logmar": say("Left eye {line}.")}


def verdict_word(verdict: Verdict) -> str:
    return _(VERDICT_WORDS[verdict])


def test_title(test: str) -> str:
    titles = {RED_FLAGS: say("Warning signs"), ACUITY: say("Letter test")}
    return _(titles.get(test) or registry.battery(test).title)


def finding(result: Result) -> str:
    """The reason, after the chart lines where there are any."""
    lines = [
        _(sentence.template, line=snellen(logmar))
        for name, sentence in EYE_SIGHT.items()
        if result.test == ACUITY and (logmar := result.measures.get(name)) is not None
    ]
    return " ".join([*lines, _(result.reason)])


def headline_figures(results: Sequence[Result]) -> list[list[str]]:
    """Predictive values for each model whose verdict is the headline, and so for no other referral."""
    verdict = headline(results)
    return [predictive_values(result) for result in results if result.grading and result.verdict is verdict]


def predictive_values(result: Result) -> list[str]:
    """What the model's verdict means at the local prevalence. Empty where no model gave the verdict."""
    grading = result.grading
    if grading is None:
        return []
    figures = _(
        "At {prevalence} prevalence: PPV {ppv}, NPV {npv}.",
        prevalence=f"{100 * grading.prevalence:.3g}%",
        ppv=percent_range(grading.ppv),
        npv=percent_range(grading.npv),
    )
    lines = [_referred(grading.ppv.value), _passed(1 - grading.npv.value), figures]
    if grading.evidence is Evidence.SIMULATED:
        lines.append(_("These figures come from simulated people. They are not clinical accuracy."))
    return lines


def _referred(ppv: float) -> str:
    if ppv > 2 / 3:
        return _("Most people whom this test refers have the condition.")
    return _("About 1 in {n} people whom this test refers has the condition.", n=one_in(ppv))


def _passed(missed: float) -> str:
    return _("About 1 in {n} people who pass it has the condition all the same.", n=one_in(missed))


def one_in(share: float) -> int:
    """To two figures, and at most 10,000: no held-out cohort supports more."""
    return round(float(f"{1 / max(share, 1e-4):.2g}"))


def percent_range(estimate: Estimate) -> str:
    return f"{percent(estimate.value)}% ({percent(estimate.low)}-{percent(estimate.high)})"


def percent(share: float) -> str:
    """Never rounded up to 100, which would promise certainty."""
    decimals = 2 if share > 0.99 else 0 if share >= 0.1 else 1
    return f"{min(100 * share, 99.99):.{decimals}f}"
