"""Visual-field loss in adults: following a faint blob, one eye at a time."""

from dataclasses import replace
from typing import TYPE_CHECKING

from device.simulated.adults import GLAUCOMA, NEURO_OPHTHALMIC, field_adult
from kiosk.engine.battery import Battery, Question
from kiosk.i18n import _
from kiosk.plots import Chart, Map, Plot, Series
from scoring.recipe import TREE
from scoring.visual_field.eyes import MODES, ROUNDS, ScoredEye, score_eyes
from scoring.visual_field.field_map import HALF_HEIGHT_DEG, HALF_WIDTH_DEG, slowest_region, wait_map
from scoring.visual_field.labels import AXIS_LABELS, EYE_LABELS, LABELS, MODE_LABELS, REGION_LABELS
from scoring.visual_field.measure import FEATURE_VERSION, measure
from scoring.visual_field.properties import Curve, along, correlogram, error_distribution
from store.types.messages import say
from store.types.recording import Recording
from tasks.visual_field.protocol import NEEDS, PROTOCOL_VERSION, plan

if TYPE_CHECKING:
    from kiosk.engine.study import Study
    from kiosk.reports.page import Section

WAIT_VIEW_S = (0.2, 1.2)
ERROR_VIEW_DEG = (-12.0, 12.0)


def plots(recording: Recording) -> list[Plot]:
    """The field maps first, then each eye's correlograms and error distributions."""
    eyes = score_eyes(recording)
    maps = [_field_map(eye) for eye in eyes if eye.kept("displaced")]
    return [
        *maps,
        *(chart for eye in eyes for mode in MODES if eye.kept(mode) for chart in _charts(eye, mode)),
    ]


def _field_map(eye: ScoredEye) -> Map:
    finding = REGION_LABELS[slowest_region(eye.responses)]
    return Map(
        _("{eye}, field as the person sees it: {finding}", eye=EYE_LABELS[eye.side], finding=finding),
        _("Time to find the spot (s)"),
        wait_map(eye.responses),
        (-HALF_WIDTH_DEG, HALF_WIDTH_DEG),
        (-HALF_HEIGHT_DEG, HALF_HEIGHT_DEG),
        WAIT_VIEW_S,
    )


def _charts(eye: ScoredEye, mode: str) -> list[Chart]:
    title = _("{eye}, {detail}", eye=EYE_LABELS[eye.side], detail=MODE_LABELS[mode])
    axes = {_(label): along(eye.kept(mode), axis) for axis, label in AXIS_LABELS.items()}
    lags = _with_fits({label: correlogram(pairs) for label, pairs in axes.items()})
    errors = _with_fits({label: error_distribution(pairs) for label, pairs in axes.items()})
    return [
        Chart(title, _("Lag (s)"), _("Correlation of eye and spot speed"), lags),
        Chart(title, _("Distance from the spot (deg)"), _("Share of the time"), errors, ERROR_VIEW_DEG),
    ]


def _with_fits(curves: dict[str, Curve]) -> list[Series]:
    return [
        *(Series(label, curve.x, curve.y) for label, curve in curves.items()),
        *(Series(_("{axis}, fitted", axis=label), x, fit.at(x)) for label, (x, _y, fit) in curves.items()),
    ]


def analyses(study: "Study") -> "list[Section]":
    from kiosk.reports import visual_field  # it needs SciPy's statistics, so a screening must not import it

    return visual_field.analyses(study)


NOT_STUDIED = say("It was not made for eyes with a squint, shaking or weak sight since childhood.")

BATTERY = Battery(
    key="visual-field",
    title=say("Side-vision test"),
    condition=say("Visual-field loss"),
    protocol_version=PROTOCOL_VERSION,
    feature_version=FEATURE_VERSION,
    prevalence=0.035,
    ages_years=(18, 120),
    questions=(
        Question("squint", say("Does an eye turn in or out?"), True, NOT_STUDIED),
        Question("nystagmus", say("Do the eyes shake?"), True, NOT_STUDIED),
        Question(
            "low_acuity", say("Is sight worse than 6/36?"), True, say("It needs sight of 6/36 or better.")
        ),
        Question(
            "lazy_eye", say("Has one eye seen badly since childhood, even with glasses?"), True, NOT_STUDIED
        ),
        Question(
            "reading_glasses_missing",
            say("Does this person need reading glasses that are not here?"),
            True,
            say("It needs reading glasses, which were not there."),
        ),
    ),
    preparation=say("Reading glasses go on, if the person uses them. Have an eye patch ready."),
    needs=NEEDS,
    plan=plan,
    simulate=field_adult,
    measure=measure,
    labels=LABELS,
    plots=plots,
    recipe=replace(TREE, by_eye=True, hint_classes=("control", GLAUCOMA, NEURO_OPHTHALMIC)),
    analyses=analyses,
    rounds=ROUNDS,
    needed_to_refer=("displaced",),  # for the field map
)
