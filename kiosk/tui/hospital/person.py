"""One person at the hospital. Their screening results stay hidden until the diagnosis is in."""

from collections.abc import Sequence
from datetime import date

from textual.app import ComposeResult

from kiosk import wording
from kiosk.engine import registry
from kiosk.engine.hospital import diagnoses, lists
from kiosk.engine.hospital.referrals import EYES, open_calls
from kiosk.engine.models import model_for
from kiosk.i18n import _
from kiosk.reports.tree_path import path_in_words
from kiosk.tui.day.parts import Column, introduce, long_date
from kiosk.tui.day.register import Details
from kiosk.tui.day.sticks import wait_for
from kiosk.tui.dialogs import Choice, Notice, YesNo
from kiosk.tui.hospital.diagnosis import DiagnosisForm
from kiosk.tui.hospital.parts import HospitalPage, ListPage
from kiosk.tui.page import Action, Text
from kiosk.tui.screening.detail import Detail
from store.cases import Case
from store.records import Examined, Finding
from store.store import Store
from store.types.messages import say
from store.types.result import Verdict

WHY_EXAMINED = {
    Examined.REFERRED: say("Examined after a referral."),
    Examined.SAMPLED: say("Examined as part of the random sample."),
    Examined.PATIENT: say("The hospital's own patient."),
    Examined.OTHER: say("Came without being referred or invited."),
}


def tree_path(store: Store, finding: Finding) -> list[str]:
    """Through the model that gave this result, and no other."""
    battery, grading = registry.battery(finding.result.test), finding.result.grading
    model = model_for(battery, store.practice)
    if not (model and grading and finding.session_id and model.id == grading.model_id):
        return []
    return path_in_words(battery, model, battery.measure(store.sessions.recording(finding.session_id)))


class PersonPage(HospitalPage[None]):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case

    def heading(self) -> str:
        return _("Person")

    def instruction(self) -> str:
        if self._awaits_diagnosis:
            return _("Examine the person, then enter what you found.")
        return _("The diagnosis is saved. You may now look at the screening results.")

    @property
    def _awaits_diagnosis(self) -> bool:
        return bool(open_calls(self._case)) or not self._case.diagnoses

    def help(self) -> str:
        return _(
            "Knowing the screening result sways an examination, and makes the test look better than it is. "
            "So it is hidden until you have entered a diagnosis. If the person's care needs it sooner, "
            "press R; the diagnosis is then marked as not blinded. Warning signs are never hidden."
        )

    def body(self) -> ComposeResult:
        yield Text(self._about(), id="hospital-about", classes="card lead")
        found = Text(self._found(), id="hospital-found", classes="card")
        found.border_title = _("Diagnoses")
        yield found

    def _about(self) -> str:
        case = self._case
        lines = [introduce(case.person), lists.contact(case)]
        lines += [
            _("Screened on {day}.", day=long_date(visit.day)) + f" {visit.site}" for visit in case.visits[-2:]
        ]
        lines += [
            f"! {wording.verdict_word(Verdict.URGENT)}: {_(finding.result.reason)}"
            for _visit, finding in case.findings
            if finding.result.verdict is Verdict.URGENT
        ]
        return "\n".join(filter(None, lines))

    def _found(self) -> str:
        lines = [
            f"{each.day}  {lists.outcome(diagnoses.Findings.of(each))}"
            # Why they came tells how they were screened.
            + ("" if self._awaits_diagnosis else f"\n{'':12}{_(WHY_EXAMINED[each.why])}")
            for each in self._case.diagnoses.values()
        ]
        return "\n".join(lines) or _("None yet. The screening results are hidden.")

    def reload(self) -> None:
        store = self._case.store
        if (person := store.people.find(self._case.person.id)) is None:
            self.dismiss()
            return
        self._case = Case(store, person)
        self.query_one("#hospital-about", Text).show(self._about())
        self.query_one("#hospital-found", Text).show(self._found())
        self.redraw()

    def actions(self) -> list[Action]:
        diagnose, results = (_("Enter a diagnosis"), self._diagnose), (_("Screening results"), self._results)
        if self._awaits_diagnosis:
            first = [self.step("enter", *diagnose), self.step("r", *results)]
        else:
            first = [self.step("r", *results), self.step("d", *diagnose)]
        retract = [self.step("u", _("Take a diagnosis back"), self._retract)] if self._case.diagnoses else []
        return [*first, *retract, self.step("e", _("Correct or erase"), self._details), self.back()]

    async def _details(self) -> None:
        await self.kiosk.ask(Details(self._case.store, self._case.person, date.today(), may_screen=False))

    async def _retract(self) -> None:
        heading = _("Take a diagnosis back")
        options = [
            (lists.outcome(diagnoses.Findings.of(each)), each) for each in self._case.diagnoses.values()
        ]
        text = _("Do this if it was entered for the wrong person. To change it, enter it again instead.")
        wrong = await self.kiosk.ask(Choice(heading, _("For which condition?"), options, text=text))
        if wrong is None:
            return
        if await self.kiosk.ask(YesNo(heading, _("Was it entered by mistake?"), text=text)):
            self._case.store.diagnoses.retract(wrong)

    async def _diagnose(self) -> None:
        case, named = self._case, diagnoses.conditions()
        called_for = [call.test for call in open_calls(case)] or [EYES]
        due = [key for test in called_for for key in diagnoses.conditions_to_settle(case, test)]
        keys = sorted(dict.fromkeys([*due, *named]), key=lambda key: key in case.diagnoses)
        options = [(_(named[key]), key) for key in keys]
        text = _("Enter one diagnosis for each condition that you looked for, whether or not you found it.")
        test = await self.kiosk.ask(
            Choice(_("Enter a diagnosis"), _("For which condition?"), options, text=text)
        )
        if test and (findings := await self.kiosk.ask(DiagnosisForm(case, test, date.today()))):
            diagnoses.enter(case, findings)

    async def _results(self) -> None:
        text = _("Any diagnosis that you enter afterwards is marked as not blinded.")
        question = YesNo(_("Screening results"), _("Look at the results before the diagnosis?"), text=text)
        if self._awaits_diagnosis and not await self.kiosk.ask(question):
            return
        diagnoses.show_results(self._case)
        await self.kiosk.ask(Results(self._case))


