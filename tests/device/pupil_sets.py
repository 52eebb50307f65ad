"""The public stills and their labels."""

import csv
from typing import NamedTuple

import numpy as np

from device.footage import read_still


class Still(NamedTuple):
    grey: np.ndarray
    pupil: np.ndarray  # x, y and diameter; NaN where there is none
    blink: bool

    @property
    def is_open(self):
        return not self.blink and np.isfinite(self.pupil[0])

    @property
    def is_shut(self):
        return self.blink and np.isnan(self.pupil[0])


def read_stills(folder):
    with (folder / "labels.csv").open(encoding="utf-8") as labels:
        return [
            Still(
                read_still(folder / "frames" / row["frame"]),
                np.array([float(row[key] or "nan") for key in ("x_px", "y_px", "diameter_px")]),
                row["blink"] == "1",
            )
            for row in csv.DictReader(labels)
        ]
