"""Finds the pupil in a frame, knowing nothing of earlier frames."""

from device.pupil.blobs import dark_blobs
from device.pupil.ellipse import Ellipse, Pupil
from device.pupil.exposure import Exposure, measure_exposure
from device.pupil.outline import Outline, capture
from store.types.arrays import Image

MIN_SIDE_PX = 16
TRIES = 8

_LOOKED_AT = 30  # blobs
_CERTAIN = 0.82  # past this confidence, only a spot inside the outline could change the answer
_SETTLED = 0.6  # past this one, a second start from the same spot would find the same outline
_BLOB_SAY = 0.1  # the power of a blob's strength in its outline's rank
_REAL_SPOT = 0.57  # past this confidence, a spot inside an outline is more than the grain of a pupil
_SAME_SIZE = 1.3


def find_pupil(grey: Image) -> Pupil | None:
    """The best ellipse in an 8-bit grey picture. Use its centre only if it is `usable`."""
    if min(grey.shape) < MIN_SIDE_PX:
        return None
    exposure = measure_exposure(grey)
    outline = search(exposure.cleaned(grey), exposure, TRIES)
    return outline.ellipse.as_pupil(outline.confidence) if outline else None


def search(grey: Image, exposure: Exposure, tries: int) -> Outline | None:
    """Fit outlines to the most promising dark spots, and keep the best that is not an iris."""
    ranked: list[tuple[float, Outline]] = []
    best = None
    for blob in dark_blobs(grey)[:_LOOKED_AT]:
        guess = Ellipse.circle(blob.x_px, blob.y_px, blob.radius_px)
        if best and best.confidence >= _CERTAIN and not best.ellipse.holds(guess):
            continue
        if any(_explains(outline, guess) for _, outline in ranked):
            continue
        if found := capture(grey, guess, exposure):
            # A pupil half under its lid must still beat the lashes and the iris, and then be refused.
            ranked.append((found.confidence_under_lid * blob.strength**_BLOB_SAY, found))
            best = _best_pupil(ranked, exposure)
        tries -= 1
        if not tries:
            break
    return best


def is_iris_of(outer: Outline, inner: Outline, exposure: Exposure) -> bool:
    """Nothing inside a pupil is darker, so whatever holds a dark spot that is more than noise is not one."""
    return (
        outer.ellipse.holds(inner.ellipse)
        and inner.confidence_under_lid > _REAL_SPOT
        and outer.dark - inner.dark > 0.06 * outer.contrast
        and inner.contrast * inner.ellipse.radius > 25 * exposure.noise
    )


def _explains(outline: Outline, guess: Ellipse) -> bool:
    same_size = 1 / _SAME_SIZE < guess.radius / outline.ellipse.radius < _SAME_SIZE
    return outline.confidence > _SETTLED and same_size and outline.ellipse.reach(guess) < 0.5


def _best_pupil(ranked: list[tuple[float, Outline]], exposure: Exposure) -> Outline:
    pupils = [pair for pair in ranked if not any(is_iris_of(pair[1], inner, exposure) for _, inner in ranked)]
    return max(pupils, key=lambda pair: pair[0])[1]
