"""What a battery's scoring makes of a recording, before any model sees it."""

from dataclasses import dataclass, field

from store.types.arrays import Floats
from store.types.messages import Message
from store.types.recording import Eye


@dataclass(frozen=True)
class Quality:
    """How good the data is, apart from what the eyes did. NaN where there is no data."""

    rate_hz: float
    valid_share: float
    precision_deg: float
    calibration_error_deg: float
    kept_trial_share: float


@dataclass(frozen=True, eq=False)
class Measurements:
    """Feature rows for a model. A person's score is the median over an eye's rows, from the worse eye."""

    names: tuple[str, ...]  # "task.feature_unit", so that columns can be grouped by task
    rows: Floats  # (rows, names); missing is NaN
    row_eyes: tuple[Eye, ...]
    quality: Quality
    summary: dict[str, float] = field(default_factory=dict)  # one value a measure, for people to read
    problem: Message | None = None  # why the recording is too poor or incomplete to judge
    unable: Message | None = None  # the tracker worked, but the person could not do the task
