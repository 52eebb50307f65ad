"""Watches fixation crosses for a headset that has moved. It only raises a suspicion; it never corrects.

A slip puts the gaze off the cross by the same amount every time, and in both eyes. An unsteady eye
wanders around the cross, and differently each time.
"""

from collections import deque
from collections.abc import Collection

import numpy as np

from device.tracker import Slip
from store.types.arrays import Floats
from store.types.recording import Eye, EyeCalibration, Track
from store.types.screen import Point

FINDING_S = 0.4  # for the eyes to reach the cross
MIN_FRAMES = 5
GROSS_DEG = 3.0  # half a millimetre of slip
DRIFT_DEG = 1.2
DRIFT_CROSSES = 3
NEAR_SHARE = 0.2  # of frames within GROSS_DEG of the cross, which shows that the mapping still reaches it
PATIENT_AFTER_FALSE_ALARMS = 2


class SlipWatch:
    def __init__(self) -> None:
        self._crosses: deque[dict[Eye, Floats]] = deque(maxlen=DRIFT_CROSSES)
        self._suspected = False
        self._false_alarms = 0

    def cross(self, gaze: tuple[Track, Track], target: Point, shown_s: float) -> Slip:
        """Given the left and right gaze while a cross was shown."""
        seen = {
            eye: np.column_stack([track.x_deg, track.y_deg])[
                np.isfinite(track.x_deg) & (track.time_s > shown_s + FINDING_S)
            ]
            - target
            for eye, track in zip(Eye.BOTH.sides, gaze, strict=True)
        }
        offsets = {eye: _offset_deg(errors) for eye, errors in seen.items() if len(errors) >= MIN_FRAMES}
        if not offsets:
            return Slip.NONE
        self._crosses.append(offsets)
        # Someone who keeps looking away must be off by the same amount twice running.
        gross_crosses = 1 if self._false_alarms < PATIENT_AFTER_FALSE_ALARMS else 2
        self._suspected = (
            all(self._persists(eye, GROSS_DEG, gross_crosses) for eye in offsets)
            or all(self._persists(eye, DRIFT_DEG, DRIFT_CROSSES) for eye in offsets)
            or any(self._persists(eye, GROSS_DEG, DRIFT_CROSSES) for eye in offsets)  # one camera knocked
        )
        return Slip.SUSPECTED if self._suspected else Slip.NONE

    def settle(self, had_slipped: bool) -> None:
        """Start afresh after a validation."""
        self._false_alarms += self._suspected and not had_slipped
        self._suspected = False
        self._crosses.clear()

    def _persists(self, eye: Eye, least_deg: float, crosses: int) -> bool:
        offsets = np.array([cross[eye] for cross in list(self._crosses)[-crosses:] if eye in cross])
        if len(offsets) < crosses:
            return False
        common = offsets.mean(axis=0)
        size_deg = np.linalg.norm(common)
        return bool(size_deg > least_deg and np.linalg.norm(offsets - common, axis=1).max() < size_deg / 2)


def shows_slip(outcomes: Collection[EyeCalibration]) -> bool:
    """Of a validation. One eye a little off is that eye's own doing, and must not be corrected."""
    gross = any((each.error_deg or 0) > GROSS_DEG for each in outcomes)
    return gross or not any(each.accepted for each in outcomes)


def _offset_deg(errors_deg: Floats) -> Floats:
    """Leaves out glances away, if the eye spent a fair part of the time near the cross."""
    near = np.linalg.norm(errors_deg, axis=1) < GROSS_DEG
    offset: Floats = np.median(errors_deg[near] if near.mean() >= NEAR_SHARE else errors_deg, axis=0)
    return offset
