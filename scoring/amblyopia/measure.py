"""From an amblyopia recording to the rows that a model sees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring import quality
from scoring.amblyopia import grating, pursuit, search
from scoring.amblyopia.options import Options
from scoring.amblyopia.viewing import Viewing, view
from scoring.measurements import Measurements
from scoring.signals import mean, median
from scoring.trials import MIN_KEPT_SHARE, Count, once_a_trial, shortfall
from store.types.arrays import Floats
from store.types.messages import Message
from store.types.recording import SKIPPED, Recording, Trial
from store.types.screen import Point

FEATURE_VERSION = 1
ROUNDS = 6
MIN_VALID_SHARE = 0.7
MAX_TRIAL_NOISE_DEG = 0.2  # above the recording's limit, because one short trial gives a rough estimate
AS_PUBLISHED = Options()


@dataclass(frozen=True)
class Task:
    name: str
    trials: int  # in all rounds together
    feature_names: tuple[str, ...]
    features: Callable[[Viewing], tuple[float, ...]]
    attended: Callable[[Viewing], bool]


TASKS = {
    task.name: task
    for task in (
        Task("search", 8, search.SearchFeatures._fields, search.features, search.attended),
        Task("grating", 72, grating.GratingFeatures._fields, grating.features, grating.attended),
        Task("pursuit", 6, pursuit.PursuitFeatures._fields, pursuit.features, pursuit.attended),
    )
}
NAMES = tuple(f"{task.name}.{name}" for task in TASKS.values() for name in task.feature_names)


@dataclass(frozen=True)
class ScoredTrial:
    quality: quality.TrialQuality
    tracked: bool
    features: tuple[float, ...] | None  # None if the trial is left out: not tracked, or not attended to


def score_trials(recording: Recording, task: str, options: Options = AS_PUBLISHED) -> list[ScoredTrial]:
    """One for each of `recording.scored(task)`."""
    return [_score(trial, recording.screen.half_span_deg, options) for trial in recording.scored(task)]


@once_a_trial
def _score(trial: Trial, half_span_deg: Point, options: Options) -> ScoredTrial:
    viewing, task = view(trial, half_span_deg, options), TASKS[trial.task]
    found = quality.trial_quality(viewing.unsmoothed, viewing.duration_s)
    tracked = found.valid_share >= MIN_VALID_SHARE and found.precision_deg <= MAX_TRIAL_NOISE_DEG
    kept = tracked and not trial.event(SKIPPED) and task.attended(viewing)
    return ScoredTrial(found, tracked, task.features(viewing) if kept else None)


def measure(recording: Recording, options: Options = AS_PUBLISHED) -> Measurements:
    """A row for each grating, joined with search and pursuit trials in rotation.

    Every task is then in every row, and can move the median over rows.
    """
    scored = {task: score_trials(recording, task, options) for task in TASKS}
    kept = [_kept_features(scored[name], task) for name, task in TASKS.items()]
    count = max(map(len, kept))
    rows = np.hstack([_in_rotation(features, count) for features in kept])
    overall = quality.overall(
        recording, [trial.quality for trials in scored.values() for trial in trials], sum(map(len, kept))
    )
    return Measurements(
        names=NAMES,
        rows=rows,
        row_eyes=(recording.seeing,) * count,
        quality=overall,
        summary=_summary(kept),
        problem=quality.tracking_problem(recording, overall, MIN_VALID_SHARE)
        or _shortfall(recording, scored),
    )


def _kept_features(trials: Sequence[ScoredTrial], task: Task) -> Floats:
    kept = [trial.features for trial in trials if trial.features]
    return np.array(kept, dtype=float).reshape(-1, len(task.feature_names))


def _in_rotation(features: Floats, count: int) -> Floats:
    if not len(features):
        return np.full((count, features.shape[1]), np.nan)
    return features[np.arange(count) % len(features)]


def _summary(kept: Sequence[Floats]) -> dict[str, float]:
    """Medians over trials, as in the paper. Most short trials have no small saccade, so rates are means."""
    columns = (column for features in kept for column in features.T)
    return {
        name: (mean if name.endswith("_per_min") else median)(column)
        for name, column in zip(NAMES, columns, strict=True)
    }


def _mostly_elsewhere(trials: Sequence[ScoredTrial]) -> bool:
    """The tracker followed the eyes, and the eyes did not follow the task."""
    ignored = sum(trial.tracked and not trial.features for trial in trials)
    return ignored > (1 - MIN_KEPT_SHARE) * len(trials)


def _shortfall(recording: Recording, scored: dict[str, list[ScoredTrial]]) -> Message | None:
    if quality.failed_practice(recording) or any(map(_mostly_elsewhere, scored.values())):
        return quality.COULD_NOT_DO
    counts = [
        Count(TASKS[task].trials, len(trials), sum(bool(trial.features) for trial in trials))
        for task, trials in scored.items()
    ]
    return quality.INCOMPLETE if recording.abandoned else shortfall(recording, counts, ROUNDS)
