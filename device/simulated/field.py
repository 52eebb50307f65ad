"""One eye's visual field, as loss on the 24-2 perimetry grid, and the common shapes of loss."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from store.types.arrays import Floats

CELL_DEG = 6.0
CELLS = 10  # a side, so the grid reaches 30 degrees each way
FOVEA_DEG = 1.5  # shared by the four central cells, which is why half-field loss spares it
_CENTRES_DEG = CELL_DEG * (np.arange(CELLS) - (CELLS - 1) / 2)
_X_DEG, _Y_DEG = np.meshgrid(_CENTRES_DEG, _CENTRES_DEG)


@dataclass(frozen=True)
class Field:
    """Deviation from normal sensitivity, negative where lost. Rows run upwards and columns rightwards."""

    deviation_db: tuple[tuple[float, ...], ...] = ((0.0,) * CELLS,) * CELLS

    def at(self, x_deg: float, y_deg: float) -> float:
        """The deviation at a place relative to the line of sight."""
        cells, middle = self.deviation_db, CELLS // 2
        if x_deg * x_deg + y_deg * y_deg < FOVEA_DEG**2:
            return max(*cells[middle - 1][middle - 1 : middle + 1], *cells[middle][middle - 1 : middle + 1])
        row, column = math.floor(y_deg / CELL_DEG) + middle, math.floor(x_deg / CELL_DEG) + middle
        return cells[min(max(row, 0), CELLS - 1)][min(max(column, 0), CELLS - 1)]

    def mirrored(self) -> "Field":
        """The same loss in the other eye, with nasal still nasal."""
        return Field(tuple(row[::-1] for row in self.deviation_db))


INTACT = Field()


def _field(deviation_db: Floats) -> Field:
    return Field(tuple(map(tuple, deviation_db.tolist())))


def from_points(x_deg: Floats, y_deg: Floats, deviation_db: Floats) -> Field:
    """A perimeter's result. Each cell takes its nearest tested point."""
    distances = np.hypot(_X_DEG[..., None] - x_deg, _Y_DEG[..., None] - y_deg)
    return _field(deviation_db[distances.argmin(axis=-1)])


_ECCENTRICITY_DEG = np.hypot(_X_DEG, _Y_DEG)
_ARC = (_ECCENTRICITY_DEG > 5) & (_ECCENTRICITY_DEG < 20) | (_X_DEG < -15) & (np.abs(_Y_DEG) < 12)

# The lost cells of a right eye. `right` and `up` are 1 or -1, and choose the side where a shape has one.
SHAPES: dict[str, Callable[[int, int], Floats]] = {
    "arcuate": lambda right, up: 1.0 * (_ARC & (up * _Y_DEG > 0)),
    "altitudinal": lambda right, up: 1.0 * (up * _Y_DEG > 0),
    "central": lambda right, up: np.exp(-((_ECCENTRICITY_DEG / 8) ** 2)),
    "constricted": lambda right, up: np.clip((_ECCENTRICITY_DEG - 5) / 8, 0, 1),
    "hemianopic": lambda right, up: 1.0 * (right * _X_DEG > 0),
    "quadrant": lambda right, up: 1.0 * ((right * _X_DEG > 0) & (up * _Y_DEG > 0)),
}


def loss(shape: str, depth_db: float, right: int = 1, up: int = 1) -> Field:
    return _field(-depth_db * SHAPES[shape](right, up))
