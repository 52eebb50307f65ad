"""What goes on whatever is shown: blinks, head sway, the pupil's unrest and each eye's own wander."""

from bisect import bisect_right

import numpy as np

from device.simulated.traits import Traits
from store.types.arrays import Floats

BLINKS = 512  # then they repeat
CLOSING_S = 0.05
OPENING_S = 0.09
WAVES = 3  # in each signal


class Waves:
    """Smooth, unrepeating signals within -1 and 1, each a sum of sines from one band."""

    def __init__(self, signals: int, low_hz: float, high_hz: float, rng: np.random.Generator) -> None:
        self._rates_rad_s = 2 * np.pi * rng.uniform(low_hz, high_hz, (WAVES, signals, 1))
        self._phases_rad = rng.uniform(0, 2 * np.pi, (WAVES, signals, 1))

    def at(self, times_s: Floats) -> Floats:
        """Shape (signals, times)."""
        values: Floats = np.sin(self._rates_rad_s * times_s + self._phases_rad).sum(axis=0) / WAVES
        return values


WAVES_SD = (2 * WAVES) ** -0.5


class Body:
    """Every part is a function of time alone."""

    def __init__(self, traits: Traits, rng: np.random.Generator) -> None:
        self._traits = traits
        self._sway = Waves(6, 0.03, 0.3, rng)
        self._wander = Waves(4, 0.05, 0.5, rng)
        self._unrest = Waves(1, 0.02, 0.35, rng)
        shut_s = np.maximum(traits.blink_s * rng.gamma(9, 1 / 9, BLINKS) - CLOSING_S - OPENING_S, 0.02)
        open_s = (1 / traits.blink_hz - traits.blink_s) * rng.gamma(2, 1 / 2, BLINKS)
        spans_s = np.column_stack([open_s, np.full(BLINKS, CLOSING_S), shut_s, np.full(BLINKS, OPENING_S)])
        self._lid_times_s = spans_s.cumsum()
        self._lid_openings = np.tile([1.0, 0.0, 0.0, 1.0], BLINKS)
        self._lid_period_s = float(self._lid_times_s[-1])
        self._blink_edges_s: list[float] = self._lid_times_s.reshape(-1, 4)[:, ::3].ravel().tolist()

    def opening(self, times_s: Floats) -> Floats:
        openings: Floats = np.interp(times_s % self._lid_period_s, self._lid_times_s, self._lid_openings)
        return openings

    def blinking(self, time_s: float) -> bool:
        return bisect_right(self._blink_edges_s, time_s % self._lid_period_s) % 2 == 1

    def head(self, times_s: Floats) -> tuple[Floats, Floats]:
        """Offset in centimetres and rotation in degrees, each of shape (3, times)."""
        sway = self._sway.at(times_s)
        return self._traits.sway_cm * sway[:3], self._traits.sway_deg * sway[3:]

    def wander_deg(self, times_s: Floats) -> Floats:
        """Shape (left and right, x and y, times)."""
        sizes_deg = np.array([self._traits.left.wander_deg, self._traits.right.wander_deg]) / WAVES_SD
        wander_deg: Floats = sizes_deg[:, None, None] * self._wander.at(times_s).reshape(2, 2, -1)
        return wander_deg

    def pupil_mm(self, times_s: Floats) -> Floats:
        sizes_mm: Floats = self._traits.pupil_mm * (1 + 0.12 * self._unrest.at(times_s)[0])
        return sizes_mm
