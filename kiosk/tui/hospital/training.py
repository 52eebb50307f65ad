"""From enough cases to an approved model on its way to the laptops."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from kiosk.engine import models
from kiosk.engine.battery import Battery
from kiosk.engine.hospital import lists, rehearsal
from kiosk.engine.hospital.models import release
from kiosk.home import data_folder
from kiosk.i18n import _
from kiosk.reports.figures import harms_in_words
from kiosk.tui.day.parts import Column
from kiosk.tui.dialogs import Entry, Notice
from kiosk.tui.hospital.installed import InstalledModels
from kiosk.tui.hospital.parts import HospitalPage, ListPage, open_in_browser, with_progress
from kiosk.tui.page import Action, Text
from kiosk.wording import percent_range
from scoring.model.entitlement import MIN_PEOPLE_A_GROUP, SIMULATED, harms, shortfalls
from scoring.model.file import SUFFIX
from scoring.model.model import Model
from store.files import write_whole
from store.store import Store
from store.sync.tally import Progress


class Readiness(ListPage[Battery]):
    def __init__(self, store: Store) -> None:
        super().__init__(*map(Column, lists.readiness_header(), (0, 6, 9, 13, 22)))
        self._store = store

    def heading(self) -> str:
        return _("Models")

    def instruction(self) -> str:
        return _(
            "A model needs at least {count} cases and {count} controls. Choose one to train.",
            count=MIN_PEOPLE_A_GROUP,
        )

    def help(self) -> str:
        return _(
            "These people have a usable recording and consented to training. A case was examined and has the "
            "condition; a control was examined and does not. The least is seldom enough: a model must also "
            "show that it is accurate. Training takes some minutes, and changes nothing until a clinician "
            "approves the model."
        )

    def read(self) -> Sequence[tuple[Battery, Sequence[str]]]:
        return lists.readiness_list(self._store)

    def actions(self) -> list[Action]:
        return [
            *self.on_selected("enter", _("Train"), self._train),
            *(
                self.on_selected("a", _("Add simulated patients"), self._simulate)
                if self._store.practice
                else []
            ),
            self.step("i", _("Installed"), lambda: self.kiosk.ask(InstalledModels(self._store))),
            self.back(),
        ]

    async def _simulate(self, battery: Battery) -> None:
        add = partial(
            rehearsal.add_simulated_patients, self._store, battery, rehearsal.PATIENTS, date.today()
        )
        await with_progress(self.kiosk, _("Add simulated patients"), add)

    async def _train(self, battery: Battery) -> None:
        prevalence = self.kiosk.settings.prevalence(battery)
        model, report = await with_progress(
            self.kiosk, _("Train"), partial(_trained, self._store, battery, prevalence)
        )
        await self.kiosk.ask(Review(self._store, model, report, prevalence))


def _trained(store: Store, battery: Battery, prevalence: float, progress: Progress) -> tuple[Model, Path]:
    """The model and its report are kept, so that `kiosk models approve` can finish the job another day."""
    from joblib import parallel_config

    from kiosk.engine import cohort, training  # scikit-learn takes over a second to load
    from kiosk.reports.model.pages import model_report

    # Worker processes cannot be started under Textual.
    with parallel_config(backend="threading", n_jobs=-1):
        trained = training.train(battery, cohort.stored(battery, store), progress=progress)
        page = model_report(trained, prevalence)
    stem = data_folder() / "trained" / trained.model.id
    models.save(trained.model, stem.with_suffix(SUFFIX))
    write_whole(report := stem.with_suffix(".html"), page.encode())
    store.audit.log("trained a model")
    return trained.model, report


class Review(HospitalPage[None]):
    def __init__(self, store: Store, model: Model, report: Path, prevalence: float) -> None:
        super().__init__()
        self._store, self._model, self._report = store, model, report
        self._harms, self._shortfalls = harms(model.manifest, prevalence), shortfalls(model.manifest)
        self._may_approve = self._shortfalls == [SIMULATED] * store.practice
        self._opened = self._sent = False

    def heading(self) -> str:
        return _("New model")

    def instruction(self) -> str:
        if not self._may_approve:
            return _("This model cannot be approved. The reasons are below.")
        return (
            _("Approve the model only if you accept these errors.")
            if self._opened
            else _("Read the report first.")
        )

    def help(self) -> str:
        return _(
            "The figures come from people whom the model had not seen, with 95% intervals. Sensitivity is "
            "the share of cases that it refers, and specificity the share of others that it passes. The "
            "report opens in the browser."
        )

    def body(self) -> ComposeResult:
        held_out = self._model.manifest.held_out
        figures = _(
            "Cases: {cases}. Controls: {controls}.\nSensitivity {sensitivity}. Specificity {specificity}.",
            cases=held_out.cases,
            controls=held_out.controls,
            sensitivity=percent_range(held_out.sensitivity),
            specificity=percent_range(held_out.specificity),
        )
        yield Text(f"{figures}\n{harms_in_words(self._harms)}", classes="card")
        yield VerticalScroll(
            *(Text(f"! {_(each)}", classes="day-note") for each in self._shortfalls),
            Text(_("Saved as {path}.", path=self._report), classes="muted"),
        )

    def actions(self) -> list[Action]:
        read = Action("r", _("Read the report"), self._read)
        approve = (
            [self.step("a", _("Approve and send"), self._approve)]
            if self._may_approve and self._opened
            else []
        )
        return [*approve, read, self.back()]

    def _read(self) -> None:
        open_in_browser(self._report)
        self._opened = True
        self.redraw()

    async def _approve(self) -> None:
        def signed(clinician: str) -> Model:
            return self._model.approved(clinician, self._harms, date.today(), rehearsal=self._store.practice)

        heading, text = _("Approve and send"), harms_in_words(self._harms)
        if approved := await self.kiosk.ask(
            Entry(heading, _("Type the name of the clinician who approves."), signed, text=text)
        ):
            release(self._store, approved)
            await self.kiosk.ask(Notice(heading, _("The model goes to every laptop with the next sync.")))
            self._sent = True

    def reload(self) -> None:
        if self._sent:
            self.dismiss()
