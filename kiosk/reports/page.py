"""A hospital report as plain data, and the self-contained page made from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kiosk.plots import Plot
from kiosk.reports.html import render


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    folded: bool = False  # long tables open on a click


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    tables: Sequence[Table] = ()
    plots: Sequence[Plot] = ()
    warnings: Sequence[str] = ()


def report_page(title: str, subtitle: str, sections: Sequence[Section]) -> str:
    return render("report.html", title=title, subtitle=subtitle, sections=sections)
