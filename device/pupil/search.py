"""Finds the pupil in a frame, knowing nothing of earlier frames."""

from device.pupil.blobs import dark_blobs
from device.pupil.ellipse import Ellipse, Pupil
from device.pupil.exposure import Exposure, measure_exposure
from device.pupil.outline import Outline, capture
from store.types.arrays import Image

_TRIES = 8
_CERTAIN = 0.8
_SEED = 0.15
_IN_C = 0.35
_IN_K = 0.15
_IN_S = 25
_SAME = 1.3


def find_pupil(grey: Image) -> Pupil | None:
    """The best ellipse in an 8-bit grey picture. Use its centre only if it is `usable`."""
    outline = search(grey, measure_exposure(grey))
    return outline.pupil if outline else None


def search(grey: Image, exposure: Exposure) -> Outline | None:
    found: list[tuple[float, Outline]] = []
    tries = 0
    best = None
    for blob in dark_blobs(grey):
        if best and best.confidence >= _CERTAIN and not _within(blob.circle, best.ellipse):
            continue
        if any(
            o.confidence > 0.6
            and o.ellipse.reach(blob.circle) < 0.5
            and 1 / _SAME < blob.circle.radius / o.ellipse.radius < _SAME
            for _, o in found
        ):
            continue
        if outline := capture(grey, blob.circle, exposure):
            found.append((outline.confidence * blob.strength**_SEED, outline))
            pupils = [
                (rank, o)
                for rank, o in found
                if not any(_is_iris_of(o, inner, exposure) for _, inner in found)
            ]
            best = max(pupils, key=lambda pair: pair[0])[1]
        tries += 1
        if tries == _TRIES:
            break
    return best


def _within(inner: Ellipse, outer: Ellipse) -> bool:
    return inner.radius < 0.7 * outer.radius and outer.reach(inner) < 0.85


def _is_iris_of(outer: Outline, inner: Outline, exposure: Exposure) -> bool:
    """Nothing inside a pupil is darker, so whatever holds a clear dark spot is not one."""
    return (
        _within(inner.ellipse, outer.ellipse)
        and inner.confidence > _IN_C
        and outer.dark - inner.dark > _IN_K * outer.contrast
        and inner.contrast * inner.ellipse.radius > _IN_S * exposure.noise
    )
