"""Finding blinks and glitches, and filling the gaps that they leave."""

import numpy as np

from scoring.gaze import Gaze
from scoring.signals import covered, runs
from store.types.arrays import Floats, Mask
from store.types.sampling import NOWHERE, Points

RATE_HZ = 60.0  # the paper's, at which its counts of samples below apply
BLINK_SPEED_DEG_S = 190.0
BLINK_MARGIN_S = 5 / RATE_HZ
FROZEN_S = (0.05, 0.6)  # how long a blink can make a tracker repeat its last position
GLITCH_DEG = 2.0
CONTEXT_SAMPLES = 10
ORDER = 3  # of the autoregression; ten samples support no more
LONGEST_MOVE_DEG = 30 / RATE_HZ  # so that a saccade cut off by a blink is not carried on
LONGEST_FILL_SAMPLES = 45


def find_blinks(gaze: Gaze) -> Mask:
    """A vertical spike and the flat line or missing data that follows it, with a margin on each side."""
    steps = np.diff(gaze.at_deg, prepend=NOWHERE)
    spiking = np.abs(steps.imag) * gaze.rate_hz > BLINK_SPEED_DEG_S
    starts, stops = runs(steps == 0)
    frozen_s = (stops - starts) / gaze.rate_hz
    held = (frozen_s >= FROZEN_S[0]) & (frozen_s <= FROZEN_S[1])
    silent = ~gaze.measured | covered(starts[held], stops[held], len(steps))
    starts, stops = runs(spiking | silent)
    spike_before_silence = np.append(spiking[:-1] & silent[1:], False).nonzero()[0]
    blinks = starts.searchsorted(spike_before_silence, side="right") - 1
    margin = round(BLINK_MARGIN_S * gaze.rate_hz)
    return covered(starts[blinks] - margin, stops[blinks] + margin, len(steps))


def find_glitches(at_deg: Points) -> Mask:
    """Single samples that leap away and straight back, as neither an eye nor the blob can."""
    away_deg = np.minimum(np.abs(at_deg[1:-1] - at_deg[:-2]), np.abs(at_deg[1:-1] - at_deg[2:]))
    glitches = np.zeros(len(at_deg), dtype=bool)
    glitches[1:-1] = (away_deg > GLITCH_DEG) & (away_deg > 2 * np.abs(at_deg[2:] - at_deg[:-2]))
    return glitches


def fill_gaps(at_deg: Points) -> Points:
    """Fade from a forecast made before each gap to one made backwards from after it.

    A gap longer than any blink stays missing: filling it would make lost data look like a lost blob.
    """
    missing = np.isnan(at_deg)
    starts, stops = runs(missing)
    short = stops - starts <= LONGEST_FILL_SAMPLES
    if not short.any() or missing.all():
        return at_deg
    starts, stops = starts[short], stops[short]
    lengths = stops - starts
    # Where a context reaches into another gap or past an end, straight lines stand in.
    reach = np.arange(CONTEXT_SAMPLES, 0, -1)
    context_at = np.concatenate([starts[:, None] - reach, stops[:, None] - 1 + reach])
    contexts = np.interp(context_at, (~missing).nonzero()[0], at_deg[~missing])
    x_deg, y_deg = np.split(_forecast(np.concatenate([contexts.real, contexts.imag]), int(lengths.max())), 2)
    forwards, backwards = np.split(x_deg + 1j * y_deg, 2)
    gap, step = (np.arange(lengths.max()) < lengths[:, None]).nonzero()
    fade = (step + 1) / (lengths[gap] + 1)
    filled = at_deg.copy()
    filled[starts[gap] + step] = (1 - fade) * forwards[gap, step] + fade * backwards[
        gap, lengths[gap] - 1 - step
    ]
    return filled


def _forecast(contexts: Floats, steps: int) -> Floats:
    """Continue each row by an autoregression of its moves. Shape (rows, steps).

    One fitted to positions would pull the gaze back to where it had been, which eyes do not do.
    """
    moves = np.diff(contexts).clip(-LONGEST_MOVE_DEG, LONGEST_MOVE_DEG)
    weights = _burg(moves)
    series = np.concatenate([moves[:, -ORDER:], np.empty((len(contexts), steps))], axis=1)
    for step in range(steps):
        series[:, step + ORDER] = np.vecdot(series[:, step : step + ORDER], weights)
    forecast: Floats = contexts[:, -1:] + series[:, ORDER:].cumsum(axis=1)
    return forecast


def _burg(series: Floats) -> Floats:
    """Each row's weights for its last values, oldest first. Burg's method never gives a runaway forecast."""
    forward, backward = series, series
    weights = np.empty((len(series), 0))
    for _ in range(ORDER):
        forward, backward = forward[:, 1:], backward[:, :-1]
        power = np.vecdot(forward, forward) + np.vecdot(backward, backward) + 1e-12
        reflection = (2 * np.vecdot(forward, backward) / power)[:, None]
        weights = np.concatenate([reflection, weights - reflection * weights[:, ::-1]], axis=1)
        forward, backward = forward - reflection * backward, backward - reflection * forward
    return weights
