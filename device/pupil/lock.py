"""The cheap path: moves a good outline along with its edges, for as long as they look as they did."""

import numpy as np

from device.pupil.confidence import ramp
from device.pupil.ellipse import Ellipse
from device.pupil.exposure import Exposure
from device.pupil.fit import WAVES, harmonic_fit
from device.pupil.outline import Outline
from device.pupil.rays import ALONG, GRID, RADII, Singles, column, sample, smoother_for
from store.types.arrays import Image

# After this many frames the outline is fitted afresh: sooner if part of it was hidden, because the lock
# would carry the error of that fit on after the lid has lifted.
_FEWEST_FRAMES, _EXTRA_FRAMES = 3, 50
_PASSES = 4
_KEPT = 0.82  # the share of the edge that must be unchanged
_ENERGY_CHANGE = 0.5  # of the sum of an edge's energy then and now; a factor of three
# These four are in radii.
_OFFSET = 0.08  # an edge further than this from the outline is not followed
_MISFIT = 0.04  # an edge that moves this far against the others has changed
_RESTING = 0.06
_RESHAPED = 0.08

_SAMPLED = slice(column(0.6), column(1.4) + 1)
_READ = slice(column(0.75), column(1.25) + 1)
_BAND = GRID[:, _SAMPLED].copy()
_MOMENTS = np.array([np.ones_like(RADII), RADII - 1], np.float32)[:, _READ]
_WAVES = WAVES.astype(np.float32)


class Lock:
    """Remembers where each edge lay beside the outline, so that an uneven pupil does not shift the answer."""

    def __init__(self, grey: Image, outline: Outline, exposure: Exposure) -> None:
        self._start = outline
        self._frames_left = (
            _FEWEST_FRAMES + _EXTRA_FRAMES * ramp(float(outline.weights.mean()), 0.55, 0.85) ** 2
        )
        self._across, along = smoother_for(outline.contrast, outline.ellipse.radius, exposure.noise)
        band = along[_SAMPLED]
        self._rise = (band / (band.sum(axis=0) + 1e-6)) @ ALONG[:, _READ]
        self._energy, self._offsets = self._edges(grey, outline.ellipse)
        weights = outline.weights * (np.abs(self._offsets) < _OFFSET) + 1e-3
        self._shares = (weights / weights.sum()).astype(np.float32)
        self._fit = harmonic_fit(weights).astype(np.float32)

    def follow(self, grey: Image, ellipse: Ellipse) -> tuple[Ellipse, float] | None:
        """The ellipse in the next frame, and the confidence in it. None when the lock no longer holds."""
        self._frames_left -= 1
        if self._frames_left < 0:
            return None
        for _ in range(_PASSES):
            energy, moved = self._edges(grey, ellipse)
            moved -= self._offsets
            misfit = moved - self._fit @ moved @ _WAVES
            changed = np.abs(misfit) > _MISFIT
            changed |= np.abs(energy - self._energy) > _ENERGY_CHANGE * (energy + self._energy)
            moved -= misfit * changed
            # Again, because the changed edges had pulled the first fit towards themselves.
            moved -= (moved - self._fit @ moved @ _WAVES) * changed
            waves = (self._fit @ moved).tolist()
            ellipse = ellipse.nudged(*waves)
            if max(map(abs, waves)) < _RESTING:
                kept = 1 - float(self._shares @ changed)
                holds = kept >= _KEPT and self._start.ellipse.reshaping(ellipse) < _RESHAPED
                return (ellipse, self._start.confidence * kept) if holds else None
        return None

    def _edges(self, grey: Image, ellipse: Ellipse) -> tuple[Singles, Singles]:
        """On each ray, the squared rise in brightness, and how far outside the ellipse its middle lies."""
        rise = np.maximum(self._across @ (sample(grey, ellipse, _BAND) @ self._rise), 1e-2)
        energy, moment = _MOMENTS @ (rise * rise).T
        return energy, moment / energy
