"""The scored part of a trial, cleaned: what each task's features are worked out from."""

from dataclasses import dataclass
from functools import cached_property

from scoring.amblyopia.options import Options
from scoring.cleaning import bridge, smooth, valid_eyes
from scoring.fixations import Fixation, by_dispersion
from scoring.gaze import Gaze, cyclopean
from scoring.quality import scored_span_s
from scoring.saccades import Movements, find_movements
from store.types.recording import Eye, Track, Trial
from store.types.screen import Point


@dataclass(frozen=True, eq=False)
class Viewing:
    trial: Trial
    half_span_deg: Point  # of the screen
    options: Options
    onset_s: float
    duration_s: float
    left: Gaze  # valid samples only; all missing if the stream is the other eye's
    right: Gaze
    unsmoothed: Gaze
    gaze: Gaze

    @cached_property
    def fixations(self) -> list[Fixation]:
        return by_dispersion(self.gaze, self.options.dispersion_deg, self.options.min_fixation_s)

    @cached_property
    def movements(self) -> Movements:
        return find_movements(self.unsmoothed)

    def per_minute(self, count: int) -> float:
        """Of the time in which gaze was seen, so that lost data does not lower a rate."""
        return 60 * count * self.gaze.rate_hz / int(self.gaze.measured.sum())


def view(trial: Trial, half_span_deg: Point, options: Options) -> Viewing:
    """Cleaned before it is cut, so that a gap across the onset is judged by its real length."""
    span_s = scored_span_s(trial)
    tracks = (trial.gaze(side) if side in options.stream.sides else Track() for side in Eye.BOTH.sides)
    left, right = valid_eyes(next(tracks), next(tracks), half_span_deg)
    unsmoothed = bridge(cyclopean(left, right))
    streams = (left, right, unsmoothed, smooth(unsmoothed, options.smoothing))
    return Viewing(
        trial,
        half_span_deg,
        options,
        span_s[0],
        span_s[1] - span_s[0],
        *(each.between(*span_s) for each in streams),
    )
