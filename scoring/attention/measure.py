"""From an attention recording to the paper's 183 variables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring import quality
from scoring.attention.biomarkers import biomarkers, names
from scoring.attention.response import Response
from scoring.attention.viewing import ANTISACCADE, DELAYED, PROSACCADE, Viewing, eccentricity_deg, view
from scoring.measurements import Measurements
from scoring.signals import mean, median, standard_deviation
from scoring.trials import Count, shortfall
from store.types.messages import Message
from store.types.recording import Recording

FEATURE_VERSION = 1
TASKS = (PROSACCADE, ANTISACCADE, DELAYED)
ECCENTRICITIES_DEG = (7, 15, 20)
TRIALS_A_CONDITION = 4  # two sides, twice
MIN_VALID_SHARE = 0.8
MIN_TRIAL_VALID_SHARE = 0.5
MAX_NOISE_DEG = 0.25  # no dispersion rule is used here, but above this saccades of a degree are missed
MIN_PROSACCADES_REACHED = 0.5


def variable(task: str, eccentricity_deg: int, biomarker: str) -> str:
    return f"{task}.{biomarker}_at_{eccentricity_deg}"


CONDITIONS = [(task, eccentricity) for task in TASKS for eccentricity in ECCENTRICITIES_DEG]
NAMES = tuple(variable(*condition, name) for condition in CONDITIONS for name in names(condition[0]))


@dataclass(frozen=True)
class KeptTrial:
    task: str
    eccentricity_deg: int
    biomarkers: dict[str, float]
    response: Response


def is_usable(viewing: Viewing) -> bool:
    """A trial that the child gave up on counts, as in the paper, if the eyes were seen."""
    scored = viewing.gaze.between(viewing.onset_s, viewing.offset_s)
    return scored.measured_share(viewing.offset_s - viewing.onset_s) >= MIN_TRIAL_VALID_SHARE


def measure(recording: Recording) -> Measurements:
    """One row: each biomarker's mean over side and order, for each task and eccentricity."""
    viewings = [view(trial) for trial in recording.scored()]
    kept = [
        KeptTrial(each.trial.task, eccentricity_deg(each.trial), biomarkers(each), each.response)
        for each in viewings
        if is_usable(each)
    ]
    by_condition = {
        condition: [trial for trial in kept if (trial.task, trial.eccentricity_deg) == condition]
        for condition in CONDITIONS
    }
    row = [_mean(trials, name) for (task, _), trials in by_condition.items() for name in names(task)]
    qualities = [quality.trial_quality(each.gaze, each.trial.duration_s) for each in viewings]
    overall = quality.overall(recording, qualities, len(kept))
    by_task = {task: [trial for trial in kept if trial.task == task] for task in TASKS}
    poor = quality.tracking_problem(recording, overall, MIN_VALID_SHARE, MAX_NOISE_DEG)
    return Measurements(
        names=NAMES,
        rows=np.array([row]),
        row_eyes=(recording.seeing,),
        quality=overall,
        summary=_summary(by_task),
        problem=poor or _not_done(recording, by_task[PROSACCADE]) or _shortfall(recording, by_condition),
    )


def _mean(trials: Sequence[KeptTrial], biomarker: str) -> float:
    return mean(np.array([trial.biomarkers[biomarker] for trial in trials]))


def _not_done(recording: Recording, prosaccades: Sequence[KeptTrial]) -> Message | None:
    """Failing to look away or to wait is what is measured. Failing to look at the star is not taking part."""
    absent = _mean(prosaccades, "target_fixated") < MIN_PROSACCADES_REACHED
    return quality.COULD_NOT_DO if absent or quality.failed_practice(recording) else None


def _shortfall(recording: Recording, by_condition: dict[tuple[str, int], list[KeptTrial]]) -> Message | None:
    played = Counter((trial.task, eccentricity_deg(trial)) for trial in recording.scored())
    counts = [Count(TRIALS_A_CONDITION, played[each], len(kept)) for each, kept in by_condition.items()]
    return quality.INCOMPLETE if recording.abandoned else shortfall(recording, counts)


def _summary(by_task: dict[str, list[KeptTrial]]) -> dict[str, float]:
    """A few measures for people to read, over all eccentricities. Latencies are of correct first saccades."""
    toward, away, delayed = by_task[PROSACCADE], by_task[ANTISACCADE], by_task[DELAYED]
    toward_s = np.array([each.response.latency_s for each in toward if each.response.away is False])
    away_s = np.array([each.response.latency_s for each in away if each.response.away])
    return {
        "prosaccade.latency_s": median(toward_s),
        "prosaccade.latency_sd_s": standard_deviation(toward_s),
        "antisaccade.error_share": 1 - mean(np.array([each.response.away for each in away], dtype=float)),
        "antisaccade.latency_s": median(away_s),
        "antisaccade.target_fixated": _mean(away, "target_fixated"),
        "antisaccade.unrelated_fixations": _mean(away, "unrelated_fixations"),
        "delayed.early_share": mean(
            np.array([each.biomarkers["early_target_fixations"] for each in delayed]).clip(0, 1)
        ),
        "delayed.intrusive_saccade": _mean(delayed, "intrusive_saccade"),
    }
