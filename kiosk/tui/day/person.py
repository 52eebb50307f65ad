"""The form for a person. A walk-in needs only a name and an age."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from kiosk.i18n import _
from kiosk.tui.day.parts import DayPage, age, introduce
from kiosk.tui.dialogs import Choice
from kiosk.tui.page import Action, Text
from store.dates import Reading, read_dates
from store.names import MAX_TEXT_LENGTH
from store.operators import check_name
from store.records import Person, Sex
from store.roster.values import birth_from_age, is_living_age
from store.store import Store
from store.types.messages import UserError
from store.types.recording import Eye

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

Value = TypeVar("Value")
DUPLICATES_SHOWN = 7


class Turn(Text, Generic[Value], can_focus=True):
    """One of a few options on one line, turned with the side arrows."""

    def __init__(self, options: Sequence[tuple[str, Value]], value: Value) -> None:
        self._options = options
        self._place = [each for _label, each in options].index(value)
        super().__init__(self._line())

    @property
    def value(self) -> Value:
        return self._options[self._place][1]

    def _line(self) -> str:
        return f"< {self._options[self._place][0]} >"

    def on_key(self, event: events.Key) -> None:
        if step := {"left": -1, "right": 1, "space": 1}.get(event.key):
            self._place = (self._place + step) % len(self._options)
            self.show(self._line())


class Field(Horizontal):
    """A label and its box. An arrow marks the one that has the keyboard."""

    def __init__(self, label: str, box: Widget) -> None:
        self._words, self._label = label, Text(f"  {label}", classes="day-label")
        super().__init__(self._label, box, classes="day-field")

    def on_descendant_focus(self) -> None:
        self._label.show(Content.styled(f"> {self._words}", "bold $accent"))

    def on_descendant_blur(self) -> None:
        self._label.show(f"  {self._words}")


def text_box(value: str, placeholder: str = "") -> Input:
    return Input(value, placeholder, max_length=MAX_TEXT_LENGTH, compact=True)


class PersonForm(DayPage[Person]):
    def __init__(self, person: Person, day: date) -> None:
        super().__init__()
        self._person, self._day = person, day
        self._birth_as_shown = ""
        if person.birth_date:
            self._birth_as_shown = (
                age(person, day).lstrip("~") if person.birth_estimated else str(person.birth_date)
            )
        self._full_name = text_box(person.name)
        self._birth = text_box(self._birth_as_shown, _("7, or 2019-03-25"))
        self._group, self._guardian, self._contact = map(
            text_box, (person.group, person.guardian, person.contact)
        )
        self._sex = Turn(
            [(_("Not given"), Sex.UNKNOWN), (_("Female"), Sex.FEMALE), (_("Male"), Sex.MALE)], person.sex
        )
        self._seeing = Turn(
            [(_("Both eyes"), Eye.BOTH), (_("Right eye only"), Eye.RIGHT), (_("Left eye only"), Eye.LEFT)],
            person.seeing,
        )
        self._deaf = Turn([(_("No"), False), (_("Yes"), True)], person.deaf)

    def heading(self) -> str:
        return _("Details") if self._person.code else _("New person")

    def instruction(self) -> str:
        if self._person.code and not self._person.birth_date:
            return _("The class list gave no age. Ask it, and type it in.")
        return _("Type the name and the age. The rest may stay empty.")

    def help(self) -> str:
        return _(
            "Give the birth date if it is known, or else the age in years; a good guess will do. Up and down "
            "move between lines. Left and right change a line that has < >. Choose one eye only for someone "
            "already known to have lost the other, never for an eye that just sees poorly."
        )

    def body(self) -> ComposeResult:
        fields: list[tuple[str, Widget]] = [
            (_("Name"), self._full_name),
            (_("Age or birth date"), self._birth),
            (_("Sex"), self._sex),
            (_("Class"), self._group),
            (_("Guardian"), self._guardian),
            (_("Phone"), self._contact),
            (_("Sees with"), self._seeing),
            (_("Deaf"), self._deaf),
        ]
        for label, widget in fields:
            yield Field(label, widget)

    def on_mount(self) -> None:
        (self._birth if self._person.name and not self._person.birth_date else self._full_name).focus()

    def actions(self) -> list[Action]:
        return [
            Action("enter", _("Continue"), self._go_on),
            Action("down", _("Next line"), self.focus_next),
            Action("up", "", self.focus_previous),
            self.back(),
        ]

    def _go_on(self) -> None:
        name = check_name(self._full_name.value)
        if self._full_name.has_focus and not self._birth.value:
            self.complain("")
            self.set_focus(self._birth)
            return
        birth = self._read_birth()
        self.dismiss(
            replace(
                self._person,
                name=name,
                birth_date=birth.day,
                birth_estimated=birth.rough,
                sex=self._sex.value,
                group=self._group.value,
                guardian=self._guardian.value,
                contact=self._contact.value,
                seeing=self._seeing.value,
                deaf=self._deaf.value,
            )
        )

    def _read_birth(self) -> Reading:
        typed = self._birth.value
        if self._person.birth_date and typed == self._birth_as_shown:
            return Reading(self._person.birth_date, self._person.birth_estimated)
        self.set_focus(self._birth)
        birth = birth_from_age(typed, self._day) or read_dates([typed], self._day)[0]
        if birth is None or not is_living_age(birth, self._day):
            raise UserError("Type the age in years, such as 7, or the birth date, such as 2019-03-25.")
        return birth


async def ask_person(
    app: "KioskApp", store: Store, suggested: Person | None = None, day: date | None = None
) -> Person | None:
    """Register someone, unless they turn out to be registered already."""
    person: Person | None = suggested or Person("")
    while person := person and await app.ask(PersonForm(person, day or date.today())):
        similar = store.people.near_duplicates(person)[:DUPLICATES_SHOWN]
        chosen: Person | None = person
        if similar:
            options = [
                *((introduce(each), each) for each in similar),
                (_("None of these: a new person"), person),
            ]
            chosen = await app.ask(
                Choice(
                    _("Already registered?"),
                    _("Is {name} one of these people?", name=person.name),
                    options,
                    help=_(
                        "Choosing the same person again keeps their visits together. If you are unsure, "
                        "register a new person: the two can be merged later."
                    ),
                )
            )
        if chosen:
            return store.people.add(person) if chosen is person else chosen
    return None


async def correct_person(app: "KioskApp", store: Store, person: Person, day: date) -> Person | None:
    corrected = await app.ask(PersonForm(person, day))
    return corrected and store.people.update(corrected)