class Results(ListPage[Finding]):
    def __init__(self, case: Case) -> None:
        super().__init__(
            Column(_("Screened"), 10), Column(_("Test"), 22), Column(_("Result"), 12), Column("", 0)
        )
        self._case = case

    def heading(self) -> str:
        return _("Screening results")

    def instruction(self) -> str:
        return introduce(self._case.person)

    def help(self) -> str:
        return _("Choose an eye-movement test to see its measures, its plots and any field map.")

    def read(self) -> Sequence[tuple[Finding, Sequence[str]]]:
        return [
            (
                each,
                (
                    visit.day.isoformat(),
                    wording.test_title(each.result.test),
                    wording.verdict_word(each.result.verdict),
                    wording.finding(each.result),
                ),
            )
            for visit, each in self._case.findings
        ]

    def actions(self) -> list[Action]:
        selected = self.rows.selected
        why = self.on_selected("w", _("Why"), self._why) if selected and selected.result.grading else []
        return [*self.on_selected("enter", _("Details"), self._details), *why, self.back()]

    async def _why(self, finding: Finding) -> None:
        lines = await wait_for(self.kiosk, _("Why"), lambda: tree_path(self._case.store, finding))
        text = "\n".join(lines) or _(
            "Only a model that is a single tree, and is still in use, can be put in words."
        )
        await self.kiosk.ask(Notice(_("Why"), wording.finding(finding.result), text=text))

    async def _details(self, finding: Finding) -> None:
        result, session_id = finding.result, finding.session_id
        if session_id is None:
            title = wording.test_title(result.test)
            await self.kiosk.ask(
                Notice(title, wording.verdict_word(result.verdict), text=wording.finding(result))
            )
            return
        battery = registry.battery(result.test)
        recording = await wait_for(
            self.kiosk, _("Details"), lambda: self._case.store.sessions.recording(session_id)
        )
        await self.kiosk.ask(Detail(battery, recording, result))
