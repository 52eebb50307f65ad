"""Figures and their intervals as text, for reports and commands."""

import math
from collections.abc import Mapping

from store.types.result import Estimate

NOT_KNOWN = "n/a"


def number(value: float | None, form: str = ".3f") -> str:
    return NOT_KNOWN if value is None or math.isnan(value) else format(value, form)


def interval(estimate: Estimate, form: str = ".3f") -> str:
    if math.isnan(estimate.value):
        return NOT_KNOWN
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def flat_estimates(estimates: Mapping[str, Estimate]) -> dict[str, object]:
    """For JSON: each figure as a plain number, and its interval beside it."""
    return {name: each.value for name, each in estimates.items()} | {
        f"{name}_interval": (each.low, each.high) for name, each in estimates.items()
    }


def print_estimates(estimates: Mapping[str, Estimate]) -> None:
    for name, estimate in estimates.items():
        print(f"{name.replace('_', ' '):<18} {interval(estimate)}")
