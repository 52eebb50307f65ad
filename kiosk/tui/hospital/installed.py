"""The models on this computer, and rolling one back."""

from collections.abc import Sequence

from kiosk.engine import models, registry
from kiosk.engine.battery import Battery
from kiosk.i18n import _
from kiosk.tui.day.parts import Column
from kiosk.tui.dialogs import YesNo
from kiosk.tui.hospital.parts import ListPage
from kiosk.tui.page import Action
from store.store import Store


class InstalledModels(ListPage[Battery]):
    def __init__(self, store: Store) -> None:
        super().__init__(Column(_("Test"), 0), Column(_("Approved"), 0), Column("", 14))
        self._store = store

    def heading(self) -> str:
        return _("Installed models")

    def instruction(self) -> str:
        if self.entries == []:
            return _("No model has come from the hospital yet.")
        return _("Roll a model back only if the hospital asks you to.")

    def help(self) -> str:
        return _(
            "A model arrives with a sync, signed by the hospital. Rolling it back returns to the one before. "
            "If there is none, tests are recorded but not judged. Results that were already given stay."
        )

    def read(self) -> Sequence[tuple[Battery, Sequence[str]]]:
        return [
            (battery, (_(battery.title), _approval(each), _state(each)))
            for battery in registry.batteries().values()
            for each in models.installed(battery, self._store.practice)
        ]

    def actions(self) -> list[Action]:
        return [self.back(), *self.on_selected("r", _("Roll back"), self._roll_back)]

    async def _roll_back(self, battery: Battery) -> None:
        question = _("Stop using the present model for this test?")
        if await self.kiosk.ask(YesNo(_("Roll back"), question, text=_(battery.title))):
            models.roll_back(battery, self._store.practice)
            self._store.audit.log("rolled a model back")


def _approval(installed: models.Installed) -> str:
    approval = installed.model and installed.model.approval
    return f"{approval.day.isoformat()} {approval.clinician}" if approval else installed.id


def _state(installed: models.Installed) -> str:
    if installed.problem:
        return _("Refused")
    if installed.rolled_back:
        return _("Rolled back")
    return _("In use") if installed.in_use else ""
