"""What makes one simulated person differ from another, and from themselves on another day."""

import math
from dataclasses import dataclass
from random import Random

from device.simulated.field import INTACT, Field
from store.types.recording import Eye
from store.types.screen import Point

LASTING_SHARE = 0.4  # of a trait's variance within a group; the rest is drawn anew at each visit


@dataclass(frozen=True)
class Diagnosis:
    """What an examination would find."""

    name: str = "control"
    eye: Eye | None = None


@dataclass(frozen=True)
class EyeTraits:
    acuity_logmar: float = -0.05
    field: Field = INTACT
    wander_deg: float = 0.05  # slow movement of this eye alone
    squint_deg: Point = (0.0, 0.0)  # while both eyes are open


@dataclass(frozen=True)
class Traits:
    """One person on one day. The defaults are a healthy adult who tries hard."""

    age_years: int = 45
    left: EyeTraits = EyeTraits()
    right: EyeTraits = EyeTraits()
    sensitivity_db: float = 0.0  # of the whole field, against normal

    latency_s: float = 0.21  # mean, from a stimulus to the saccade towards it
    latency_spread: float = 0.18  # between saccades, as a share of the mean
    saccade_gain: float = 0.94
    saccade_scatter: float = 0.05  # as a share of the amplitude

    drift_deg_s: float = 0.25
    stripe_drift_deg_s: float = 0.1  # extra, along a grating's stripes
    microsaccade_hz: float = 0.9
    aim_deg: float = 0.1  # scatter of the point that is taken for the target

    pursuit_gain: float = 0.93
    tracking_delay_s: float = 0.11
    catch_up_deg: float = 0.9  # the error that sets off a saccade

    dwell_s: float = 0.28  # on each picture of a search
    revisit_chance: float = 0.08  # of going back to an earlier picture

    antisaccade_error_chance: float = 0.2
    early_look_chance: float = 0.03  # of looking at a stimulus before its cue
    hears: bool = True
    mistake_chance: float = 0.03  # of a wrong key when the answer is known

    lapse_hz: float = 1 / 150
    blink_hz: float = 0.2
    blink_s: float = 0.2
    pupil_mm: float = 4.0
    sway_cm: float = 0.8  # the head's furthest excursion
    sway_deg: float = 1.5

    def eye(self, side: Eye) -> EyeTraits:
        return self.left if side is Eye.LEFT else self.right


class Lot:
    """The random draws that make one person of a group, on one visit."""

    def __init__(self, group: str, seed: int, visit: int) -> None:
        self.lasting = Random(f"{group}/{seed}")
        self._today = Random(f"{group}/{seed}/{visit}")

    def normal(self) -> float:
        """A standard normal value, part of which stays with the person."""
        lasting, today = self.lasting.gauss(), self._today.gauss()
        return math.sqrt(LASTING_SHARE) * lasting + math.sqrt(1 - LASTING_SHARE) * today

    def around(self, median: float, spread: float) -> float:
        """A positive trait, whose logarithm has the standard deviation `spread`."""
        return median * math.exp(spread * self.normal())
