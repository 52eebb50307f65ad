"""Whom a model may grade. No setting reaches these rules."""

from scoring.measurements import Quality
from scoring.model.manifest import Harms, Manifest, Scope
from scoring.quality import TOO_MUCH_LOST, TOO_NOISY
from store.types.messages import Message, say
from store.types.result import Estimate, Evidence

MIN_PEOPLE_A_GROUP = 30
MIN_LOWER_BOUND = 0.70
MIN_LEAD_AUC = 0.05
RATE_TOLERANCE = 0.15  # cameras of one kind deliver slightly different rates
# How far a recording may lie beyond the quality that a model learned from.
WORSE_FACTOR = 1.5  # in noise or calibration error
MORE_LOST_SHARE = 0.05
CLEANER_FACTOR = 2.0
FINEST_DEG = 0.01  # less noise than this is lost in the rounding of stored gaze
SCREENED = 1000

SIMULATED = say("It learned from simulated people, so it cannot grade real ones.")


def shortfalls(manifest: Manifest) -> list[Message]:
    """Everything, apart from a clinician's approval, that keeps a model from grading real people."""
    held_out, confounding = manifest.held_out, manifest.confounding
    needs = [
        (manifest.evidence is Evidence.CLINICAL, SIMULATED),
        (
            min(held_out.cases, held_out.controls) >= MIN_PEOPLE_A_GROUP,
            say(
                "It has {cases} confirmed cases and {controls} controls, and needs {needed} of each.",
                cases=held_out.cases,
                controls=held_out.controls,
                needed=MIN_PEOPLE_A_GROUP,
            ),
        ),
        (
            held_out.sensitivity.low >= MIN_LOWER_BOUND,
            say(
                "Its sensitivity could be as low as {low:.1%}, but must be {needed:.0%} or more.",
                low=held_out.sensitivity.low,
                needed=MIN_LOWER_BOUND,
            ),
        ),
        (
            held_out.specificity.low >= MIN_LOWER_BOUND,
            say(
                "Its specificity could be as low as {low:.1%}, but must be {needed:.0%} or more.",
                low=held_out.specificity.low,
                needed=MIN_LOWER_BOUND,
            ),
        ),
        (
            confounding.lead.value >= MIN_LEAD_AUC and confounding.lead.low > 0,
            say(
                "Its AUC of {auc:.2f} is not clearly above the {other:.2f} that data quality, site, "
                "headset, glasses or age reach alone; test like cases and controls in the same way.",
                auc=held_out.auc.value,
                other=confounding.auc,
            ),
        ),
    ]
    return [shortfall for met, shortfall in needs if not met]


def too_poor(scope: Scope, quality: Quality) -> Message | None:
    """Well inside a battery's own gates, worse tracking than a model has met hides the signs it looks for."""
    if not quality.precision_deg <= WORSE_FACTOR * scope.precision_deg[1]:
        return TOO_NOISY
    if quality.valid_share < scope.valid_share[0] - MORE_LOST_SHARE:
        return TOO_MUCH_LOST
    if quality.calibration_error_deg > WORSE_FACTOR * scope.calibration_error_deg[1]:
        return say("The calibration was not exact enough.")
    return None


def too_clean(scope: Scope, quality: Quality) -> bool:
    """The model would take small movements, which noise had hidden from it, for signs. No retest helps."""
    return CLEANER_FACTOR * max(quality.precision_deg, FINEST_DEG) < scope.precision_deg[0]


def harms(manifest: Manifest, prevalence: float) -> Harms:
    def errors(right: Estimate, people: float) -> Estimate:
        return Estimate(people * (1 - right.value), people * (1 - right.high), people * (1 - right.low))

    cases, held_out = SCREENED * prevalence, manifest.held_out
    return Harms(
        prevalence, cases, errors(held_out.sensitivity, cases), errors(held_out.specificity, SCREENED - cases)
    )
