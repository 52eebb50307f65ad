"""Goes from page to page without reading their words, and finds what does not fit on each."""

import re
import time
import unicodedata

from rich.cells import cell_len
from textual.containers import VerticalScroll
from textual.events import Key
from textual.widgets import DataTable, OptionList, Static
from textual_plotext import PlotextPlot

from kiosk.i18n import _, current_language
from kiosk.tui.day.sticks import Busy
from kiosk.tui.hospital.parts import Working
from kiosk.tui.page import Page
from tests.tui.driving import WAIT_S, screen_text

SIZE = (80, 24)
KEY_BAR_LINES = 2
FRAME_S, LAYOUT_WAIT_S = 0.02, 3
# These lists end in a column of free text, which they show in full for the chosen row.
ABRIDGED = {"FollowUp", "Outcomes", "Results", "SheetPreview"}
ENGLISH_WORDS = re.compile(
    r"\b(?!Eye clinic|Hill school)[A-Za-z][a-z]+ [a-z]{2,}\b| (?:to|of|and) "
)  # but for typed names


class Tour:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.seen, self.faults = set(), []

    async def go(self, *keys):
        """Each key leads to another page."""
        for key in keys:
            before = self.app.screen
            await self._press(key)
            await self._arrive(before)

    async def choose(self, label):
        choices = self.app.screen.query_one(OptionList)
        choices.highlighted = [_(label) in str(option.prompt) for option in choices.options].index(True)
        await self.go("enter")

    async def stay(self, *keys):
        for key in keys:
            await self._press(key)
        await self.look()

    async def enter(self, *lines):
        for line in lines:
            self.app.focused.value = str(line)
            await self.go("enter")

    async def mistype(self, line):
        self.app.focused.value = line
        await self.stay("enter")

    async def start(self, flow):
        before = self.app.screen
        self.app.flow(flow)
        await self._arrive(before)

    async def show(self, page):
        await self.app.push_screen(page)
        await self.look()

    async def _press(self, key):
        """The pilot's own waits for an idle processor would double the time that a tour takes."""
        await self.app.on_event(Key(key, key if len(key) == 1 else None))
        await self.pilot.pause(0)

    async def _arrive(self, before):
        def arrived():
            page = self.app.screen
            at_rest = isinstance(page, Page) and page.is_mounted and not isinstance(page, Busy | Working)
            return at_rest and page is not before and not any(each.node is page for each in self.app.workers)

        assert await self._in_time(arrived, WAIT_S), f"Gave up waiting at:\n{screen_text(self.app)}"
        await self.look()

    async def look(self):
        page = self.app.screen
        self.seen.add(type(page))
        await self.pilot.pause(FRAME_S)
        if not await self._in_time(lambda: not faults(page), LAYOUT_WAIT_S):
            self.faults.append(f"{type(page).__name__}: {'; '.join(faults(page))}\n{screen_text(self.app)}")

    async def _in_time(self, condition, wait_s):
        deadline_s = time.monotonic() + wait_s
        while not (met := condition()) and time.monotonic() < deadline_s:
            await self.pilot.pause(FRAME_S)
        return met


def faults(page):
    shown = screen_text(page.app)
    found = [fault for widget in page.query("*") if _on_show(widget) for fault in _clipped(widget)]
    if re.search(r"… +\S" if type(page).__name__ in ABRIDGED else "…", shown.replace("……", "")):
        found.append("text is cut short")
    if any(_terminal_width(line.rstrip(" │▁▂▃▄▅▆▇")) > SIZE[0] for line in shown.splitlines()):
        found.append("a terminal would lose the end of a line")
    if page.query_one("#keys").size.height > KEY_BAR_LINES:
        found.append("the key bar is too tall")
    if not page.heading() or not page.instruction():
        found.append("it has no heading or no instruction")
    if "F1" in shown and not page.help():
        found.append("it has no help")
    if current_language() == "zh" and "日志" not in page.heading():  # the audit log is kept in English
        found += [f"English is left: {words}" for words in ENGLISH_WORDS.findall(shown)]
    return found


def _on_show(widget):
    return all(each.display for each in widget.ancestors_with_self[:-1])


def _clipped(widget):
    scrolls = any(isinstance(each, VerticalScroll) for each in widget.ancestors)
    room = widget.size
    if isinstance(widget, Static) and widget.id != "sketch" and str(widget.render()).strip():
        needed = widget.get_content_height(room, widget.screen.size, room.width) if room.width else 1
        if needed > room.height or not room.width:
            yield f"{widget} needs {needed} lines and has {room.height}"
    if isinstance(widget, Static | OptionList | DataTable) and not scrolls:
        boxes = [each.content_region for each in widget.ancestors[:-1]]
        if widget.region.area and not all(box.contains_region(widget.region) for box in boxes):
            yield f"{widget} lies outside its box"
    if isinstance(widget, OptionList) and widget.max_scroll_y:
        yield "some choices are out of sight"
    if isinstance(widget, DataTable) and widget.virtual_size.width > room.width:
        yield "a table is wider than the screen"
    if isinstance(widget, PlotextPlot) and _widest(widget.render().plain) > room.width:
        yield "a plot is wider than its box"
    for title in filter(None, (widget.border_title, widget.border_subtitle)):
        if cell_len(title) > widget.region.width - 6:
            yield f"the title {title} is wider than its box"


def _terminal_width(line):
    """Textual gives no cell to a Hindi vowel sign that stands beside its letter. Terminals give it one."""
    return cell_len(line) + sum(unicodedata.category(letter) == "Mc" for letter in line)


def _widest(text):
    return max((cell_len(line.rstrip()) for line in text.splitlines()), default=0)
