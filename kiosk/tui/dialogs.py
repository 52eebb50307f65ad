"""Pages that ask one thing. Each answers None when the operator goes back."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList

from kiosk.i18n import _
from kiosk.tui.page import Action, Page, Text

Answer = TypeVar("Answer")


class Dialog(Page[Answer | None]):
    def __init__(self, heading: str, instruction: str, *, text: str = "", help: str = "") -> None:
        super().__init__()
        self._heading, self._instruction, self._text, self._help = heading, instruction, text, help

    def heading(self) -> str:
        return self._heading

    def instruction(self) -> str:
        return self._instruction

    def help(self) -> str:
        return self._help or _(
            "The keys that work here are on the bottom line. The first is the usual next step."
        )

    def body(self) -> ComposeResult:
        if self._text:
            yield Text(self._text, classes="lead")

    def back(self) -> Action:
        return Action("escape", _("Back"), self.dismiss)


class Notice(Dialog[bool]):
    def body(self) -> ComposeResult:
        yield VerticalScroll(Text(self._text))

    def actions(self) -> list[Action]:
        return [Action("enter", _("Continue"), lambda: self.dismiss(True)), self.back()]


class YesNo(Dialog[bool]):
    """Enter does nothing here, so that a hurried operator cannot answer by habit."""

    def actions(self) -> list[Action]:
        return [
            Action("y", _("Yes"), lambda: self.dismiss(True)),
            Action("n", _("No"), lambda: self.dismiss(False)),
            self.back(),
        ]


class Choice(Dialog[Answer]):
    """Pick one of `options`, each a label and its value, by arrows or by its number."""

    def __init__(
        self,
        heading: str,
        instruction: str,
        options: Sequence[tuple[str, Answer]],
        *,
        text: str = "",
        help: str = "",
    ) -> None:
        super().__init__(heading, instruction, text=text, help=help)
        self._options = options

    def body(self) -> ComposeResult:
        yield from super().body()
        yield OptionList(
            *(
                Content(f"{place if place < 10 else ' '}  {label}")
                for place, (label, _value) in enumerate(self._options, 1)
            )
        )

    def actions(self) -> list[Action]:
        numbered = range(min(len(self._options), 9))
        return [
            Action("enter", _("Choose"), lambda: self._pick(self.query_one(OptionList).highlighted or 0)),
            self.back(),
            *(Action(str(index + 1), "", partial(self._pick, index)) for index in numbered),
        ]

    def _pick(self, index: int) -> None:
        self.dismiss(self._options[index][1])


class Entry(Dialog[Answer]):
    """One line of typing. `read` turns it into the answer, or raises a `UserError`, which is shown."""

    def __init__(
        self,
        heading: str,
        instruction: str,
        read: Callable[[str], Answer],
        *,
        value: str = "",
        secret: bool = False,
        text: str = "",
        help: str = "",
    ) -> None:
        super().__init__(heading, instruction, text=text, help=help)
        self._read = read
        self._input = Input(value, password=secret)

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._input

    def actions(self) -> list[Action]:
        return [Action("enter", _("Continue"), self._submit), self.back()]

    def _submit(self) -> None:
        typed = self._input.value
        if self._input.password:  # nobody can mend what they cannot see
            self._input.clear()
        self.dismiss(self._read(typed))
