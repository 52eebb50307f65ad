"""A recording taken apart by eye and mode, and whether each eye's part can be judged."""

from dataclasses import dataclass, replace

import numpy as np

from scoring import quality
from scoring.signals import mean
from scoring.trials import Count, once_a_trial, shortfall
from scoring.visual_field.blinks import RATE_HZ
from scoring.visual_field.field_map import Response, responses
from scoring.visual_field.properties import RESPONSE_DELAY_S
from scoring.visual_field.tracking import MAX_LOST_SHARE, Tracking, align, clean
from store.types.messages import Message
from store.types.recording import SKIPPED, Eye, Recording, Trial

MODES = ("smooth", "displaced")
JUMP = "jump"
ROUNDS = 6
NEAR_DEG = 4.0
MIN_NEAR_SHARE = 0.35  # staring at the centre gives about 0.15


@dataclass(frozen=True)
class ScoredTrial:
    mode: str
    quality: quality.TrialQuality
    tracking: Tracking | None  # None if the trial is discarded
    responses: list[Response]


@once_a_trial
def _score(trial: Trial) -> ScoredTrial:
    track = trial.gaze(trial.viewing)
    gaze = clean(track, track)
    start_s, end_s = quality.scored_span_s(trial)
    during = quality.trial_quality(gaze.between(start_s, end_s), end_s - start_s)
    # Following the blob is jerky, and would be taken for noise, so precision is judged on the cross.
    found = replace(during, precision_deg=quality.precision_deg(gaze.between(0, start_s)))
    tracking = None if trial.event(SKIPPED) else align(gaze, trial.target, start_s, end_s)
    jumps_s = [event.time_s for event in trial.events if event.name == JUMP]
    return ScoredTrial(trial.task, found, tracking, responses(tracking, jumps_s) if tracking else [])


@dataclass(frozen=True)
class ScoredEye:
    side: Eye
    recording: Recording  # this eye's trials and calibrations alone
    trials: list[ScoredTrial]

    def kept(self, mode: str) -> list[Tracking]:
        return [trial.tracking for trial in self.trials if trial.mode == mode and trial.tracking]

    @property
    def responses(self) -> list[Response]:
        return [response for trial in self.trials for response in trial.responses]

    def near_share(self, mode: str) -> float:
        """Of the time, with the gaze near where the blob was a moment before."""
        delay = round(RESPONSE_DELAY_S * RATE_HZ)
        distances = [np.abs(trial.gaze_deg[delay:] - trial.blob_deg[:-delay]) for trial in self.kept(mode)]
        return mean(np.heaviside(NEAR_DEG - np.concatenate([np.empty(0), *distances]), 1))

    def tracking_problem(self) -> Message | None:
        qualities = [trial.quality for trial in self.trials]
        overall = quality.overall(self.recording, qualities, sum(len(self.kept(mode)) for mode in MODES))
        return quality.tracking_problem(self.recording, overall, 1 - MAX_LOST_SHARE)

    def shortfall(self, mode: str) -> Message | None:
        count = Count(ROUNDS, len(self.recording.scored(mode)), len(self.kept(mode)))
        return shortfall(self.recording, [count], ROUNDS)

    def problem(self) -> Message | None:
        return self.tracking_problem() or next(filter(None, map(self.shortfall, MODES)), None)

    def cannot_follow(self) -> bool:
        """The eye was tracked well, and did not keep to the blob. That is a finding, not bad data."""
        if self.tracking_problem():
            return False
        whole = [mode for mode in MODES if not self.shortfall(mode)]
        lost = any(self.near_share(mode) < MIN_NEAR_SHARE for mode in whole)
        return lost or (bool(whole) and quality.failed_practice(self.recording))


def score_eyes(recording: Recording) -> list[ScoredEye]:
    """Every eye that the person sees with, even if it has no trials. A covered eye's camera is ignored."""
    eyes = []
    for side in recording.seeing.sides:
        own = replace(
            recording,
            trials=tuple(trial for trial in recording.trials if trial.viewing is side),
            calibrations=tuple(
                attempt
                for attempt in recording.calibrations
                if any(each.eye is side for each in attempt.eyes)
            ),
        )
        eyes.append(ScoredEye(side, own, [_score(trial) for trial in own.scored()]))
    return eyes
