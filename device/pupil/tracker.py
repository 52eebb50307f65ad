"""Follows the pupil from frame to frame, by the cheapest means that works.

In rising order of cost: keep the lock; fit again at the last place; look for a spot like the known pupil;
search the whole frame. Doubt builds up with every unsure frame, and a search is made when there is enough,
so that a blink costs little and a wrong answer cannot last.
"""

from device.pupil.confidence import ramp
from device.pupil.ellipse import USABLE_CONFIDENCE, Ellipse, Pupil
from device.pupil.exposure import Exposure, measure_exposure
from device.pupil.lock import Lock
from device.pupil.memory import find_again, in_the_light_of, is_familiar
from device.pupil.outline import Outline, refine
from device.pupil.search import MIN_SIDE_PX, TRIES, is_iris_of, search
from store.types.arrays import Image

_CLEAR = 0.67  # the confidence from which an outline is worth locking onto and remembering
_FALTERING = 0.75  # of the remembered confidence
_PATIENCE, _FIRST_PATIENCE = 24.0, 4.0  # frames of full doubt between searches, with a pupil known or not
_LEAST_DOUBT = 0.03
_TRIES_IF_KNOWN = 3
_EXPOSURE_FRAMES = 8
_MEMORY_FRAMES = 240  # a pupil unseen for longer may have changed its size


class PupilTracker:
    """One for each camera. Every answer is measured in its own frame: nothing is smoothed or predicted."""

    def __init__(self) -> None:
        self._shape: tuple[int, ...] = ()
        self._last: Ellipse | None = None  # in the frame before, if it was usable
        self._known: Outline | None = None  # the latest clear sight of the pupil
        self._frames_since_known = 0
        self._lock: Lock | None = None
        self._doubt = 0.0
        self._exposure: Exposure | None = None
        self._frames_since_exposure = 0

    def track(self, grey: Image, may_search: bool = True) -> Pupil | None:
        """The pupil in the next 8-bit grey frame. Use its centre only if it is `usable`."""
        if min(grey.shape) < MIN_SIDE_PX:
            return None
        if grey.shape != self._shape:
            self._shape, self._doubt = grey.shape, _PATIENCE
            self._last = self._known = self._exposure = None
        self._frames_since_known += 1
        self._frames_since_exposure += 1
        if self._frames_since_known > _MEMORY_FRAMES:
            self._known = None
        search_is_due = may_search and self._doubt >= (_PATIENCE if self._known else _FIRST_PATIENCE)
        pupil = (None if search_is_due else self._follow(grey)) or self._measure(grey, search_is_due)
        self._doubt += max(ramp(pupil.confidence if pupil else 0.0, 0.7, 0.4), _LEAST_DOUBT)
        return pupil

    def _follow(self, grey: Image) -> Pupil | None:
        followed = self._lock.follow(grey, self._last) if self._lock and self._last else None
        if followed is None:
            return None
        self._last, confidence = followed
        return self._last.as_pupil(confidence)

    def _measure(self, frame: Image, search_too: bool) -> Pupil | None:
        exposure, known = self._recent_exposure(frame), self._known
        grey = exposure.cleaned(frame)
        best = self._better(None, refine(grey, self._last, exposure), exposure) if self._last else None
        if known and not (best and _is_sound(best, known)):
            best = self._better(best, find_again(grey, known, exposure, best), exposure)
        if search_too:
            self._doubt = 0.0
            best = self._better(best, search(grey, exposure, _TRIES_IF_KNOWN if known else TRIES), exposure)

        self._last = self._lock = None
        if best is None:
            return None
        if best.confidence >= USABLE_CONFIDENCE:
            self._last = best.ellipse
        if best.confidence >= _CLEAR:
            self._known, self._frames_since_known, self._lock = best, 0, Lock(frame, best, exposure)
        return best.ellipse.as_pupil(best.confidence)

    def _recent_exposure(self, grey: Image) -> Exposure:
        if self._exposure is None or self._frames_since_exposure > _EXPOSURE_FRAMES:
            self._exposure, self._frames_since_exposure = measure_exposure(grey), 0
        return self._exposure

    def _better(self, held: Outline | None, found: Outline | None, exposure: Exposure) -> Outline | None:
        if found is None:
            return held
        if self._known:
            found = in_the_light_of(self._known, found)
        if held is None or is_iris_of(held, found, exposure):
            return found
        return found if found.confidence > held.confidence and not is_iris_of(found, held, exposure) else held


def _is_sound(outline: Outline, known: Outline) -> bool:
    enough = max(USABLE_CONFIDENCE, _FALTERING * known.confidence)
    return outline.confidence >= enough and is_familiar(outline, known)
