"""Puts a model in the package, beside a witness by which a test tells when it has gone stale."""

import json
from pathlib import Path

import numpy as np

from kiosk.engine import models
from kiosk.engine.battery import Battery, Kind
from kiosk.engine.simulation import simulate
from scoring.model.model import Model
from store.files import write_whole


def ship(battery: Battery, model: Model) -> None:
    models.save(model, models.shipped_path(battery))
    write_whole(witness_path(battery), f"{json.dumps(witness(battery, model), indent=0)}\n".encode())


def witness_path(battery: Battery) -> Path:
    return models.shipped_path(battery).with_suffix(".json")


def witness(battery: Battery, model: Model) -> dict[str, str | float]:
    """The model's ID, and each feature summed over a typical and an affected person's rows."""
    measured = [battery.measure(simulate(battery, kind, 0)) for kind in (Kind.TYPICAL, Kind.AFFECTED)]
    sums = np.nansum(np.vstack([each.rows for each in measured]), axis=0)
    return {"model": model.id, **dict(zip(measured[0].names, sums.tolist(), strict=True))}
