"""One trial as fixations and saccades: what the biomarkers are worked out from."""

from dataclasses import dataclass
from functools import cached_property

from scoring.attention.areas import Area, Layout
from scoring.attention.response import Response, first_response
from scoring.cleaning import clean
from scoring.fixations import Fixation, between_saccades
from scoring.gaze import Gaze
from scoring.quality import scored_span_s
from scoring.saccades import Saccade, find_movements
from store.types.recording import Trial

PROSACCADE, ANTISACCADE, DELAYED = "prosaccade", "antisaccade", "delayed"
CUE = "cue"

# How many smaller saccades are seen depends on the camera, so they count as part of a fixation.
MIN_SACCADE_DEG = 1.0
MERGE_WITHIN_S = 0.11
MIN_FIXATION_S = 0.06


@dataclass(frozen=True, eq=False)
class Viewing:
    trial: Trial
    layout: Layout
    onset_s: float
    offset_s: float
    gaze: Gaze  # of the whole trial, as are the two below
    all_fixations: list[Fixation]
    all_saccades: list[Saccade]

    @cached_property
    def fixations(self) -> list[Fixation]:
        """Those seen with the stimulus, the one on the cross included."""
        return [
            each for each in self.all_fixations if each.end_s > self.onset_s and each.start_s < self.offset_s
        ]

    @cached_property
    def areas(self) -> list[Area]:
        return [self.layout.area(fixation.at_deg) for fixation in self.fixations]

    @cached_property
    def saccades(self) -> list[Saccade]:
        return [each for each in self.all_saccades if self.onset_s <= each.start_s < self.offset_s]

    @property
    def go_s(self) -> float:
        """When the child may look at the target."""
        if self.trial.task != DELAYED:
            return self.onset_s
        cue = self.trial.event(CUE)
        return cue.time_s if cue else self.offset_s

    @cached_property
    def response(self) -> Response:
        during = [each for each in self.all_saccades if each.start_s < self.offset_s]
        return first_response(self.gaze, during, self.onset_s, self.layout.stimulus_deg)

    def time_within_s(self, fixation: Fixation) -> float:
        """The part of a fixation that falls in the scored span."""
        return min(fixation.start_s + fixation.duration_s, self.offset_s) - max(
            fixation.start_s, self.onset_s
        )


def eccentricity_deg(trial: Trial) -> int:
    return int(trial.conditions["eccentricity_deg"] or 0)


def view(trial: Trial) -> Viewing:
    """Looking off the screen is behaviour here, so it is not cleaned away."""
    gaze = clean(trial.left, trial.right)
    movements = find_movements(gaze)
    side = -1 if trial.conditions["side"] == "left" else 1
    return Viewing(
        trial,
        Layout(side * eccentricity_deg(trial), mirrored=trial.task == ANTISACCADE),
        *scored_span_s(trial),
        gaze,
        _merged(between_saccades(gaze, movements, MIN_FIXATION_S)),
        [saccade for saccade in movements.saccades if saccade.amplitude_deg >= MIN_SACCADE_DEG],
    )


def _merged(fixations: list[Fixation]) -> list[Fixation]:
    merged = fixations[:1]
    for later in fixations[1:]:
        earlier = merged[-1]
        if (
            later.start_s - earlier.end_s > MERGE_WITHIN_S
            or abs(later.at_deg - earlier.at_deg) >= MIN_SACCADE_DEG
        ):
            merged.append(later)
            continue
        weight = later.duration_s / (earlier.duration_s + later.duration_s)
        merged[-1] = earlier._replace(
            stop=later.stop,
            end_s=later.end_s,
            duration_s=later.start_s + later.duration_s - earlier.start_s,
            at_deg=earlier.at_deg + weight * (later.at_deg - earlier.at_deg),
        )
    return merged
