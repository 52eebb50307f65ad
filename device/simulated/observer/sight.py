"""What a person makes of the screen: where the target has been, and whether a faint thing is seen."""

import math
from bisect import bisect_right

from device.simulated.traits import Traits
from store.types.recording import Eye
from store.types.scene import Blob, Optotype, Scene
from store.types.screen import Point

# A healthy eye sees a blob of this size and contrast with a reserve that falls away from the fovea.
STANDARD_BLOB = Blob((0.0, 0.0), fwhm_deg=0.43, contrast=0.05)
FOVEAL_RESERVE_DB = 13.0
RESERVE_FALL_DB_PER_DEG = 0.28
SEEING_SLOPE_DB = 2.0
BLIND_SPOT_DEG = (15.0, -1.5)  # of a right eye
BLIND_SPOT_RADIUS_DEG = 2.7
ACUITY_SLOPE_LOGMAR = 0.03


def _logistic(value: float) -> float:
    return 0.5 + 0.5 * math.tanh(value / 2)


class Sight:
    def __init__(self, traits: Traits) -> None:
        self._traits = traits
        self.scene = Scene()
        self.viewing = Eye.BOTH
        self.times_s: list[float] = []  # with `places`, the target's trail since it appeared
        self.places: list[Point] = []

    def target_at(self, time_s: float) -> Point:
        times_s = self.times_s
        after = bisect_right(times_s, time_s)
        if after == 0 or after == len(times_s):
            return self.places[after and -1]
        (x0, y0), (x1, y1) = self.places[after - 1], self.places[after]
        share = (time_s - times_s[after - 1]) / (times_s[after] - times_s[after - 1])
        return x0 + share * (x1 - x0), y0 + share * (y1 - y0)

    def blob(self) -> Blob | None:
        for item in self.scene.items:
            if isinstance(item, Blob):
                return item
        return None

    def chance_to_see(self, blob: Blob, x_deg: float, y_deg: float) -> float:
        """In one glance, with the blob at that place relative to the line of sight."""
        energy = blob.contrast / STANDARD_BLOB.contrast * (blob.fwhm_deg / STANDARD_BLOB.fwhm_deg) ** 2
        reserve_db = FOVEAL_RESERVE_DB - RESERVE_FALL_DB_PER_DEG * math.hypot(x_deg, y_deg)
        deviation_db = -math.inf
        for side in self.viewing.sides:
            temporal_deg = x_deg if side is Eye.RIGHT else -x_deg
            if math.dist((temporal_deg, y_deg), BLIND_SPOT_DEG) > BLIND_SPOT_RADIUS_DEG:
                deviation_db = max(deviation_db, self._traits.eye(side).field.at(x_deg, y_deg))
        margin_db = reserve_db + 10 * math.log10(energy) + self._traits.sensitivity_db + deviation_db
        return _logistic(margin_db / SEEING_SLOPE_DB)

    def acuity_logmar(self) -> float:
        return min(self._traits.eye(side).acuity_logmar for side in self.viewing.sides)

    def chance_to_read(self, optotype: Optotype) -> float:
        """Without guessing. With guesses, four in five letters of the acuity's own size are right."""
        return _logistic(1 + (optotype.logmar - self.acuity_logmar()) / ACUITY_SLOPE_LOGMAR)
