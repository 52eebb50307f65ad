"""The morning check: the date first, since ages and acuity lines depend on it, then the equipment."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

from babel.dates import format_date
from textual.app import ComposeResult
from textual.content import Content

from kiosk.engine import day_checks, equipment
from kiosk.engine.day_checks import Check
from kiosk.i18n import _, current_language
from kiosk.tui.day.parts import DayPage, long_date
from kiosk.tui.dialogs import Entry
from kiosk.tui.page import Action, Text
from store.dates import read_dates
from store.records import now
from store.store import Store
from store.types.messages import Message, UserError, say

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp

FURTHEST_AHEAD = timedelta(days=50 * 365)  # a flat clock battery sets a laptop back by decades
WHY_THE_DATE = say("A wrong date gives wrong ages, and the sight that passes depends on age.")


class DatePage(DayPage[bool]):
    def __init__(self, day: date) -> None:
        super().__init__()
        self._day = day

    def heading(self) -> str:
        return _("Morning check")

    def instruction(self) -> str:
        return _("Is this today's date? Check it against a phone or calendar.")

    def help(self) -> str:
        return _(WHY_THE_DATE)

    def body(self) -> ComposeResult:
        yield Text(format_date(self._day, "full", locale=current_language()), classes="card day-big")

    def actions(self) -> list[Action]:
        return [
            Action("y", _("Yes"), lambda: self.dismiss(True)),
            Action("n", _("No"), lambda: self.dismiss(False)),
            self.back(),
        ]


def _read_today(typed: str) -> date:
    (reading,) = read_dates([typed], date.today() + FURTHEST_AHEAD)
    if reading is None or reading.rough:
        raise UserError("That is not a date; write it as year-month-day, like 2019-03-25.")
    return reading.day


async def confirm_date(app: "KioskApp", store: Store) -> date | None:
    """The day's date is the operator's word, whatever the clock says."""
    went_back = day_checks.clock_went_back(store, now())
    day = None if went_back else date.today()
    warning = _(
        "The laptop's clock has gone back: it says {clock}, and the last screening day was {last}.",
        clock=long_date(date.today()),
        last=long_date(day_checks.confirmed_date(store) or date.today()),
    )
    while True:
        if day:
            right = await app.ask(DatePage(day))
            if right is None:
                return None
            if right:
                day_checks.confirm_date(store, day)
                return day
        instruction = _("Type today's date as year-month-day.")
        day = await app.ask(
            Entry(
                _("Morning check"),
                instruction,
                _read_today,
                text=warning if went_back else "",
                help=_(WHY_THE_DATE),
            )
        )
        if day is None:
            return None


class MorningCheck(DayPage[bool]):
    def __init__(self, store: Store, day: date) -> None:
        super().__init__()
        self._store, self._day = store, day
        self._equipment_works: bool | None = None

    def heading(self) -> str:
        return _("Morning check")

    def instruction(self) -> str:
        if self._equipment_works is None:
            return _("Plug in the headset, then check it and the screen.")
        if all(check.fine for check in self._checks()):
            return _("Everything is ready.")
        return _("Mend what is marked, if you can, before you start.")

    def help(self) -> str:
        return _(
            "Check the headset and screen every morning, and whenever you change the room. Without a "
            "headset you can still ask about warning signs and do the letter test."
        )

    def body(self) -> ComposeResult:
        yield Text(self._report(), id="checks", classes="card")

    def on_mount(self) -> None:
        self.set_interval(2, self._update)  # the charger may be plugged in meanwhile

    def actions(self) -> list[Action]:
        if self._equipment_works is None:
            skip = Action("s", _("Start without checking"), lambda: self.dismiss(True))
            return [Action("enter", _("Check the equipment"), self._check_equipment), skip, self.back()]
        start = Action("enter", _("Start the day"), lambda: self.dismiss(True))
        again = Action("h", _("Check again"), self._check_equipment)
        full = Action("f", _("Full check"), lambda: self._check_equipment(in_full=True))
        return [start, again, full, self.back()]

    def _checks(self) -> list[Check]:
        findings = {
            None: say("Not checked yet."),
            True: say("Working."),
            False: say("The check was not passed."),
        }
        return [
            Check(say("Date"), True, Message("{day}", {"day": long_date(self._day)})),
            day_checks.power(),
            day_checks.disk(self._store.folder),
            Check(say("Headset and screen"), bool(self._equipment_works), findings[self._equipment_works]),
        ]

    def _report(self) -> Content:
        return Content("\n\n").join(
            Content.assemble(
                (" OK  ", "bold $success") if check.fine else (" !!  ", "bold $warning"),
                (_(check.title), "bold"),
                f"\n     {_(check.finding)}",
            )
            for check in self._checks()
        )

    def _update(self) -> None:
        self.query_one("#checks", Text).show(self._report())
        self.redraw()

    def _check_equipment(self, *, in_full: bool = False) -> None:
        from kiosk.tui.setup.check import check_cameras, check_equipment

        async def steps() -> None:
            if not in_full and equipment.load().monitor:
                self._equipment_works = await check_cameras(self.kiosk)
            elif report := await check_equipment(self.kiosk):
                self._equipment_works = report.ready

        self.kiosk.flow(steps, then=self._update)
