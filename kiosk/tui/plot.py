"""Draws a `Plot` in the terminal."""

from itertools import cycle

import numpy as np
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual_plotext import PlotextPlot

from kiosk.i18n import _
from kiosk.plots import Bars, Chart, Map, Plot
from kiosk.tui.page import Text

MAX_POINTS = 1500  # more than a terminal has cells across, and quick to draw
# Series differ by mark as well as by colour.
MARKS = (("hd", (95, 179, 168)), ("+", (232, 195, 122)), ("o", (122, 162, 200)), ("x", (239, 131, 120)))
SHADES = "·░▒▓█"


class PlotView(Vertical):
    def __init__(self, plot: Plot) -> None:
        super().__init__(classes="card plot")
        self._plot = plot
        self.border_title = Content(plot.title)

    def compose(self) -> ComposeResult:
        plot = self._plot
        if isinstance(plot, Map):
            yield _MapView(plot)
            low, high = plot.value_range
            legend = f"{plot.value_label}: {low:g} {' '.join(SHADES)} {high:g}"
            yield Text(f"{legend}   ? {_('too little data')}", classes="muted")
        elif isinstance(plot, Chart | Bars):
            canvas = PlotextPlot()
            _draw_chart(canvas, plot) if isinstance(plot, Chart) else _draw_bars(canvas, plot)
            yield canvas
            if isinstance(plot, Chart) and len(plot.series) > 1:
                yield Text(_legend(plot))


def _draw_chart(canvas: PlotextPlot, chart: Chart) -> None:
    for place, series in enumerate(chart.series):
        known = np.flatnonzero(np.isfinite(series.x) & np.isfinite(series.y))
        shown = known[:: len(known) // MAX_POINTS + 1]
        if len(shown):
            mark, colour = MARKS[place % len(MARKS)]
            draw = canvas.plt.plot if series.style == "line" else canvas.plt.scatter
            draw(series.x[shown].tolist(), series.y[shown].tolist(), marker=mark, color=colour)
    canvas.plt.xlabel(f"{chart.x_label} → · {chart.y_label} ↑")
    if chart.x_range:
        canvas.plt.xlim(*chart.x_range)
    if chart.y_range:
        canvas.plt.ylim(*chart.y_range)


def _legend(chart: Chart) -> Content:
    """plotext's own takes a Chinese letter for one cell wide, which breaks the lines that it lies on."""
    return Content("   ").join(
        Content.styled(f"{'▞' if mark == 'hd' else mark} {series.label}", f"rgb{colour}".replace(" ", ""))
        for series, (mark, colour) in zip(chart.series, cycle(MARKS), strict=False)
    )


def _draw_bars(canvas: PlotextPlot, bars: Bars) -> None:
    known = np.flatnonzero(np.isfinite(bars.values))
    if len(known):
        canvas.plt.bar(
            [bars.labels[index] for index in known.tolist()], bars.values[known].tolist(), color=MARKS[0][1]
        )
    canvas.plt.xlabel(bars.value_label)


class _MapView(Text):
    DEFAULT_CSS = "_MapView { height: 1fr; content-align: center middle; }"

    def __init__(self, plot: Map) -> None:
        super().__init__()
        self._plot = plot

    def on_resize(self) -> None:
        plot, (width, height) = self._plot, self.size
        aspect = float(np.ptp(plot.x_range) / np.ptp(plot.y_range))
        width = min(width, round(2 * height * aspect))
        rows, columns = plot.values.shape
        if height >= rows and width >= columns:  # whole cells, so that all are the same size
            height, width = height // rows * rows, width // columns * columns
        values = plot.values[np.ix_(np.arange(height) * rows // height, np.arange(width) * columns // width)]
        levels = np.digitize(values, np.linspace(*plot.value_range, len(SHADES) + 1)[1:-1])
        shades = np.where(np.isnan(values), "?", np.array(list(SHADES))[levels])
        self.show("\n".join("".join(row) for row in shades))
