"""One eye's map from its pupil to a direction in the scene camera's axes, and on to the screen."""

from dataclasses import dataclass, replace

import numpy as np

from device.gaze.history import Sightings
from device.scene.viewpoint import to_screen_cm, turns_from_down
from store.types.arrays import Floats
from store.types.recording import Track
from store.types.screen import Screen

PUPIL_ARM_MM = 10.3  # from the eye's centre of rotation to the pupil as seen through the cornea
CAMERA_RANGE_MM = 35.0  # from an eye camera to the pupil


def terms(points: Floats) -> Floats:
    a, b = points.T
    return np.column_stack([np.ones(len(a)), a, b, a * a, a * b, b * b])


@dataclass(frozen=True, eq=False)
class Mapping:
    """A second-order polynomial, of pupil positions that are first centred and scaled to about radians."""

    origin: Floats  # (2,)
    scale: Floats  # (2, 2)
    coefficients: Floats  # (6, 2)
    roundness: float  # minor over major axis, at the origin

    def directions(self, centres: Floats) -> Floats:
        return terms((centres - self.origin) @ self.scale) @ self.coefficients

    def gaze_deg(self, centres: Floats, homographies: Floats, screen: Screen) -> Floats:
        return screen.cm_to_deg(to_screen_cm(self.directions(centres), homographies))

    def track(self, seen: Sightings, screen: Screen) -> Track:
        x_deg, y_deg = self.gaze_deg(seen.centres, seen.homographies, screen).T
        return Track(seen.time_s, x_deg, y_deg, self.pupil_mm(seen.axes))

    def shifted(self, shift: Floats) -> "Mapping":
        return replace(self, origin=self.origin + shift)

    @property
    def radians_per_width(self) -> Floats:
        """(2, 2), at the origin."""
        return self.scale @ self.coefficients[1:3]

    @property
    def quarter_turns(self) -> int:
        """Those that bring the eye camera's picture upright."""
        return turns_from_down(np.linalg.pinv(self.radians_per_width)[1])

    @property
    def mm_per_width(self) -> float:
        """The eye is the ruler: across the camera's line of sight, a radian moves the pupil by one arm."""
        return PUPIL_ARM_MM * float(np.linalg.svd(self.radians_per_width, compute_uv=False)[-1])

    def pupil_mm(self, axes: Floats) -> Floats:
        """A slant leaves the major axis whole, but takes the pupil further from the camera."""
        major, minor = axes.T
        further = 1 + (self.roundness - minor / major) * PUPIL_ARM_MM / CAMERA_RANGE_MM
        diameters: Floats = major * self.mm_per_width * further
        return diameters
