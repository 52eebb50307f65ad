"""Figures and their intervals as text, for reports and commands."""

import math
from collections.abc import Mapping

from kiosk.i18n import _
from kiosk.output import print_json
from scoring.model.manifest import Harms, Performance
from store.types.result import Estimate

NOT_KNOWN = "n/a"


def number(value: float | None, form: str = ".3f") -> str:
    return NOT_KNOWN if value is None or math.isnan(value) else format(value, form)


def interval(estimate: Estimate, form: str = ".3f") -> str:
    if math.isnan(estimate.value):
        return NOT_KNOWN
    value, low, high = (format(each, form) for each in (estimate.value, estimate.low, estimate.high))
    return _("{value} ({low} to {high})", value=value, low=low, high=high)


def harms_in_words(harms: Harms) -> str:
    return _(
        "Among 1,000 people screened, {cases} of whom have the condition, expect {missed} missed cases and "
        "{false} false referrals.",
        cases=f"{harms.cases:.0f}",
        missed=interval(harms.missed_cases, ".1f"),
        false=interval(harms.false_referrals, ".0f"),
    )


def print_performance(performance: Performance, about: Mapping[str, object], as_json: bool) -> None:
    print_figures({**vars(performance), **about}, as_json)


def print_figures(figures: Mapping[str, object], as_json: bool) -> None:
    """In JSON an estimate is a plain number, with its interval under a key of its own."""
    if not as_json:
        for name, figure in figures.items():
            for line, text in enumerate(_lines(figure)):
                print(f"{'' if line else name.replace('_', ' '):<19} {text}")
        return
    estimates = {name: each for name, each in figures.items() if isinstance(each, Estimate)}
    values = {name: each.value for name, each in estimates.items()}
    intervals = {f"{name}_interval": (each.low, each.high) for name, each in estimates.items()}
    print_json({**figures, **values, **intervals})


def _lines(figure: object) -> list[str]:
    """A list gets a line for each item, and a tuple one line."""
    match figure:
        case Estimate():
            return [interval(figure)]
        case float():
            return [number(figure)]
        case list([_, *_]):
            return figure
        case tuple([_, *_]):
            return [", ".join(figure)]
        case None | []:
            return ["none"]
    return [str(figure)]
