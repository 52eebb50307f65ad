"""The form for one diagnosis."""

from datetime import date

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from kiosk.engine.hospital.diagnoses import (
    MEASURES,
    Findings,
    conditions,
    examined_on,
    known_types,
    read_number,
    type_word,
)
from kiosk.engine.hospital.lists import EYE_WORDS
from kiosk.i18n import _
from kiosk.tui.day.person import Field, Turn, text_box
from kiosk.tui.hospital.parts import HospitalPage
from kiosk.tui.page import Action
from store.cases import Case
from store.dates import read_dates
from store.types.messages import UserError
from store.types.recording import Eye


class DiagnosisForm(HospitalPage[Findings]):
    def __init__(self, case: Case, test: str, today: date) -> None:
        super().__init__()
        self._case, self._test, self._today = case, test, today
        held = case.diagnoses.get(test)
        start = Findings.of(held) if held else Findings(test, False, today, case.store.operator)
        # A new diagnosis starts unanswered, so that "no" is never saved by habit.
        self._found = Turn[bool | None](
            [("?", None), (_("Yes"), True), (_("No"), False)], held.positive if held else None
        )
        self._eye = Turn[Eye | None](
            [("-", None), *((_(word), eye) for eye, word in EYE_WORDS.items())], start.eye
        )
        types = [
            (type_word(name) or "-", name) for name in dict.fromkeys(("", *known_types(test), start.type))
        ]
        self._type = Turn(types, start.type) if known_types(test) else text_box(start.type)
        self._day, self._clinician = text_box(start.day.isoformat()), text_box(start.clinician)
        self._measures = {
            key: text_box(f"{start.measures[key]:g}" if key in start.measures else "") for key in MEASURES
        }

    def heading(self) -> str:
        return _(conditions()[self._test])

    def instruction(self) -> str:
        return _("Say what the examination of {name} found.", name=self._case.person.name)

    def help(self) -> str:
        return _(
            "Up and down move between lines. Left and right change a line that has < >. Only the first line "
            "and the date are needed. Give acuity in logMAR with the best correction: 6/6 is 0, 6/12 is 0.3 "
            "and 6/60 is 1."
        )

    def body(self) -> ComposeResult:
        groups: list[list[tuple[str, Widget]]] = [
            [(_("Found"), self._found), (_("Eye"), self._eye), (_("Type"), self._type)],
            [(_("Examined"), self._day), (_("Clinician"), self._clinician)],
            [(_(MEASURES[key].label), box) for key, box in self._measures.items()],
        ]
        for group in groups:
            with Vertical(classes="hospital-fields"):
                for label, widget in group:
                    yield Field(label, widget)

    def actions(self) -> list[Action]:
        return [
            Action("enter", _("Save"), lambda: self.dismiss(self._findings())),
            Action("down", _("Next line"), self.focus_next),
            Action("up", "", self.focus_previous),
            self.back(),
        ]

    def _findings(self) -> Findings:
        if self._found.value is None:
            raise UserError("Say whether the condition was found, with the left and right arrows.")
        day = examined_on(read_dates([self._day.value], self._today)[0])
        measures = {key: read_number(box.value) for key, box in self._measures.items() if box.value.strip()}
        return Findings(
            self._test,
            self._found.value,
            day,
            self._clinician.value,
            self._eye.value,
            self._type.value.strip(),
            measures,
        ).checked()
