"""Runs one test in the stimulus process, and shows the operator how it goes."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult

from device.process import Child, Closed
from kiosk.engine.updates import Ended, Failed, Header, Job, Live, Phase, Status, Update
from kiosk.i18n import _
from kiosk.tui.app import KioskApp
from kiosk.tui.page import Action, Page
from kiosk.tui.screening.monitors import FitMonitor, TrialMonitor
from kiosk.wording import test_title
from store.types.keys import ANSWER_KEYS, Control
from store.types.messages import say
from store.types.result import ACUITY
from store.types.screen import Screen

STARTING = Status(Phase.BRIEFING, say("Getting ready"), say("One moment..."))
DIED = Failed(say("The test stopped unexpectedly. Finished trials are saved."))
POLL_S = 0.1


class RunPage(Page[None]):
    CSS_PATH = "screening.tcss"

    def __init__(
        self, job: Job, preparation: str, press: Callable[[str], None], extra: Sequence[Action]
    ) -> None:
        super().__init__()
        self._job, self._press, self._extra = job, press, extra
        self._fit, self._trial = FitMonitor(preparation), TrialMonitor(tracked=job.test != ACUITY)
        self._fit.display = False
        self._geometry = Screen()
        self.status = STARTING

    def heading(self) -> str:
        return f"{test_title(self._job.test)}: {_(self.status.title)}"

    def instruction(self) -> str:
        return _(self.status.instruction)

    def help(self) -> str:
        if self.status.phase is Phase.FIT:
            return _(
                "Move each eye camera until the whole eye is in its picture, with a + on the pupil. The "
                "front camera must see the square markers in the screen's corners. The line under the "
                "pictures says what to fix."
            )
        return _(
            "The keys work in this window and in the test's own. P pauses, R repeats the trial, and Esc "
            "twice stops. The arrows, digits and space bar are for the person's answers. Every finished "
            "trial is saved at once."
        )

    def body(self) -> ComposeResult:
        yield self._fit
        yield self._trial

    def actions(self) -> list[Action]:
        practice, status = self._job.stand_in is not None, self.status
        running = status.phase in (Phase.CALIBRATION, Phase.TRIAL)
        controls = [
            (Control.GO, _("Go on"), status.waiting),
            (Control.PAUSE, _("Pause"), running),
            (Control.REPEAT, _("Repeat"), running),
            (Control.SKIP, _("Skip ahead"), practice and (running or status.waiting)),
            (Control.SKIP, _("Skip trial"), not practice and status.phase is Phase.TRIAL),
            (Control.STOP, _("Stop"), True),
        ]
        return [
            *(Action(key, label, partial(self._press, key)) for key, label, works in controls if works),
            *self._extra,
            *(Action(key, "", partial(self._press, key)) for key in ANSWER_KEYS),
        ]

    def take(self, update: Update) -> None:
        match update:
            case Header():
                self._geometry = update.recording.screen
            case Status() if update != self.status:
                self.status = update
                self._fit.display = update.phase is Phase.FIT
                self._trial.display = not self._fit.display
                self.redraw()
            case Live(headset=None):
                self._trial.show(update, self._geometry, self.status.phase is not Phase.CALIBRATION)
            case Live() if update.headset:
                self._fit.show(update.headset, update.markers_on_show)


async def run_test(
    app: KioskApp,
    job: Job,
    keep: Callable[[Update], None],
    *,
    preparation: str = "",
    way_out: tuple[str, str] | None = None,
    extra: Sequence[Action] = (),
) -> Ended | Failed | None:
    """`keep` sees every update first. `way_out` is a key and its label, which ends the run with None."""
    left = asyncio.Event()
    child = Child("kiosk.engine.runner")
    page = RunPage(job, preparation, child.send, [Action(*way_out, left.set), *extra] if way_out else extra)
    app.testing = True
    try:
        child.send(job)
        await app.push_screen(page)
        while not left.is_set():
            updates = await asyncio.to_thread(child.receive, POLL_S)
            stale = [update for update in updates if isinstance(update, Live)][:-1]
            for update in updates:
                if isinstance(update, Closed | Ended | Failed):
                    return DIED if isinstance(update, Closed) else update
                if not any(update is each for each in stale):
                    keep(update)
                    page.take(update)
        return None
    finally:
        child.close()
        app.end_test(page)
