"""The amblyopia paper's cleaning chain, in degrees and seconds so that it holds at any rate."""

from enum import StrEnum

import numpy as np

from scoring.gaze import Gaze, cyclopean, pair
from scoring.signals import covered, filtered, half_window, hann, runs, savitzky_golay
from store.types.recording import Track
from store.types.sampling import NOWHERE
from store.types.screen import Point

MAX_SPEED_DEG_S = 1000.0
BLINK_MARGIN_S = 1 / 30
SHORTEST_BLINK_S = 0.02  # a briefer loss is a missed frame, with no lid to distort its neighbours
MAX_BRIDGE_S = 0.2
SMOOTHING_S = 5 / 30


class Smoothing(StrEnum):
    SAVITZKY_GOLAY = "savitzky-golay"
    LOW_PASS = "low-pass"


def drop_invalid(eye: Gaze, half_span_deg: Point | None = None) -> Gaze:
    """Remove samples that are off the screen or impossibly fast, and the edges of every loss."""
    invalid = ~eye.measured
    if half_span_deg:
        invalid |= (np.abs(eye.x_deg) > half_span_deg[0]) | (np.abs(eye.y_deg) > half_span_deg[1])
    invalid[1:] |= np.abs(eye.at_deg[1:] - eye.at_deg[:-1]) > MAX_SPEED_DEG_S / eye.rate_hz
    if not invalid.any():
        return eye
    starts, stops = runs(invalid)
    margin = (stops - starts >= SHORTEST_BLINK_S * eye.rate_hz) * round(BLINK_MARGIN_S * eye.rate_hz)
    invalid = covered(starts - margin, stops + margin, len(invalid))
    return Gaze(eye.time_s, np.where(invalid, NOWHERE, eye.at_deg), eye.rate_hz, ~invalid)


def bridge(gaze: Gaze, longest_s: float = MAX_BRIDGE_S) -> Gaze:
    """Fill short gaps with straight lines. Those at either end stay missing."""
    if gaze.measured.all():
        return gaze
    starts, stops = runs(~gaze.measured)
    short = (stops - starts <= round(longest_s * gaze.rate_hz)) & (starts > 0) & (stops < len(gaze.time_s))
    if not short.any():
        return gaze
    gaps = covered(starts[short], stops[short], len(gaze.time_s))
    at_deg = gaze.at_deg.copy()
    edges = np.array([starts[short] - 1, stops[short]]).T.ravel()
    at_deg[gaps] = np.interp(gaze.time_s[gaps], gaze.time_s[edges], at_deg[edges])
    return gaze.moved_to(at_deg)


def smooth(gaze: Gaze, smoothing: Smoothing = Smoothing.SAVITZKY_GOLAY) -> Gaze:
    weights = savitzky_golay if smoothing is Smoothing.SAVITZKY_GOLAY else hann
    return gaze.moved_to(filtered(gaze.at_deg, weights(half_window(SMOOTHING_S, gaze.rate_hz))))


def valid_eyes(left: Track, right: Track, half_span_deg: Point | None = None) -> tuple[Gaze, Gaze]:
    """Each eye is judged alone, so that one eye's glitch never reaches the mean."""
    left_gaze, right_gaze = pair(left, right)
    valid_left = drop_invalid(left_gaze, half_span_deg)
    return valid_left, valid_left if right_gaze is left_gaze else drop_invalid(right_gaze, half_span_deg)


def clean(left: Track, right: Track, half_span_deg: Point | None = None) -> Gaze:
    """The cyclopean stream with short gaps bridged, not yet smoothed."""
    return bridge(cyclopean(*valid_eyes(left, right, half_span_deg)))
