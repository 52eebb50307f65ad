"""The end of the day: a summary that accounts for everyone, the referral list, and the audit log."""

from collections.abc import Sequence
from datetime import date

from rich.cells import set_cell_size
from textual.app import ComposeResult
from textual.content import Content

from kiosk.engine import day_lists, day_queue
from kiosk.engine.day_queue import Line, Standing
from kiosk.i18n import _
from kiosk.tui.day.parts import Column, DayPage, Rows, long_date
from kiosk.tui.day.sticks import choose_stick, make_backup
from kiosk.tui.dialogs import Notice
from kiosk.tui.page import Action, Text
from kiosk.wording import VERDICT_WORDS, verdict_word
from store.backup import is_backed_up
from store.store import Store
from store.types.messages import Message, say
from store.types.result import Verdict

OUTCOME_WORDS: dict[Verdict | Standing, Message] = {
    **{each: VERDICT_WORDS[each] for each in (Verdict.URGENT, Verdict.REFER, Verdict.PASS, Verdict.UNGRADED)},
    Standing.RETEST: VERDICT_WORDS[Verdict.RETEST],
    Standing.INTERRUPTED: say("Not finished"),
    Standing.WAITING: say("Waiting"),
    Standing.ABSENT: say("Absent"),
    Standing.REFUSED: say("Refused"),
}
LABEL_CELLS = 18
BAR_CELLS = 40
AUDIT_ROWS = 500


class Summary(DayPage[bool]):
    """Answers True when the day is closed."""

    def __init__(self, store: Store, day: date) -> None:
        super().__init__()
        self._store, self._day = store, day
        self._queue = day_queue.lines(store, day)

    @property
    def _needs_backup(self) -> bool:
        return not self._store.practice and not is_backed_up(self._store)

    def heading(self) -> str:
        return _("Close the day")

    def instruction(self) -> str:
        if self._needs_backup:
            return _("Back up today's work before you leave.")
        return _("Clean the headset and pack it away.")

    def help(self) -> str:
        return _(
            "Everyone on today's list is counted once. Those who were absent, not finished or still waiting "
            "are offered again on the next screening day. You can open this day again after closing it."
        )

    def body(self) -> ComposeResult:
        tally = day_queue.tally(self._queue)
        counts = [(_(word), tally[outcome]) for outcome, word in OUTCOME_WORDS.items()]
        counts.append((_("Erased"), day_queue.withdrawn(self._store, self._day)))
        total = sum(count for _label, count in counts)
        rows = [_bar(label, count, total) for label, count in counts]
        everyone = Content.styled(f"{set_cell_size(_('Everyone'), LABEL_CELLS)}{total:>5}", "bold")
        card = Text(Content("\n").join([*rows, Content("─" * (LABEL_CELLS + 5)), everyone]), classes="card")
        card.border_title = long_date(self._day)
        yield card

    def on_mount(self) -> None:
        urgent = (line for line in self._queue if line.verdict is Verdict.URGENT)
        if alone := [
            line.person.name for line in urgent if not any(each.taken_over_by for each in line.visits)
        ]:
            self.complain(_("Urgent, and nobody has taken over: {names}", names=", ".join(alone)))

    def actions(self) -> list[Action]:
        app, store = self.kiosk, self._store
        referrals = Action(
            "r", _("Referral list"), lambda: app.push_screen(Referrals(store, self._queue, self._day))
        )
        if not self._needs_backup:
            return [Action("enter", _("Close the day"), lambda: self.dismiss(True)), referrals, self.back()]
        return [
            Action("enter", _("Backup"), lambda: app.flow(lambda: make_backup(app, store), then=self.redraw)),
            referrals,
            Action("q", _("Close anyway"), lambda: self.dismiss(True)),
            self.back(),
        ]


def _bar(label: str, count: int, total: int) -> Content:
    length = -(-BAR_CELLS * count // max(total, 1))  # rounded up, so that one person shows
    figures = f"{set_cell_size(label, LABEL_CELLS)}{count:>5}  "
    return Content.assemble((figures, "" if count else "$text-muted"), ("■" * length, "$primary"))


class Referrals(DayPage[None]):
    def __init__(self, store: Store, queue: Sequence[Line], day: date) -> None:
        super().__init__()
        self._store, self._day = store, day
        self._referred = day_lists.referred(queue)
        self._rows = Rows[Line](
            Column(_("Name"), 0), Column(_("Class"), 10), Column(_("ID"), 12), Column(_("Result"), 10)
        )

    def heading(self) -> str:
        return _("Referral list")

    def instruction(self) -> str:
        if not self._referred:
            return _("Nobody was referred today.")
        return _("Check that each of these people has their slip.")

    def help(self) -> str:
        return _(
            "The saved list opens in a spreadsheet and is not encrypted, so give it only to whoever follows "
            "these people up. A confidential result is never on it."
        )

    def body(self) -> ComposeResult:
        yield self._rows
        yield Text(id="reasons", classes="day-note")

    def on_mount(self) -> None:
        self._rows.fill(
            [
                (line, (line.person.name, line.person.group, line.person.code, verdict_word(line.verdict)))
                for line in self._referred
                if line.verdict
            ]
        )

    def on_data_table_row_highlighted(self) -> None:
        if line := self._rows.selected:
            self.query_one("#reasons", Text).show(day_lists.reasons(line))

    def actions(self) -> list[Action]:
        save = Action("s", _("Save to a stick"), lambda: self.kiosk.flow(self._save))
        return [save, self.back()] if self._referred else [self.back()]

    async def _save(self) -> None:
        if folder := await choose_stick(self.kiosk, self.heading()):
            path = day_lists.save_referrals(self._store, self._referred, self._day, folder)
            await self.kiosk.ask(Notice(self.heading(), _("Saved as {path}.", path=path), text=self.help()))


class AuditLog(DayPage[None]):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store

    def heading(self) -> str:
        return _("Audit log")

    def instruction(self) -> str:
        return _("Who did what, newest first.")

    def help(self) -> str:
        return _("The log is kept in English. The command kiosk audit prints all of it.")

    def body(self) -> ComposeResult:
        yield Rows[None](
            Column(_("Time"), 16), Column(_("Operator"), 12), Column(_("Action"), 0), Column(_("ID"), 11)
        )

    def on_mount(self) -> None:
        self.query_one(Rows).fill([(None, row) for row in day_lists.audit_rows(self._store, AUDIT_ROWS)])

    def actions(self) -> list[Action]:
        return [self.back()]
