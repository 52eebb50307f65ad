"""A battery's gaze plots and measures, one to a page."""

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import DataTable

from kiosk import wording
from kiosk.engine.battery import Battery
from kiosk.engine.models import model_for
from kiosk.i18n import _
from kiosk.plots import Spider
from kiosk.tui.page import Action, Page
from kiosk.tui.plot import PlotView
from scoring.model.manifest import NORMAL_Z
from store.types.recording import Recording
from store.types.result import Result

WIDEST_Z = 10  # where healthy people hardly differ, a larger figure means nothing more


class Detail(Page[None]):
    CSS_PATH = "screening.tcss"

    def __init__(self, battery: Battery, recording: Recording, result: Result) -> None:
        super().__init__()
        self._battery, self._result = battery, result
        self._plots = [plot for plot in battery.plots(recording) if not isinstance(plot, Spider)]
        model = model_for(battery, recording.simulated) if result.counts else None
        self._references = model.manifest.references if model else {}
        self._place = 0

    def heading(self) -> str:
        return f"{_(self._battery.title)}: {_('Details')} {self._place + 1}/{len(self._plots) + 1}"

    def instruction(self) -> str:
        said = f"{wording.verdict_word(self._result.verdict)}. {_(self._result.reason)}"
        if grading := self._result.grading:
            said += " " + _(
                "Chance of the condition: {chance}%.", chance=wording.percent(grading.probability)
            )
        return said

    def help(self) -> str:
        return _(
            "Z says how far a measure lies from those of the healthy people that the model was trained on, "
            "and ! marks one that is unusual. A single measure is not a diagnosis."
        )

    def body(self) -> ComposeResult:
        yield self._view()

    def actions(self) -> list[Action]:
        return [
            Action("right", _("Next"), lambda: self._turn(1)),
            Action("left", _("Previous"), lambda: self._turn(-1)),
            Action("escape", _("Back"), self.dismiss),
            Action("enter", "", self.dismiss),
        ]

    def _turn(self, pages: int) -> None:
        self._place = (self._place + pages) % (len(self._plots) + 1)
        body, view = self.query_one("#body"), self._view()
        body.remove_children()
        body.mount(view)
        view.focus()
        self.redraw()

    def _view(self) -> DataTable[Text] | PlotView:
        return PlotView(self._plots[self._place - 1]) if self._place else self._measures()

    def _measures(self) -> DataTable[Text]:
        table = DataTable[Text](cursor_type="row")
        table.add_columns(_("Measure"), _("Value"), *["Z"] * bool(self._references))
        for name, value in self._result.measures.items():
            cells = [_(self._battery.labels.get(name, name)), "-" if value is None else f"{value:.3g}"]
            if value is not None and name in self._references:
                cells.append(_z_text(self._references[name].z_score(value)))
            table.add_row(*map(Text, cells))
        return table


def _z_text(z_score: float) -> str:
    if abs(z_score) > WIDEST_Z:
        return f"> +{WIDEST_Z} !" if z_score > 0 else f"< -{WIDEST_Z} !"
    return f"{z_score:+.1f}{' !' * (abs(z_score) > NORMAL_Z)}"
