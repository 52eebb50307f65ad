"""The tasks that end in a key: counting pictures, and naming gratings and letters."""

import math
from collections import deque
from collections.abc import Sequence
from random import Random

from device.simulated.observer.looking import Habit, Looking
from device.simulated.observer.sight import Sight
from device.simulated.traits import Traits
from store.types.keys import ARROWS, DIGITS
from store.types.scene import Gabor, Optotype, Picture

ANSWER_S = 0.8  # the median, from knowing an answer to pressing its key
ASK_AGAIN_S = 3.0  # a question that is still there by then is answered again
GRATING_THRESHOLD = 0.02  # contrast, at 6 cycles a degree and normal acuity


class Answering:
    def __init__(self, traits: Traits, sight: Sight, looking: Looking, rng: Random) -> None:
        self._traits = traits
        self._sight = sight
        self._looking = looking
        self._rng = rng
        self.presses: deque[tuple[float, str]] = deque()  # times and keys, in order

    def press(self, time_s: float, key: str) -> None:
        self.presses.append((time_s + ANSWER_S * self._rng.lognormvariate(0, 0.25), key))

    def count(self, time_s: float, pictures: Sequence[Picture], subject: str) -> Habit:
        """Read through the pictures row by row, going back now and then."""
        traits, rng = self._traits, self._rng
        in_order = sorted(pictures, key=lambda picture: (-round(picture.at[1]), picture.at[0]))
        while True:
            found = 0
            for index, picture in enumerate(in_order):
                time_s = yield from self._inspect(time_s, picture)
                found += picture.name == subject and rng.random() > traits.mistake_chance
                if index and rng.random() < traits.revisit_chance:
                    time_s = yield from self._inspect(time_s, rng.choice(in_order[max(index - 9, 0) : index]))
            self.press(time_s, DIGITS[min(found, 9)])
            time_s = yield from self._looking.fixate(time_s, in_order[-1].at, until_s=time_s + ASK_AGAIN_S)

    def name_orientation(self, time_s: float, grating: Gabor, key: str) -> Habit:
        threshold = GRATING_THRESHOLD * 10 ** (2 * self._sight.acuity_logmar())
        self._choose(time_s, key, chance_to_know=1 - math.exp(-((grating.contrast / threshold) ** 2)))
        return (yield from self._looking.fixate(time_s, grating.at, stripes_deg=grating.orientation_deg))

    def name_optotype(self, time_s: float, optotype: Optotype) -> Habit:
        while True:
            yield time_s
            self._choose(time_s, optotype.name, self._sight.chance_to_read(optotype))
            time_s = yield from self._looking.fixate(time_s, optotype.at, until_s=time_s + ASK_AGAIN_S)

    def _choose(self, time_s: float, key: str, chance_to_know: float) -> None:
        knows = self._rng.random() < chance_to_know * (1 - self._traits.mistake_chance)
        self.press(time_s, key if knows else self._rng.choice(ARROWS))

    def _inspect(self, time_s: float, picture: Picture) -> Habit:
        rng = self._rng
        spot = rng.gauss(picture.at[0], picture.size_deg / 8), rng.gauss(picture.at[1], picture.size_deg / 8)
        until_s = time_s + 0.04 + self._traits.dwell_s * rng.lognormvariate(0, 0.35)
        return self._looking.fixate(time_s, spot, until_s)
