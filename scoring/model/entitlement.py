"""Whom a model may grade. No setting reaches these rules."""

from scoring.model.manifest import Harms, Manifest
from store.types.messages import Message, say
from store.types.result import Estimate, Evidence

MIN_PEOPLE_A_GROUP = 30
MIN_LOWER_BOUND = 0.70
MIN_LEAD_AUC = 0.05
RATE_TOLERANCE = 0.15  # cameras of one kind deliver slightly different rates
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


def harms(manifest: Manifest, prevalence: float) -> Harms:
    def errors(right: Estimate, people: float) -> Estimate:
        return Estimate(people * (1 - right.value), people * (1 - right.high), people * (1 - right.low))

    cases, held_out = SCREENED * prevalence, manifest.held_out
    return Harms(
        prevalence, cases, errors(held_out.sensitivity, cases), errors(held_out.specificity, SCREENED - cases)
    )
