"""The shipped models, and variants of them that stop when a test needs them to."""

from dataclasses import replace
from functools import cache

import numpy as np

from kiosk.engine import models, registry
from scoring.model import file
from scoring.model.stopping import Boundary
from scoring.model.trees import NODE, Trees

PASS, REFER = 0.0, 1.0


@cache
def shipped(key):
    return file.read(models.shipped_path(registry.battery(key)))


def sure(battery, forecast, after):
    """The shipped model, with a rule that is in doubt until that round and then gives that forecast."""
    return forked(battery, "rounds", after - 0.5, 0.5, forecast)


def forked(battery, feature, limit, below, above):
    """The shipped model, with a forecast that asks one question."""
    model = shipped(battery.key)
    nodes = np.zeros(3, NODE)
    nodes[0] = ((*model.manifest.features, "rounds").index(feature), limit, 1, 2, False)
    trees = Trees(nodes, np.array([0]), np.array([[0.0], [below], [above]]), boosted=False)
    return replace(model, rule=replace(model.rule, forecast=trees, boundary=Boundary(0.05, 0.9)))
