"""The one template environment. Everything that a template prints is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from kiosk.i18n import _
from kiosk.plots import Plot
from kiosk.reports.figures import interval, number


def _svg(plot: Plot) -> Markup:
    from kiosk.reports.svg import to_svg  # matplotlib is slow to import, and a slip has no plot

    return Markup(to_svg(plot))


ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.globals["_"] = _
ENVIRONMENT.filters.update(svg=_svg, interval=interval, number=number)


def render(template: str, /, **values: object) -> str:
    return ENVIRONMENT.get_template(template).render(**values)
