"""A plot as plain data, so that one description serves both the terminal and a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from store.types.arrays import Floats

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Floats
    y: Floats
    style: Literal["line", "points"] = "line"


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    x_range: Range | None = None
    y_range: Range | None = None


@dataclass(frozen=True, eq=False)
class Bars:
    title: str
    value_label: str
    labels: Sequence[str]
    values: Floats


@dataclass(frozen=True, eq=False)
class Map:
    """Values on a grid whose first row is the top. NaN marks cells with too little data."""

    title: str
    value_label: str
    values: Floats
    x_range: Range
    y_range: Range
    value_range: Range


@dataclass(frozen=True, eq=False)
class Spider:
    """One spoke a label, and one ring of values for each group. Drawn in reports alone."""

    title: str
    labels: Sequence[str]
    rings: dict[str, Floats]


Plot = Chart | Bars | Map | Spider
