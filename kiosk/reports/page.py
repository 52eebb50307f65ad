"""A hospital report as plain data, and the self-contained page made from it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kiosk.i18n import _, current_language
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
    if (language := current_language()) != "en":
        subtitle += " · " + _("Model-translated: a local clinician should check the wording.")
    return render("report.html", language=language, title=title, subtitle=subtitle, sections=sections)
