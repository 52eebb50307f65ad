"""What the hospital's pages are built from."""

import asyncio
import threading
import webbrowser
from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from textual.app import ComposeResult
from textual.widgets import ProgressBar
from textual.worker import Worker, WorkerState

from kiosk.engine.day_checks import sticks
from kiosk.failures import explain
from kiosk.i18n import _
from kiosk.tui.day.parts import Column, DayPage, Rows, Steps
from kiosk.tui.day.sticks import typed_path
from kiosk.tui.dialogs import Entry
from kiosk.tui.page import Action, Text
from store.sync.tally import Progress
from store.types.messages import Message, UserError, say

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

Answer = TypeVar("Answer")
Item = TypeVar("Item")

SAVE_WHERE = say("Type the folder to save in.")
HOLDS_NAMES = say("What is saved holds names and is not encrypted. Keep it safe, and delete it after use.")


class HospitalPage(DayPage[Answer]):
    CSS_PATH = [DayPage.CSS_PATH, Path(__file__).with_name("hospital.tcss")]  # type: ignore[assignment]  # noqa: RUF012

    def step(self, key: str, label: str, steps: Steps) -> Action:
        """A key that runs other pages, and then brings this one up to date."""
        return Action(key, label, lambda: self.kiosk.flow(steps, then=self.reload))

    def reload(self) -> None:
        self.redraw()


class ListPage(HospitalPage[None], Generic[Item]):
    """A list that is read in the background, since a hospital's records may be many."""

    def __init__(self, *columns: Column) -> None:
        super().__init__()
        self.rows = Rows[Item](*columns)
        self.entries: Sequence[tuple[Item, Sequence[str]]] | None = None

    def read(self) -> Sequence[tuple[Item, Sequence[str]]]:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield self.rows

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        self.run_worker(self.read, exclusive=True, thread=True, exit_on_error=False)

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.state is WorkerState.SUCCESS:
            self._show(event.worker.result or [])
        elif event.state is WorkerState.ERROR and event.worker.error:
            self.complain(_(explain(event.worker.error)))

    def _show(self, entries: Sequence[tuple[Item, Sequence[str]]]) -> None:
        self.entries = entries
        self.rows.fill(entries, min(self.rows.cursor_row, max(len(entries) - 1, 0)))
        self.redraw()

    def on_selected(self, key: str, label: str, steps: Callable[[Item], Awaitable[object]]) -> list[Action]:
        """No action while the list is empty."""
        item = self.rows.selected
        return [] if item is None else [self.step(key, label, lambda: steps(item))]


class Working(HospitalPage[None]):
    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading
        self._reached: tuple[Message, int, int] | None = None
        self.stopping = False

    def heading(self) -> str:
        return self._heading

    def instruction(self) -> str:
        return _("Please wait, and leave any stick plugged in.")

    def help(self) -> str:
        return _("It is safe to stop, and nothing is lost if the power fails. Start again when you can.")

    def body(self) -> ComposeResult:
        yield Text(id="hospital-stage")
        yield ProgressBar(show_eta=False, id="hospital-bar")

    def actions(self) -> list[Action]:
        return [Action("escape", _("Stop"), lambda: setattr(self, "stopping", True))]

    def on_mount(self) -> None:
        self.set_interval(0.1, self._draw)

    def progress(self, stage: Message, done: int, total: int) -> None:
        """Called from the working thread."""
        if self.stopping:
            raise UserError("Stopped. Nothing is lost; start again when you can.")
        self._reached = stage, done, total

    def _draw(self) -> None:
        if self._reached:
            stage, done, total = self._reached
            self.query_one("#hospital-stage", Text).show(_(stage))
            self.query_one(ProgressBar).update(total=total, progress=done)


async def with_progress(app: "KioskApp", heading: str, work: Callable[[Progress], Answer]) -> Answer:
    page, app.testing = Working(heading), True
    await app.push_screen(page)
    try:
        return await asyncio.to_thread(work, page.progress)
    finally:
        page.stopping = True  # the kiosk may be closing
        app.end_test(page)


async def ask_folder(app: "KioskApp", heading: str, instruction: str, text: str) -> Path | None:
    def existing(typed: str) -> Path:
        if not typed.strip() or not (folder := typed_path(typed)).is_dir():
            raise UserError("There is no such folder; check the name, or drag the folder onto this window.")
        return folder

    plugged_in = sticks()
    offered = str(plugged_in[0]) if len(plugged_in) == 1 else ""
    return await app.ask(Entry(heading, instruction, existing, value=offered, text=text, help=text))


def open_in_browser(page: Path) -> None:
    threading.Thread(target=webbrowser.open, args=(page.resolve().as_uri(),), daemon=True).start()


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """Dated, and numbered if need be, so that nothing is written over."""
    names = (f"{stem}-{date.today()}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(folder / name for name in names if not (folder / name).exists())
