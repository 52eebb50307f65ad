"""What one test concluded, with everything that the conclusion rested on."""

from dataclasses import dataclass, field
from enum import StrEnum

from store.types.messages import Message, Value

# Tests that need no headset. A battery's test is named by its registry key.
RED_FLAGS = "red-flags"
ACUITY = "acuity"


class Verdict(StrEnum):
    """In the order in which they take the headline."""

    URGENT = "urgent"
    REFER = "refer"
    RETEST = "retest"
    PASS = "pass"
    UNGRADED = "ungraded"
    SKIPPED = "skipped"


class Evidence(StrEnum):
    SIMULATED = "simulated"
    CLINICAL = "clinical"


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Grading:
    """A model's part in a result. The probability and predictive values hold at `prevalence`."""

    model_id: str
    evidence: Evidence
    probability: float
    prevalence: float
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate


@dataclass(frozen=True)
class Result:
    test: str
    verdict: Verdict
    reason: Message
    counts: bool = True  # towards the headline; false where no model was entitled to grade
    unable: bool = False  # the person could not do the test, on working equipment
    grading: Grading | None = None
    measures: dict[str, float | None] = field(default_factory=dict)
    settings: dict[str, Value] = field(default_factory=dict)
