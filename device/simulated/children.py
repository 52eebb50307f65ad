"""Simulated children for the amblyopia and attention batteries."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

from device.simulated.manner import with_manner
from device.simulated.person import HEALTHY, Person
from device.simulated.traits import Diagnosis, EyeTraits, Lot, Traits
from store.types.recording import Eye

AMBLYOPIA_AGES_YEARS = (5, 12)
AMBLYOPIA_SHIFT = 2.5  # of unsteadiness, in standard deviations within a group
SQUINT_SHARE = 0.35  # of children with amblyopia
UNSTABLE_SQUINT_SHARE = 0.1  # of squints: the angle changes so much that the eye cannot be calibrated


def amblyopia_child(kind: str, seed: int, visit: int = 0) -> Person:
    """`kind` is "typical", "affected" or "restless"."""
    lot = Lot(f"amblyopia/{kind}", seed, visit)
    age_years = lot.lasting.randint(*AMBLYOPIA_AGES_YEARS)
    affected = kind == "affected"
    weaker = lot.lasting.choice(Eye.BOTH.sides)
    unsteadiness = lot.normal() + AMBLYOPIA_SHIFT * affected - 0.06 * (age_years - 8.5)

    def trait(median: float, growth: float) -> float:
        """Grows with unsteadiness, and has some spread of its own."""
        return lot.around(median * math.exp(growth * unsteadiness), 0.5 * abs(growth))

    fellow = EyeTraits(min(lot.lasting.gauss(-0.04, 0.05), 0.1), wander_deg=lot.around(0.05, 0.25))
    other = EyeTraits(
        min(fellow.acuity_logmar + lot.lasting.uniform(0, 0.06), 0.1), wander_deg=trait(0.05, 0.2)
    )
    if affected:
        acuity_logmar = lot.lasting.uniform(max(0.2, fellow.acuity_logmar + 0.2), 0.5)
        inwards_deg = lot.lasting.uniform(2, 6) if lot.lasting.random() < SQUINT_SHARE else 0.0
        squint_deg = (inwards_deg if weaker is Eye.LEFT else -inwards_deg, 0.0)
        other = replace(other, acuity_logmar=acuity_logmar, squint_deg=squint_deg)
        if inwards_deg and lot.lasting.random() < UNSTABLE_SQUINT_SHARE:
            other = replace(other, wander_deg=lot.around(1.3, 0.2))
    traits = Traits(
        age_years=age_years,
        left=other if weaker is Eye.LEFT else fellow,
        right=fellow if weaker is Eye.LEFT else other,
        latency_s=trait(0.23, 0.07),
        saccade_scatter=trait(0.07, 0.08),
        drift_deg_s=trait(0.3, 0.2),
        stripe_drift_deg_s=trait(0.18, 0.3),
        microsaccade_hz=trait(0.8, 0.1),
        aim_deg=lot.around(0.15, 0.3),
        pursuit_gain=1 - min(trait(0.11, 0.25), 0.6),
        tracking_delay_s=trait(0.12, 0.06),
        dwell_s=trait(0.29, 0.05),
        revisit_chance=min(trait(0.1, 0.28), 0.7),
    )
    diagnosis = Diagnosis("amblyopia", weaker) if affected else HEALTHY
    return Person(with_manner(traits, lot, restless=kind == "restless"), seed, visit, diagnosis)


@dataclass(frozen=True)
class _Group:
    """Means and standard deviations between children aged 8 to 13. Chances are on the probit scale."""

    antisaccade_errors: tuple[float, float]
    early_looks: tuple[float, float]
    latency_s: tuple[float, float]
    latency_spread: float


# These give the figures of Loe et al. 2009: antisaccade errors of 0.46 ± 0.21 against 0.61 ± 0.22, and
# fixation errors of 0.11 ± 0.14 against 0.26 ± 0.19. The spread of latencies is our own assumption.
_CONTROLS = _Group((-0.118, 0.617), (-1.604, 0.843), (0.233, 0.039), 0.22)
_ADHD = _Group((0.339, 0.685), (-0.780, 0.684), (0.227, 0.038), 0.24)
_STUDY_AGE_YEARS = NormalDist(10.5, 1.71)
AGE_CORRELATION = 0.35  # of each trait with youth, within the study's ages
INHIBITION_CORRELATION = 0.5  # between the two kinds of error, at one age
ATTENTION_AGES_YEARS = (5, 10)


def attention_child(kind: str, seed: int, visit: int = 0, age_years: int | None = None) -> Person:
    """`kind` is "typical", "affected" or "restless". Without an age, one that the battery takes is drawn."""
    lot = Lot(f"attention/{kind}", seed, visit)
    age_years = age_years or lot.lasting.randint(*ATTENTION_AGES_YEARS)
    group = _ADHD if kind == "affected" else _CONTROLS
    youth = -_STUDY_AGE_YEARS.zscore(age_years)
    impulsiveness = lot.normal()

    def value(mean_and_sd: tuple[float, float], own: float) -> float:
        mean, sd = mean_and_sd
        return mean + sd * (AGE_CORRELATION * youth + math.sqrt(1 - AGE_CORRELATION**2) * own)

    def chance(mean_and_sd: tuple[float, float]) -> float:
        shared, apart = math.sqrt(INHIBITION_CORRELATION), math.sqrt(1 - INHIBITION_CORRELATION)
        return NormalDist().cdf(value(mean_and_sd, shared * impulsiveness + apart * lot.normal()))

    traits = Traits(
        age_years=age_years,
        antisaccade_error_chance=chance(group.antisaccade_errors),
        early_look_chance=chance(group.early_looks),
        latency_s=max(value(group.latency_s, lot.normal()), 0.12),
        latency_spread=lot.around(group.latency_spread * (1 + 0.05 * youth), 0.22),
        saccade_scatter=lot.around(0.07, 0.2),
        drift_deg_s=lot.around(0.3, 0.2),
        aim_deg=lot.around(0.13, 0.2),
    )
    diagnosis = Diagnosis("adhd") if kind == "affected" else HEALTHY
    return Person(with_manner(traits, lot, restless=kind == "restless"), seed, visit, diagnosis)
