"""Amblyopia in children: counting animals, gratings and smooth pursuit."""

from typing import TYPE_CHECKING

import numpy as np

from device.simulated.children import amblyopia_child
from kiosk.engine.battery import Battery, Question
from kiosk.i18n import _
from kiosk.plots import Chart, Plot, Series
from scoring.amblyopia.labels import LABELS
from scoring.amblyopia.measure import AS_PUBLISHED, FEATURE_VERSION, ROUNDS, measure
from scoring.amblyopia.pursuit import target_deg
from scoring.amblyopia.viewing import Viewing, view
from scoring.recipe import FOREST
from store.types.messages import say
from store.types.recording import Recording
from tasks.amblyopia.protocol import NEEDS, PROTOCOL_VERSION, plan

if TYPE_CHECKING:
    from kiosk.engine.study import Study
    from kiosk.reports.page import Section

GRATING_VIEW_DEG = 3.0


def plots(recording: Recording) -> list[Plot]:
    """The last search and pursuit trials, and all gratings together."""

    def viewings(task: str) -> list[Viewing]:
        return [view(trial, recording.screen.half_span_deg, AS_PUBLISHED) for trial in recording.scored(task)]

    across, up, gaze = _("Across (deg)"), _("Up (deg)"), _("Gaze")
    width_deg, height_deg = recording.screen.half_span_deg
    charts: list[Plot] = []
    for each in viewings("search")[-1:]:
        path = Series(gaze, each.gaze.x_deg, each.gaze.y_deg)
        charts.append(
            Chart(
                _("Counting animals"), across, up, [path], (-width_deg, width_deg), (-height_deg, height_deg)
            )
        )
    if gratings := viewings("grating"):
        x_deg = np.concatenate([each.gaze.x_deg for each in gratings])
        y_deg = np.concatenate([each.gaze.y_deg for each in gratings])
        near = (-GRATING_VIEW_DEG, GRATING_VIEW_DEG)
        charts.append(
            Chart(_("Looking at stripes"), across, up, [Series(gaze, x_deg, y_deg, "points")], near, near)
        )
    for each in viewings("pursuit")[-1:]:
        time_s = each.gaze.time_s - each.onset_s
        traces = [
            Series(_("Target"), time_s, target_deg(each).real),
            Series(gaze, time_s, each.gaze.x_deg, "points"),
        ]
        charts.append(Chart(_("Following the dot"), _("Time (s)"), across, traces))
    return charts


def analyses(study: "Study") -> "list[Section]":
    from kiosk.reports import amblyopia  # it trains, so a screening must not import it

    return amblyopia.analyses(study)


BATTERY = Battery(
    key="amblyopia",
    title=say("Eye-movement test"),
    condition=say("Amblyopia"),
    protocol_version=PROTOCOL_VERSION,
    feature_version=FEATURE_VERSION,
    prevalence=0.014,
    ages_years=(5, 12),
    questions=(
        Question(
            "one_eye",
            say("Does this person see with one eye only?"),
            True,
            say("It needs sight in both eyes."),
        ),
        Question("nystagmus", say("Do the eyes shake?"), True, say("It cannot measure eyes that shake.")),
        Question(
            "glasses_missing",
            say("Are this person's usual glasses missing?"),
            True,
            say("It needs the usual glasses, which were not there."),
        ),
    ),
    preparation=say("Dim the room. Usual glasses stay on."),
    needs=NEEDS,
    plan=plan,
    simulate=amblyopia_child,
    measure=measure,
    labels=LABELS,
    plots=plots,
    recipe=FOREST,
    analyses=analyses,
    rounds=ROUNDS,
)
