"""Following a moving dot: how closely, how smoothly and how soon."""

import math
from typing import NamedTuple

import numpy as np

from scoring.amblyopia.viewing import Viewing
from scoring.cleaning import SMOOTHING_S
from scoring.saccades import Saccade
from scoring.signals import covered, half_window, mean, median, runs, spread
from store.types.sampling import NOWHERE, Points, points

MIN_TARGET_DEG_S = 2.0
CATCH_UP_DEG = 1.5
ONSET_DEG_S = 5.0
ONSET_HELD_S = 0.1
FOLLOWING_WITHIN_DEG = 5.0  # eyes that stay at the centre are about 12 degrees off


class PursuitFeatures(NamedTuple):
    tracking_error_deg: float
    gain: float
    smooth_gain: float
    catch_up_saccades_per_min: float
    onset_latency_s: float
    eye_gap_sd_deg: float
    eye_error_difference_deg: float


def target_deg(viewing: Viewing) -> Points:
    """At the times of gaze, from the flips that were really shown."""
    flips = viewing.trial.target
    return np.interp(viewing.gaze.time_s, flips.time_s, points(flips))


def attended(viewing: Viewing) -> bool:
    return median(np.abs(viewing.gaze.at_deg - target_deg(viewing))) <= FOLLOWING_WITHIN_DEG


def features(viewing: Viewing) -> PursuitFeatures:
    gaze, target = viewing.gaze, target_deg(viewing)
    target_velocity = gaze.moved_to(target).velocity_deg_s
    moving = np.abs(target_velocity) > MIN_TARGET_DEG_S
    # Its length is the ratio of speeds, and its real part the gain along the target's direction.
    ratio = np.divide(gaze.velocity_deg_s, target_velocity, out=np.full(len(target), NOWHERE), where=moving)
    # Smoothing and the central difference spread a saccade this far.
    reach = half_window(SMOOTHING_S, gaze.rate_hz) + 1
    starts, stops = runs(~viewing.movements.steady)
    jumping = covered(starts + 1 - reach, stops + reach, len(target))
    catch_ups = sum(_catches_up(saccade, target) for saccade in viewing.movements.saccades)
    left_error, right_error = (np.abs(eye.at_deg - target) for eye in (viewing.left, viewing.right))
    return PursuitFeatures(
        tracking_error_deg=mean(np.abs(gaze.at_deg - target)),
        gain=median(np.abs(ratio)),
        smooth_gain=median(ratio.real[~jumping]),
        catch_up_saccades_per_min=viewing.per_minute(catch_ups),
        onset_latency_s=_onset_latency_s(viewing, target_velocity),
        eye_gap_sd_deg=spread(viewing.right.at_deg - viewing.left.at_deg),
        eye_error_difference_deg=abs(mean(left_error - right_error)),
    )


def _catches_up(saccade: Saccade, target: Points) -> bool:
    before, after = saccade.from_deg - target.item(saccade.first), saccade.to_deg - target.item(saccade.last)
    return saccade.amplitude_deg > CATCH_UP_DEG and abs(after) < abs(before)


def _onset_latency_s(viewing: Viewing, target_velocity: Points) -> float:
    gaze = viewing.gaze
    velocity = gaze.velocity_deg_s
    starts, stops = runs((np.abs(velocity) > ONSET_DEG_S) & ((velocity * target_velocity.conj()).real > 0))
    held = starts[stops - starts >= round(ONSET_HELD_S * gaze.rate_hz)]
    return float(gaze.time_s[held[0]]) - viewing.onset_s if len(held) else math.nan
