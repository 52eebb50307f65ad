"""Attention in children: prosaccades, antisaccades and delayed saccades."""

from dataclasses import replace
from typing import TYPE_CHECKING

from device.simulated.children import attention_child
from kiosk.engine.battery import Battery, Question
from kiosk.i18n import _
from kiosk.plots import Chart, Plot, Series
from scoring.attention.labels import LABELS
from scoring.attention.measure import FEATURE_VERSION, measure
from scoring.attention.traces import toward_stimulus
from scoring.attention.viewing import ANTISACCADE, DELAYED, PROSACCADE
from scoring.recipe import BOOSTED
from store.types.messages import say
from store.types.recording import Recording
from tasks.attention.protocol import NEEDS, PROTOCOL_VERSION, plan

if TYPE_CHECKING:
    from kiosk.engine.study import Study
    from kiosk.reports.page import Section

CHARTS = (  # the task, its title, and the seconds shown
    (PROSACCADE, say("Looking at the star"), 1.0),
    (ANTISACCADE, say("Looking away from the star"), 1.5),
    (DELAYED, say("Waiting for the beep, which comes at 1 s"), 2.0),
)


def plots(recording: Recording) -> list[Plot]:
    """Each task's trials laid over one another, with the stimulus always upwards."""
    reach_deg = NEEDS.half_width_deg
    return [
        Chart(
            _(title),
            _("Time (s)"),
            _("Towards the star (deg)"),
            [Series(_("Gaze"), *toward_stimulus(trials, shown_s), "points")],
            (0, shown_s),
            (-reach_deg, reach_deg),
        )
        for task, title, shown_s in CHARTS
        if (trials := recording.scored(task))
    ]


def analyses(study: "Study") -> "list[Section]":
    from kiosk.reports import attention  # it trains, so a screening must not import it

    return attention.analyses(study)


BATTERY = Battery(
    key="attention",
    title=say("Attention test"),
    condition=say("ADHD"),
    protocol_version=PROTOCOL_VERSION,
    feature_version=FEATURE_VERSION,
    prevalence=0.05,
    ages_years=(5, 10),
    questions=(
        Question(
            "concern",
            say("Has a parent or teacher raised a concern about this child's attention?"),
            False,
            say("It is offered only after a parent's or teacher's concern."),
        ),
        Question(
            "attention_medicine",
            say("Does the child take medicine for attention?"),
            True,
            say("It cannot judge a child who is being treated."),
        ),
        Question(
            "deaf", say("Is the child hard of hearing?"), True, say("It needs the child to hear a beep.")
        ),
        Question("nystagmus", say("Do the eyes shake?"), True, say("It cannot measure eyes that shake.")),
    ),
    preparation=say("Find a quiet, private place and turn the sound up. Usual glasses stay on."),
    needs=NEEDS,
    plan=plan,
    simulate=attention_child,
    measure=measure,
    labels=LABELS,
    plots=plots,
    recipe=replace(BOOSTED, select_below_p=0.05),
    analyses=analyses,
    simulated_rate_hz=120.0,  # fast enough for all 183 variables
    needs_sound=True,
    vision_test=False,
    confidential=True,
)
