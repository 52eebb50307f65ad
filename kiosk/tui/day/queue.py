"""The day's home page: who is next, and how the day is going."""

from datetime import date, datetime
from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from kiosk.engine import day_checks, day_queue
from kiosk.engine.day_queue import STILL_TO_SEE, Line, Standing
from kiosk.i18n import _
from kiosk.tui.day.calling import call
from kiosk.tui.day.closing import OUTCOME_WORDS, Referrals, Summary
from kiosk.tui.day.more import more
from kiosk.tui.day.morning import MorningCheck, confirm_date
from kiosk.tui.day.parts import Column, DayPage, Rows, Steps, age
from kiosk.tui.day.person import ask_person
from kiosk.tui.day.register import Details, Find
from kiosk.tui.day.roster import import_roster
from kiosk.tui.day.sticks import make_backup
from kiosk.tui.page import Action, Text
from store.records import Attendance, Person
from store.store import Store

BAR_CELLS = 12
REFRESH_INTERVAL_S = 30


def _place(line: Line) -> object:
    return line.person.id, line.standing, len(line.visits)


class Queue(DayPage[None]):
    def __init__(self, store: Store, day: date) -> None:
        super().__init__()
        self._store, self._day = store, day
        self._clock_day = date.today()
        self._lines = day_queue.lines(store, day)
        self._headset_used = self._day_is_over = False
        self._rows = Rows[Line](
            Column(_("Name"), 0),
            Column(_("Age"), 5),
            Column(_("Class"), 8),
            Column(_("ID"), 12),
            Column(_("Status"), 14),
        )

    @property
    def _to_see(self) -> int:
        return sum(line.standing in STILL_TO_SEE for line in self._lines)

    def heading(self) -> str:
        return _("Queue")

    def instruction(self) -> str:
        if not self._lines:
            return _("Bring in the class list, or add the first person.")
        if not self._to_see:
            return _("Nobody is waiting. Add someone, or close the day.")
        if self._headset_used:
            return _("Wipe the headset clean, then call the next person.")
        return _("Call the next person.")

    def help(self) -> str:
        return _(
            "Choose a person with the arrows and press Enter. Those who were interrupted come first, and "
            "retests last, so that they can rest. Someone marked absent or refused can still be chosen. "
            "Wipe the headset after each person who wore it. Everything is saved as you go."
        )

    def body(self) -> ComposeResult:
        yield Text(id="progress", classes="lead")
        yield self._rows

    def on_mount(self) -> None:
        self._update()
        self.set_interval(REFRESH_INTERVAL_S, self._show_progress)
        cut_off = [line for line in self._lines if line.standing is Standing.INTERRUPTED]
        if cut_off:
            self._run(partial(self._screen, max(cut_off, key=lambda line: line.visits[-1].at).person))

    def actions(self) -> list[Action]:
        def step(key: str, label: str, steps: Steps) -> Action:
            return Action(key, label, lambda: self._run(steps))

        app, store, line = self.kiosk, self._store, self._rows.selected
        roster = step("i", _("Class list"), lambda: import_roster(app, store, self._day))
        anyone = [step("n", _("New person"), self._walk_in), step("f", _("Find"), self._find)]
        backup = [] if store.practice else [step("b", _("Backup"), lambda: make_backup(app, store))]
        rest = [
            *backup,
            step("s", _("Sync"), self._sync),
            step("m", _("More"), self._more),
            step("escape", _("Close the day"), self._close_day),
        ]
        if line is None:
            return [roster, *anyone, *rest]
        return [
            step("enter", _("Screen now"), lambda: self._screen(line.person)),
            Action("a", _("Absent"), lambda: self._mark(line, Attendance.ABSENT)),
            Action("r", _("Refused"), lambda: self._mark(line, Attendance.REFUSED)),
            step("d", _("Details"), lambda: self._details(line.person)),
            *anyone,
            roster,
            *rest,
        ]

    def _run(self, steps: Steps) -> None:
        async def on_the_right_day() -> None:
            # Past midnight, or the clock has jumped: the queue on show may be another day's.
            if date.today() == self._clock_day:
                await steps()
            elif day := await confirm_date(self.kiosk, self._store):
                self._day, self._clock_day = day, date.today()

        self.kiosk.flow(
            on_the_right_day, then=lambda: self.dismiss() if self._day_is_over else self._update()
        )

    def _update(self, cursor: int = 0) -> None:
        """The cursor stays where it is if nothing has happened, and otherwise goes to `cursor`."""
        before, self._lines = self._lines, day_queue.lines(self._store, self._day)
        if [_place(line) for line in before] == [_place(line) for line in self._lines]:
            cursor = self._rows.cursor_row
        self._rows.fill([(line, self._cells(line)) for line in self._lines], cursor)
        self._show_progress()
        self.query_one("#context", Text).show(self.kiosk.context)  # another operator may have taken over
        self.redraw()

    def _cells(self, line: Line) -> tuple[str, ...]:
        person = line.person
        status = OUTCOME_WORDS[line.standing if line.standing in STILL_TO_SEE else line.outcome]
        return person.name, age(person, self._day), person.group, person.code, _(status)

    def _show_progress(self) -> None:
        total, left = len(self._lines), self._to_see
        filled = BAR_CELLS * (total - left) // max(total, 1)
        words = [_("Done: {done} of {total}", done=total - left, total=total)]
        if left and (turn := day_queue.pace(self._lines)):
            minutes, finish = f"{turn.total_seconds() / 60:.1f}", f"{datetime.now() + left * turn:%H:%M}"
            words.append(_("{minutes} min each, finishing about {time}", minutes=minutes, time=finish))
        bar = Content.assemble(("■" * filled, "$primary"), ("·" * (BAR_CELLS - filled), "$text-muted"))
        self.query_one("#progress", Text).show(bar + "  " + "  ·  ".join(words))
        checks = (day_checks.power(), day_checks.disk(self._store.folder))
        self.complain(" ".join(_(check.finding) for check in checks if not check.fine))

    def _mark(self, line: Line, attendance: Attendance) -> None:
        """The same key again takes the mark off."""
        if line.standing is not Standing.SCREENED:
            mark = Attendance.EXPECTED if line.attendance is attendance else attendance
            self._store.bookings.book(line.person.id, self._day, mark)
            self._update(self._rows.cursor_row)

    async def _screen(self, person: Person) -> None:
        from kiosk.tui.screening.path import screen_person

        if visit := await call(self.kiosk, self._store, person, self._day):
            try:
                await screen_person(self.kiosk, self._store, visit)
            finally:
                self._headset_used = bool(self._store.sessions.of(visit.id))

    async def _walk_in(self) -> None:
        if person := await ask_person(self.kiosk, self._store, day=self._day):
            await self._screen(person)

    async def _find(self) -> None:
        if person := await self.kiosk.ask(Find(self._store, _("Type a name or an ID."))):
            await self._details(person)

    async def _details(self, person: Person) -> None:
        if chosen := await self.kiosk.ask(Details(self._store, person, self._day)):
            await self._screen(chosen)

    async def _close_day(self) -> None:
        self._day_is_over = bool(await self.kiosk.ask(Summary(self._store, self._day)))

    async def _sync(self) -> None:
        from kiosk.tui.hospital import field

        await field.sync(self.kiosk, self._store)

    async def _more(self) -> None:
        from kiosk.tui.hospital import field

        app, store = self.kiosk, self._store
        options: list[tuple[str, Steps]] = [
            (_("Referral list"), lambda: app.ask(Referrals(store, self._lines, self._day))),
            (_("People to follow up"), lambda: field.follow_up(app, store)),
            (_("Morning check"), lambda: app.ask(MorningCheck(store, self._day))),
        ]
        await more(app, store, options)
