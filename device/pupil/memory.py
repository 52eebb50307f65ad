"""What the last clear sight of the pupil says about a new outline, and about where to look."""

from dataclasses import replace

from device.pupil.blobs import dark_blobs_of_size
from device.pupil.exposure import Exposure
from device.pupil.outline import Outline, refine
from device.pupil.rays import GRID, dark_and_contrast, sample
from store.types.arrays import Image

_BLOBS = 2
_SAME_SIZE = 1.15
_IRIS_SIZE = 1.5
_FAMILIAR_POWER, _STRANGE_POWER = 0.85, 2.0  # a confidence of 0.45 becomes usable, and one of 0.7 does not


def is_familiar(outline: Outline, known: Outline) -> bool:
    same_size = 1 / _SAME_SIZE < _growth(outline, known) < _SAME_SIZE
    return same_size and _same_shades(outline.dark, outline.contrast, known)


def in_the_light_of(known: Outline, outline: Outline) -> Outline:
    """A pupil keeps its size and shade through a blink; the iris between the lids is larger or paler."""
    if is_familiar(outline, known):
        return replace(outline, confidence=outline.confidence_under_lid**_FAMILIAR_POWER)
    if _growth(outline, known) > _IRIS_SIZE or outline.dark > known.dark + 0.6 * known.contrast:
        return replace(outline, confidence=outline.confidence**_STRANGE_POWER)
    return outline


def find_again(grey: Image, known: Outline, exposure: Exposure, held: Outline | None) -> Outline | None:
    """After a saccade or a blink: a spot of the same size and shades, unless it is the one already `held`."""
    for blob in dark_blobs_of_size(grey, known.ellipse.radius)[:_BLOBS]:
        guess = replace(known.ellipse, x=blob.x_px, y=blob.y_px)
        if held and is_familiar(held, known) and held.ellipse.reach(guess) < 0.5:
            return None
        if _same_shades(*dark_and_contrast(sample(grey, guess, GRID)), known):
            return refine(grey, guess, exposure)
    return None


def _growth(outline: Outline, known: Outline) -> float:
    return outline.ellipse.axes[0] / known.ellipse.axes[0]


def _same_shades(dark: float, contrast: float, known: Outline) -> bool:
    return dark < known.dark + known.contrast and contrast > 0.4 * known.contrast
