"""The laptop's side: one key to sync, and what has come back from the hospital."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from kiosk.engine.hospital import lists
from kiosk.engine.hospital.diagnoses import Findings
from kiosk.engine.triage import confidential
from kiosk.i18n import _
from kiosk.tui.day.parts import Column, Steps, introduce
from kiosk.tui.dialogs import Choice, Notice, YesNo
from kiosk.tui.hospital.enrolment import OwnFingerprint, enrol_with_hospital
from kiosk.tui.hospital.installed import InstalledModels
from kiosk.tui.hospital.parts import ListPage
from kiosk.tui.hospital.syncing import choose_drop, run_sync
from kiosk.tui.page import Action
from store.cases import Case
from store.store import Store
from store.sync.exchange import NotEnrolledError
from store.sync.keys import Role
from store.sync.site import Site

if TYPE_CHECKING:
    from kiosk.tui.app import KioskApp


async def sync(app: "KioskApp", store: Store) -> None:
    site = Site(store)
    if (place := await choose_drop(app, store)) is None:
        return
    if site.role is None and not await enrol_with_hospital(app, site, place, new_keys=True):
        return
    try:
        await run_sync(app, store, place)
    except NotEnrolledError as news:
        text = _("Telephone the hospital. If it has not replaced its keys, do not use this drop.")
        if await app.ask(Notice(_("Sync"), _(news.message), text=text)) and await enrol_with_hospital(
            app, site, place, new_keys=False
        ):
            await run_sync(app, store, place)


async def follow_up(app: "KioskApp", store: Store) -> None:
    await app.ask(FollowUp(store))


class FollowUp(ListPage[Case]):
    def __init__(self, store: Store) -> None:
        super().__init__(*map(Column, lists.follow_up_header(), (16, 11, 0, 10, 0)))
        self._store, self._within_days = store, self.kiosk.settings.sync.attend_within_days

    def heading(self) -> str:
        return _("People to follow up")

    def instruction(self) -> str:
        if self.entries == []:
            return _("Nobody needs following up.")
        return _("Reach these people, and ask them to go to the hospital.")

    def help(self) -> str:
        return _(
            "Did not attend: referred over {days} days ago, and no outcome has come. Newly referred: a new "
            "model graded their test after the day, so they do not know yet. Invited: they were not "
            "referred, but were drawn at random to check the test. Sync first, so that the list is up to "
            "date. A name leaves the list when the hospital has examined the person.",
            days=self._within_days,
        )

    def read(self) -> Sequence[tuple[Case, Sequence[str]]]:
        return lists.follow_up_list(self._store, date.today(), self._within_days)

    def actions(self) -> list[Action]:
        app, store = self.kiosk, self._store
        return [
            *self.on_selected("enter", _("Contact"), self._contact),
            self.step("o", _("Outcomes"), lambda: app.ask(Outcomes(store))),
            self.step("s", _("Sync"), lambda: sync(app, store)),
            self.step("m", _("Models and keys"), self._models_and_keys),
            self.back(),
        ]

    async def _contact(self, case: Case) -> None:
        await self.kiosk.ask(Notice(_("Contact"), introduce(case.person), text=lists.contact(case)))

    async def _models_and_keys(self) -> None:
        app, site = self.kiosk, Site(self._store)
        options: list[tuple[str, Steps]] = [
            (_("Installed models"), lambda: app.ask(InstalledModels(site.store)))
        ]
        if site.role:
            shown = OwnFingerprint(
                site.keys.card, _("Read these digits to the hospital, which must type them in.")
            )
            options.append((_("This computer's fingerprint"), lambda: app.ask(shown)))
        if site.role is Role.LAPTOP or not site.peers():
            options.append((_("Enrol with new keys"), lambda: self._enrol_afresh(site)))
        if steps := await app.ask(Choice(_("Models and keys"), _("What would you like to do?"), options)):
            await steps()

    async def _enrol_afresh(self, site: Site) -> None:
        text = _("Do this after restoring a lost laptop's backup. The hospital must then enrol this one.")
        if await self.kiosk.ask(YesNo(_("Enrol"), _("Make new keys for this laptop?"), text=text)) and (
            place := await choose_drop(self.kiosk, site.store)
        ):
            await enrol_with_hospital(self.kiosk, site, place, new_keys=True)


class Outcomes(ListPage[Case]):
    def __init__(self, store: Store) -> None:
        super().__init__(*map(Column, lists.outcome_header(), (10, 11, 18, 0)))
        self._store = store

    def heading(self) -> str:
        return _("Outcomes")

    def instruction(self) -> str:
        return (
            _("No outcome has come yet.")
            if self.entries == []
            else _("What the hospital found, newest first.")
        )

    def help(self) -> str:
        return _("Outcomes come with each sync. They are private: do not show this list to a school.")

    def read(self) -> Sequence[tuple[Case, Sequence[str]]]:
        return lists.outcome_list(self._store)

    def actions(self) -> list[Action]:
        return [*self.on_selected("enter", _("Details"), self._details), self.back()]

    async def _details(self, case: Case) -> None:
        found = [Findings.of(each) for each in case.diagnoses.values() if not confidential(each.battery)]
        text = "\n".join(f"{each.day}  {lists.outcome(each)}" for each in found)
        await self.kiosk.ask(Notice(_("Outcomes"), introduce(case.person), text=text))
