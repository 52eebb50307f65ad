"""The way into the hospital's screens, and their menu."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kiosk.home import data_folder
from kiosk.i18n import _
from kiosk.tui.day.access import unlocked
from kiosk.tui.day.more import more
from kiosk.tui.day.parts import Column, Steps
from kiosk.tui.day.register import Find
from kiosk.tui.day.start import run_day
from kiosk.tui.day.sticks import make_backup
from kiosk.tui.dialogs import Choice
from kiosk.tui.hospital import enrolment, field, worklist
from kiosk.tui.hospital.exports import export
from kiosk.tui.hospital.parts import ListPage
from kiosk.tui.hospital.person import PersonPage
from kiosk.tui.page import Action, Text
from store.backup import is_backed_up
from store.cases import Case
from store.store import Store, open_practice
from store.sync.keys import Role
from store.sync.site import Site

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp


async def hospital(app: "KioskApp") -> None:
    options = [(_("The real programme"), False), (_("A practice programme, with simulated people"), True)]
    help = _("A practice programme rehearses every step, and never touches real records.")
    practice = await app.ask(Choice(_("Hospital"), _("Which programme?"), options, help=help))
    if practice:
        with app.showing(_("Practice")), open_practice(data_folder()) as store:
            await run_hospital(app, store)
    elif practice is not None:
        async with unlocked(app) as opened:
            if opened:
                await run_hospital(app, opened)


async def run_hospital(app: "KioskApp", store: Store) -> None:
    site = Site(store)
    if site.role is not Role.HOSPITAL:
        site.refuse_if_laptop()
        options = [
            (_("Yes: make the hospital's keys"), False),
            (_("Yes: it replaces a hospital computer whose keys were backed up"), True),
        ]
        text = _("One computer in a programme is the hospital. Laptops sync from their Screening day.")
        restoring = await app.ask(
            Choice(_("Hospital"), _("Is this the hospital's computer?"), options, text=text, help=text)
        )
        if restoring:
            await enrolment.restore_hospital_keys(app, site)
        elif restoring is not None and (label := await enrolment.ask_label(app, _("Hospital"))):
            await enrolment.make_hospital_keys(app, site, label)
    if site.role is Role.HOSPITAL:
        await app.ask(Menu(site))


class Menu(ListPage[Steps]):
    def __init__(self, site: Site) -> None:
        super().__init__(Column("", 2), Column("", 22), Column("", 0))
        self.rows.show_header = False
        self._site = site

    def heading(self) -> str:
        return self._site.keys.label

    def instruction(self) -> str:
        if not self._site.peers():
            return _("Start with Sync, then enrol a laptop under Laptops and keys.")
        return _("Choose with the arrow keys, then press Enter.")

    def help(self) -> str:
        return _(
            "Sync brings in what the laptops have sent, and sends back receipts, outcomes and models. "
            "Examine the people on the worklist and a sample of passes, and enter their diagnoses. With "
            "enough, train a model, have a clinician approve it, and sync again."
        )

    def read(self) -> Sequence[tuple[Steps, Sequence[str]]]:
        app, store = self.kiosk, self._site.store
        doors: list[tuple[str, str, Steps]] = [
            (_("Sync"), _("Take in sessions; send outcomes and models"), lambda: field.sync(app, store)),
            (
                _("Worklist"),
                _("Who is to be examined, most urgent first"),
                lambda: app.ask(worklist.Worklist(store)),
            ),
            (_("Find"), _("One person's diagnoses and results"), self._find),
            (
                _("Spreadsheet"),
                _("Enter many diagnoses at once"),
                lambda: worklist.import_diagnoses(app, store),
            ),
            (
                _("Sample of passes"),
                _("Invite some who were not referred"),
                lambda: worklist.draw_sample(app, store),
            ),
            (_("Test a patient"), _("Record the hospital's own patients"), lambda: run_day(app, store)),
            (_("Models"), _("Count the cases, train, approve and send"), self._models),
            (
                _("Report and exports"),
                _("Programme report, FHIR and research set"),
                lambda: export(app, store),
            ),
            (
                _("Laptops and keys"),
                _("Enrol or revoke a laptop"),
                lambda: app.ask(enrolment.Laptops(self._site)),
            ),
        ]
        return [(steps, (str(place), title, about)) for place, (title, about, steps) in enumerate(doors, 1)]

    def actions(self) -> list[Action]:
        numbered = [self.step(cells[0], "", steps) for steps, cells in self.entries or ()]
        app, store = self.kiosk, self._site.store
        return [
            *self.on_selected("enter", _("Choose"), lambda steps: steps()),
            *([] if store.practice else [self.step("b", _("Backup"), lambda: make_backup(app, store))]),
            self.step("m", _("More"), lambda: more(app, store)),
            self.back(),
            *numbered,
        ]

    def reload(self) -> None:
        super().reload()
        store = self._site.store
        unsafe = not store.practice and store.journal.last_number() and not is_backed_up(store)
        self.complain(_("The records have changed since the last backup. Press B.") if unsafe else "")
        self.query_one("#context", Text).show(self.kiosk.context)  # another operator may have taken over

    async def _find(self) -> None:
        store = self._site.store
        if person := await self.kiosk.ask(Find(store, _("Type a name or an ID."))):
            await self.kiosk.ask(PersonPage(Case(store, person)))

    async def _models(self) -> None:
        from kiosk.tui.hospital.training import Readiness  # it loads the simulator

        await self.kiosk.ask(Readiness(self._site.store))
