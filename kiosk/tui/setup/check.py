"""The guided equipment check, and its quick form for the morning."""

import asyncio
from contextlib import closing
from functools import partial

from kiosk.engine.setup.report import Depth, Report
from kiosk.engine.setup.session import CheckProcess, lines, summary
from kiosk.i18n import _
from kiosk.tui.app import KioskApp
from kiosk.tui.dialogs import Notice
from kiosk.tui.page import Action, Page
from store.types.keys import ARROWS, Control


class CheckPage(Page[None]):
    """Repeats what the window says, since a screen that stays black can say nothing."""

    def __init__(self, process: CheckProcess) -> None:
        super().__init__()
        self._process = process

    def heading(self) -> str:
        return _("Equipment check")

    def instruction(self) -> str:
        return _(self._process.prompt.text) if self._process.prompt else _("One moment...")

    def help(self) -> str:
        return _(
            "The keys work in this window and in the test's own. The left and right arrows make small "
            "changes; up and down make large ones. Nothing is saved until the check ends."
        )

    def actions(self) -> list[Action]:
        answers = self._process.prompt.keys if self._process.prompt else {}
        labels = {key: _(label) for key, label in answers.items()}
        labels |= {Control.STOP.value: _("Stop")} | dict.fromkeys(ARROWS, "")
        return [Action(key, label, partial(self._process.send, key)) for key, label in labels.items()]


async def check_equipment(app: KioskApp) -> Report | None:
    needed = _(
        "Plug in the headset and set up the screen where it will be used, in a dim room. You need a bank "
        "card and about three minutes. Do this again whenever the laptop, screen or headset changes."
    )
    if await app.ask(Notice(_("Equipment check"), _("Get the equipment ready."), text=needed)):
        return await _check(app, Depth.GUIDED)
    return None


async def check_cameras(app: KioskApp) -> bool:
    """Check the screen, stream the cameras, and confirm which is which. True if nothing needs mending."""
    return (await _check(app, Depth.MORNING)).ready


async def _check(app: KioskApp, depth: Depth) -> Report:
    with closing(CheckProcess(depth, app.settings)) as process:
        page = CheckPage(process)
        app.testing = True
        try:
            await app.push_screen(page)
            while (report := await asyncio.to_thread(process.poll)) is None:
                page.redraw()
        finally:
            app.end_test(page)
    await app.ask(Notice(_("Equipment check"), summary(report), text="\n".join(lines(report))))
    return report


class DoctorApp(KioskApp):
    """The guided check alone."""

    CSS_PATH = "../kiosk.tcss"
    report: Report | None = None

    def on_mount(self) -> None:
        self.flow(self._check, then=self.exit)

    async def _check(self) -> None:
        self.report = await check_equipment(self)
