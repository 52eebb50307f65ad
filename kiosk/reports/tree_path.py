"""A decision tree, and one person's way through it, in words."""

import math

from kiosk.engine.battery import Battery
from kiosk.i18n import _
from scoring.measurements import Measurements
from scoring.model.model import Model
from scoring.model.trees import Step
from store.types.recording import Eye


def path_in_words(battery: Battery, model: Model, measurements: Measurements) -> list[str]:
    """For the hospital: the questions asked of each eye, and the hint. Empty unless the model is one tree."""
    sides = {Eye.LEFT: _("Left eye"), Eye.RIGHT: _("Right eye"), Eye.BOTH: _("Both eyes")}
    lines = []
    for explanation in model.explain(measurements):
        lines.append(sides[explanation.eye])
        lines += [f"  {_step(battery, step)}" for step in explanation.steps]
        referred = explanation.shares["affected"] >= model.threshold
        lines.append("  " + (_("So the tree refers.") if referred else _("So the tree does not refer.")))
    if hints := model.explain(measurements, hint=True):
        worse = min(hints, key=lambda each: each.shares[model.manifest.hint_classes[0]])
        shares = ", ".join(f"{name} {share:.0%}" for name, share in worse.shares.items())
        lines.append(_("Hint, which is no diagnosis: {shares}", shares=shares) + f" ({sides[worse.eye]})")
        lines += [f"  {_step(battery, step)}" for step in worse.steps]
    return lines


def _step(battery: Battery, step: Step) -> str:
    measure = _(battery.labels[step.feature]) if step.feature in battery.labels else step.feature
    if math.isnan(step.value):
        return _("{measure} could not be measured, so the usual value stood in.", measure=measure)
    return f"{measure}: {step.value:.3g} {'<=' if step.at_most else '>'} {step.limit:.3g}"
