"""Consent: to screening and, each on its own, to training and to later contact."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.cells import set_cell_size
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content

from kiosk.i18n import _, current_language, speaking
from kiosk.tui.day.parts import DayPage, introduce
from kiosk.tui.dialogs import Entry
from kiosk.tui.page import Action, Text
from store.operators import check_name
from store.records import Person
from store.store import Store
from store.types.messages import say

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

SCRIPT = say(
    "We would like to check the eyes. We ask some questions, look with a torch and show letters. We may also "
    "use a headset whose small cameras follow the eyes. It does not hurt, and no pictures are kept. This is "
    "a first check, not a diagnosis. The name and results are kept locked and go to the hospital. You may "
    "say no, stop, or have everything erased at any time, and lose no other care."
)
QUESTIONS = (
    say("May we do the check?"),
    say("May the results, without the name, be used to improve the tests?"),
    say("May we contact you later about the results?"),
)


@dataclass(frozen=True)
class Answers:
    screening: bool
    training: bool
    contact: bool
    witnessed: bool


class ConsentPage(DayPage[Answers]):
    def __init__(self, person: Person) -> None:
        super().__init__()
        self._person = person
        self._answers: list[bool] = []

    @property
    def _answered(self) -> bool:
        return len(self._answers) == len(QUESTIONS)

    def heading(self) -> str:
        return _("Consent")

    def instruction(self) -> str:
        if not self._answered:
            return _("Read this aloud, or copy the answers from the signed form.")
        return _("How was consent given?") if self._answers[0] else _("They said no. Record the refusal.")

    def help(self) -> str:
        return _(
            "For a child, a parent or guardian answers, and the child should be willing too. Saying no to "
            "the second or third question changes nothing about the check. If they cannot read or sign, "
            "read the words aloud in front of another adult, who is the witness."
        )

    def body(self) -> ComposeResult:
        yield Text(introduce(self._person), classes="lead")
        own_script = self.kiosk.settings.day.consent_script
        with speaking(self.kiosk.settings.programme.slip_language):
            script, translated = own_script or _(SCRIPT), current_language() != "en"
        card = VerticalScroll(Text(script), classes="card day-script")
        if translated and not own_script:
            card.border_subtitle = _("Model-translated: a local clinician should check the wording.")
        yield card
        yield Text(self._questions(), id="questions", classes="day-answers")

    def actions(self) -> list[Action]:
        back = Action("escape", _("Back"), self._undo if self._answers else self.dismiss)
        if not self._answered:
            every = (
                []
                if self._answers
                else [Action("a", _("Yes to all three"), lambda: self._add(True, True, True))]
            )
            refusal = (False,) if self._answers else (False, False, False)
            return [
                Action("y", _("Yes"), lambda: self._add(True)),
                Action("n", _("No"), lambda: self._add(*refusal)),
                *every,
                back,
            ]
        if not self._answers[0]:
            return [Action("enter", _("Continue"), lambda: self._finish(witnessed=False)), back]
        return [
            Action("enter", _("Signed form"), lambda: self._finish(witnessed=False)),
            Action("w", _("Spoken, with a witness"), lambda: self._finish(witnessed=True)),
            back,
        ]

    def _questions(self) -> Content:
        with speaking(self.kiosk.settings.programme.slip_language):
            questions = [_(question) for question in QUESTIONS]
        marks = [_("Yes") if answer else _("No") for answer in self._answers] + [">", "", ""]
        return Content("\n").join(
            Content.styled(f"{set_cell_size(mark, 4)}{question}", "bold $accent" if mark == ">" else "")
            for mark, question in zip(marks, questions, strict=False)
        )

    def _add(self, *answers: bool) -> None:
        self._answers += answers
        self.query_one("#questions", Text).show(self._questions())
        self.redraw()

    def _undo(self) -> None:
        self._answers = []
        self._add()

    def _finish(self, *, witnessed: bool) -> None:
        screening, training, contact = self._answers
        self.dismiss(Answers(screening, training, contact, witnessed))


async def ask_consent(app: "KioskApp", store: Store, person: Person) -> bool | None:
    """Whether the person may be screened. None if the operator went back, and nothing was recorded."""
    while answers := await app.ask(ConsentPage(person)):
        witness: str | None = ""
        if answers.witnessed:
            witness = await app.ask(Entry(_("Consent"), _("Type the name of the witness."), check_name))
        if witness is not None:
            store.people.record_consent(
                person.id,
                screening=answers.screening,
                training=answers.training,
                contact=answers.contact,
                witness=witness,
            )
            return answers.screening
    return None
