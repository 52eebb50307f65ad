"""The result page, and what can be done from it."""

from enum import Enum, auto
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll

from kiosk import wording
from kiosk.engine import registry
from kiosk.engine.triage import confidential, headline, shareable
from kiosk.engine.visit import Screening
from kiosk.i18n import _
from kiosk.tui.app import KioskApp
from kiosk.tui.dialogs import Choice
from kiosk.tui.page import Action, Page, Text
from kiosk.tui.screening.examine import examine_acuity, examine_battery
from kiosk.tui.screening.slip import SlipPage
from store.records import Visit
from store.store import Store
from store.types.messages import say
from store.types.result import ACUITY, Result, Verdict

NEXT_STEPS = {
    Verdict.URGENT: say("Give the slip to whoever has taken the person over."),
    Verdict.REFER: say("Give the slip, and explain where to go. A referral is not a diagnosis."),
    Verdict.RETEST: say("Let the person rest, then press T to try again."),
    Verdict.PASS: say("Give the slip. It says when to be screened again."),
    Verdict.UNGRADED: say("Give the slip, and explain that there is no result yet."),
}


class Next(Enum):
    SLIP = auto()
    DETAIL = auto()
    TEST = auto()


class Outcome(Page[Next]):
    CSS_PATH = "screening.tcss"

    def __init__(self, results: list[Result], offers: list[Next]) -> None:
        super().__init__()
        self._results, self._offers = results, offers
        self.verdict = headline(shareable(results))

    def heading(self) -> str:
        return _("Result")

    def instruction(self) -> str:
        return _(NEXT_STEPS[self.verdict])

    def help(self) -> str:
        return _(
            "Each test has its own line, and the gravest gives the headline. A test that is not graded is "
            "kept until the hospital sends a model, and is never a pass. PPV is the share of those referred "
            "who have the condition; NPV is the share of those passed who do not. The brackets hold 95% "
            "intervals."
        )

    def body(self) -> ComposeResult:
        banner = Text(_(wording.MEANINGS[self.verdict]), id="verdict", classes=self.verdict)
        banner.border_title = f" {wording.verdict_word(self.verdict).upper()} "
        yield banner
        with VerticalScroll():
            for result in self._results:
                # Classmates and teachers can see this screen.
                hidden = confidential(result.test)
                yield Horizontal(
                    Text(_("Another test") if hidden else wording.test_title(result.test), classes="test"),
                    Text("" if hidden else wording.verdict_word(result.verdict), classes="word"),
                    Text(_("On the guardian's slip.") if hidden else wording.finding(result), classes="why"),
                    classes="line",
                )
            for lines in wording.headline_figures(shareable(self._results)):
                yield Text("\n".join(lines), classes="figures")

    def actions(self) -> list[Action]:
        keys = {
            Next.SLIP: ("enter", _("Slip")),
            Next.DETAIL: ("d", _("Details")),
            Next.TEST: ("t", _("Another test")),
        }
        return [Action(*keys[offer], partial(self.dismiss, offer)) for offer in self._offers]


async def review(app: KioskApp, store: Store, visit: Visit) -> None:
    """An earlier visit's result, to look at or print again."""
    screening = Screening(store, visit, app.settings)
    with app.showing(screening.person.name):
        await show_outcome(app, screening, may_test=False)


async def show_outcome(app: KioskApp, screening: Screening, *, may_test: bool = True) -> None:
    while True:
        recorded = [each for each in screening.store.results.latest(screening.visit.id) if each.session_id]
        open_tests = screening.open_tests() if may_test else []
        offers = [Next.SLIP, *[Next.DETAIL] * bool(recorded), *[Next.TEST] * bool(open_tests)]
        step = await app.ask(Outcome(screening.results, offers))
        if step is Next.SLIP:
            if await _give_slips(app, screening):
                return
        elif step is Next.DETAIL:
            from kiosk.tui.screening.detail import Detail  # its plotting library would delay the verdict

            for finding in recorded:
                recording = screening.store.sessions.recording(str(finding.session_id))
                await app.ask(Detail(registry.battery(recording.battery), recording, finding.result))
        else:
            await _another_test(app, screening, open_tests)


async def _give_slips(app: KioskApp, screening: Screening) -> bool:
    """False if the operator went back."""
    for results in (
        shareable(screening.results),
        *([each] for each in screening.results if confidential(each.test)),
    ):
        if any(result.verdict is not Verdict.SKIPPED for result in results):
            page = SlipPage(
                screening.person, screening.visit, results, screening.settings, screening.store.practice
            )
            if not await app.ask(page):
                return False
    return True


async def _another_test(app: KioskApp, screening: Screening, tests: list[str]) -> None:
    options = [(wording.test_title(test), test) for test in tests]
    test = await app.ask(Choice(_("Another test"), _("Which test?"), options))
    if test == ACUITY:
        await examine_acuity(app, screening)
    elif test:
        screening.ask_again(registry.battery(test))
        await examine_battery(app, screening, registry.battery(test))
