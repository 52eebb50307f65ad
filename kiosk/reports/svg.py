"""Draws a plot as SVG that can stand inside an HTML page."""

import textwrap
import warnings
from io import StringIO

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from kiosk.plots import Bars, Chart, Map, Plot, Spider

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
WIDTH_IN = 4.8
HEIGHT_IN = 3.4


def to_svg(plot: Plot) -> str:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcParams.update(
            {
                "svg.fonttype": "none",
                "svg.hashsalt": plot.title,
                "text.parse_math": False,  # a site's name may hold dollar signs
                "font.size": 9,
                "axes.spines.top": False,
                "axes.spines.right": False,
                "axes.prop_cycle": cycler(color=COLOURS),
                "legend.frameon": False,
            }
        )
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with its own fonts
        figure = Figure(figsize=(WIDTH_IN, HEIGHT_IN), layout="constrained")
        figure.suptitle(textwrap.fill(plot.title, 58), fontsize=10, fontweight="bold")
        match plot:
            case Chart():
                _chart(figure, plot)
            case Bars():
                _bars(figure, plot)
            case Map():
                _map(figure, plot)
            case Spider():
                _spider(figure, plot)
        drawn = StringIO()
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "<svg" + drawn.getvalue().partition("<svg")[2]


def _chart(figure: Figure, chart: Chart) -> None:
    axes = figure.add_subplot(xlabel=chart.x_label, ylabel=chart.y_label)
    for series in chart.series:
        axes.plot(
            series.x, series.y, "-" if series.style == "line" else "o", label=series.label, markersize=3.5
        )
    if chart.x_range:
        axes.set_xlim(chart.x_range)
    if chart.y_range:
        axes.set_ylim(chart.y_range)
    axes.grid(alpha=0.25)
    if len(chart.series) > 1:
        figure.legend(loc="outside lower center", ncols=min(len(chart.series), 3))


def _bars(figure: Figure, bars: Bars) -> None:
    figure.set_figheight(max(2.0, 1.0 + 0.28 * len(bars.labels)))
    axes = figure.add_subplot(xlabel=bars.value_label)
    labels = [textwrap.fill(label, 44, max_lines=2, placeholder="…") for label in bars.labels]
    axes.barh(range(len(labels)), bars.values, tick_label=labels)
    axes.invert_yaxis()


def _map(figure: Figure, grid: Map) -> None:
    axes = figure.add_subplot(facecolor="#dddddd")
    lowest, highest = grid.value_range
    image = axes.imshow(
        grid.values, extent=(*grid.x_range, *grid.y_range), vmin=lowest, vmax=highest, interpolation="none"
    )
    figure.colorbar(image, label=grid.value_label, shrink=0.8)


def _spider(figure: Figure, spider: Spider) -> None:
    figure.set_figheight(WIDTH_IN)
    axes = figure.add_subplot(projection="polar")
    angles = np.linspace(0, 2 * np.pi, len(spider.labels), endpoint=False)
    for label, ring in spider.rings.items():
        axes.plot(np.append(angles, angles[:1]), np.append(ring, ring[:1]), label=label)
    axes.set_xticks(angles, [textwrap.fill(label, 16) for label in spider.labels], fontsize=7)
    figure.legend(loc="outside lower center", ncols=3)
