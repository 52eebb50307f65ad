"""What a frozen model says about itself. It describes groups, and names nobody who was tested."""

from dataclasses import dataclass
from datetime import date

from scoring.recipe import Learner
from store.types.result import Estimate, Evidence

MAD_TO_SD = 1.486
NORMAL_Z = 2.0  # a modified Z-score beyond this, either way, is unusual


@dataclass(frozen=True)
class Performance:
    """On people whom the model had not seen, each weighted by their chance of being examined."""

    cases: int
    controls: int
    auc: Estimate
    average_precision: Estimate
    sensitivity: Estimate
    specificity: Estimate
    accuracy: float
    precision: float | None  # None if nobody was referred
    f1: float
    brier: float
    calibration_error: float


@dataclass(frozen=True)
class Confounding:
    """The best AUC of data quality, site, headset, glasses or age without gaze, and the model's lead."""

    auc: float
    lead: Estimate


@dataclass(frozen=True)
class Reference:
    """A measure among confirmed healthy people."""

    median: float
    mad: float

    def z_score(self, value: float) -> float:
        """The modified Z-score."""
        return (value - self.median) / (MAD_TO_SD * self.mad)


@dataclass(frozen=True)
class Scope:
    """The recordings and people that a model was made for."""

    battery: str
    protocol_version: int
    feature_version: int
    rate_hz: tuple[float, float]
    ages_years: tuple[int, int]  # inclusive
    eligibility: tuple[str, ...]  # the keys of the battery's questions
    precision_deg: tuple[float, float]  # these three as in `Quality`
    calibration_error_deg: tuple[float, float]
    valid_share: tuple[float, float]


@dataclass(frozen=True)
class Manifest:
    scope: Scope
    evidence: Evidence  # simulated if even one session was
    learner: Learner
    seed: int
    features: tuple[str, ...]
    sessions: int
    sites: int
    last_day: date | None  # of its sessions, so that validation can keep to later ones
    held_out: Performance  # under the stopping rule, if there is one
    confounding: Confounding
    references: dict[str, Reference]  # by the names in a summary
    hint_classes: tuple[str, ...] = ()
    hint_confusion: tuple[tuple[int, ...], ...] = ()  # held out: a row a true class, a column a hinted one
    in_full: Performance | None = None  # without the stopping rule, if there is one


@dataclass(frozen=True)
class Harms:
    """What a clinician is shown before approving: the expected errors among 1,000 people screened."""

    prevalence: float
    cases: float
    missed_cases: Estimate
    false_referrals: Estimate


@dataclass(frozen=True)
class Approval:
    model_id: str
    clinician: str
    day: date
    shown: Harms
