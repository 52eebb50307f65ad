"""A Bayesian staircase: it keeps the probability of every threshold, and tests at their mean."""

from collections.abc import Sequence

import numpy as np

CHANCE = 0.25
LAPSES = 0.05  # the share of plainly seen letters that are still answered wrongly
SPREAD_LOGMAR = 0.055  # the logistic's scale; it is as steep as a normal curve with an SD of 0.09
THRESHOLDS_LOGMAR = np.linspace(-0.4, 1.4, 181)
BEYOND_LOGMAR = 0.1  # an eye that cannot read the largest letter is given one line more
ABOVE_LOGMAR = 0.02  # since guesses blur the answers below the threshold, those just above it say most
LARGEST_STEP_DOWN_LOGMAR = 0.3  # so that a child begins with a few easy letters
WITHIN_LOGMAR, SURE_SHARE = 0.1, 0.97  # it stops once this sure of being this close
FEWEST_LETTERS, MOST_LETTERS = 14, 28


class Staircase:
    """The threshold is the size at which half the letters are really seen, and 60% answered rightly."""

    def __init__(self, sizes_logmar: Sequence[float]) -> None:
        self._sizes_logmar = sizes_logmar
        self._belief = np.full(len(THRESHOLDS_LOGMAR), 1 / len(THRESHOLDS_LOGMAR))
        # Beyond the sizes that can be shown, thresholds cannot be told apart.
        self._reportable = THRESHOLDS_LOGMAR.clip(min(sizes_logmar), max(sizes_logmar) + BEYOND_LOGMAR)
        self._letters = 0
        self.size_logmar = max(sizes_logmar) - LARGEST_STEP_DOWN_LOGMAR

    @property
    def logmar(self) -> float:
        return float(self._belief @ self._reportable)

    @property
    def finished(self) -> bool:
        sure = self._belief @ (np.abs(self._reportable - self.logmar) <= WITHIN_LOGMAR) >= SURE_SHARE
        return self._letters >= (FEWEST_LETTERS if sure else MOST_LETTERS)

    def record(self, correct: bool) -> None:
        """Take in the answer to a letter of `size_logmar`, and choose the next size."""
        seen = 1 / (1 + np.exp((THRESHOLDS_LOGMAR - self.size_logmar) / SPREAD_LOGMAR))
        right = CHANCE + (1 - CHANCE - LAPSES) * seen
        self._belief *= right if correct else 1 - right
        self._belief /= self._belief.sum()
        self._letters += 1
        wanted_logmar = max(self.logmar + ABOVE_LOGMAR, self.size_logmar - LARGEST_STEP_DOWN_LOGMAR)
        self.size_logmar = min(self._sizes_logmar, key=lambda size: abs(size - wanted_logmar))
