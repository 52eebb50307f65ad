"""The frame that every screen shares: where you are, one instruction, a body, and the keys that work."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar, cast

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from kiosk.i18n import _

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

Answer = TypeVar("Answer")
HELP_KEY = "f1"
KEY_NAMES = {"escape": "Esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


class Text(Static):
    """Plain text. Brackets in a name stay brackets."""

    def __init__(
        self, text: str | Content = "", *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(text, markup=False, id=id, classes=classes)
        self._leave_room(text)

    def show(self, text: str | Content) -> None:
        """Update only on a change, since live screens call this many times a second."""
        if text != self.content:
            self.update(text)
            self._leave_room(text)

    def _leave_room(self, text: str | Content) -> None:
        """Terminals give a cell to Hindi's vowel signs and Textual does not, so full lines would be cut."""
        self.set_class(any(unicodedata.category(letter) == "Mc" for letter in str(text)), "-vowel-signs")


@dataclass(frozen=True)
class Action:
    """A key and what it does. The first of a page's actions is its obvious next step."""

    key: str
    label: str  # empty for a key that the instruction explains
    run: Callable[[], object]


class Page(Screen[Answer]):
    """Subclasses say what to show, translating as they are asked, and `dismiss` with the answer."""

    def heading(self) -> str:
        raise NotImplementedError

    def instruction(self) -> str:
        raise NotImplementedError

    def help(self) -> str:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield from ()

    def actions(self) -> list[Action]:
        return []

    @property
    def kiosk(self) -> "KioskApp":
        return cast("KioskApp", self.app)

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield Text("Fieldgaze", id="brand")
            yield Text(self.heading(), id="heading")
            yield Text(self.kiosk.context, id="context")
        yield Text(self.instruction(), id="instruction")
        with Vertical(id="body"):
            yield from self.body()
        yield Text(id="problem")
        yield Text(self._key_bar(), id="keys")

    def redraw(self) -> None:
        """Ask again for the heading, instruction and actions."""
        self.query_one("#heading", Text).show(self.heading())
        self.query_one("#instruction", Text).show(self.instruction())
        self.query_one("#keys", Text).show(self._key_bar())

    def complain(self, problem: str) -> None:
        """Say what is wrong, above the keys. An empty string clears it."""
        line = self.query_one("#problem", Text)
        line.show(f"! {problem}")
        line.display = bool(problem)

    async def on_key(self, event: events.Key) -> None:
        # Letters work with Caps Lock on too.
        action = next((each for each in self._all_actions() if each.key == event.key.lower()), None)
        if action and self.is_active:
            event.stop()
            event.prevent_default()
            self.kiosk.attempt(action.run)
        elif self.is_active and (bound := self.active_bindings.get(event.key)):
            # Left to the app, an arrow would be overtaken by a quick Enter, which then picked the wrong line.
            event.stop()
            await self.app.run_action(bound.binding.action, bound.node)

    def _all_actions(self) -> list[Action]:
        return [*self.actions(), Action(HELP_KEY, _("Help"), lambda: self.app.push_screen(Help(self)))]

    def _key_bar(self) -> Content:
        hints = [
            Content.assemble(
                (
                    f" {KEY_NAMES.get(action.key, action.key.title())} ",
                    "bold reverse" if place == 0 else "bold",
                ),
                f" {action.label}" if place == 0 else action.label,
            )
            for place, action in enumerate(each for each in self._all_actions() if each.label)
        ]
        lines = hints[:1]
        for hint in hints[1:]:  # wrapped here, so that a key stays with its label
            if (longer := lines[-1] + " " + hint).cell_length <= self.app.size.width - 2:
                lines[-1] = longer
            else:
                lines.append(hint)
        return Content("\n").join(lines)

    def on_resize(self) -> None:
        for bar in self.query("#keys").results(Text):
            bar.show(self._key_bar())


class Help(Page[None]):
    def __init__(self, about: Page[Answer]) -> None:
        super().__init__()
        self._topic, self._text = about.heading(), about.help()

    def heading(self) -> str:
        return _("Help")

    def instruction(self) -> str:
        return self._topic

    def body(self) -> ComposeResult:
        yield VerticalScroll(Text(self._text))

    def _all_actions(self) -> list[Action]:
        return [
            Action("enter", _("Back"), self.dismiss),
            *(Action(key, "", self.dismiss) for key in ("escape", HELP_KEY)),
        ]
