"""A tracker without frames, for cohorts: the person's true gaze with a real tracker's kinds of error."""

import math

import numpy as np

from device.simulated.person import Person
from device.tracker import HeadsetView, Slip
from store.types.arrays import Floats
from store.types.messages import Message, say
from store.types.recording import Calibration, Eye, EyeCalibration, Track
from store.types.screen import Point, Screen

NOISE_DEG = 0.05
SCALE_ERROR = 0.008  # left by a calibration, as a share of the angle from the centre
PUPIL_NOISE_MM = 0.02
DROPOUT_SHARE = 0.004  # of frames in which an open eye's pupil is not found
HIDDEN_BELOW = 0.6  # lid opening
SLIP_DEG_PER_MM = 5.0


class DirectTracker:
    def __init__(
        self, person: Person, screen: Screen, rate_hz: float = 30.0, noise_deg: float = NOISE_DEG
    ) -> None:
        self._person = person
        self._screen = screen
        self._rate_hz = rate_hz
        self._rng = np.random.default_rng(person.noise_seed)
        # Eyes and sittings differ in how well they are tracked, whatever the person's condition.
        self._noise_deg = noise_deg * self._rng.lognormal(0, 0.2, (2, 1, 1))
        self._scale = self._rng.normal(1, SCALE_ERROR, (2, 2, 1))
        self._correction_deg = np.zeros((2, 2, 1))
        self._calibrated: tuple[Eye, ...] = ()

    def latest(self, time_s: float) -> Point | None:
        """Without noise, since it is asked on every frame and steers only dwells on large areas."""
        sampled_s = time_s - time_s % (1 / self._rate_hz)
        if not self._calibrated or self._person.body.blinking(sampled_s):
            return None
        return self._person.path.at(sampled_s)

    def samples(self, start_s: float, end_s: float) -> tuple[Track, Track]:
        return self._tracks(start_s, end_s, self._calibrated)

    def view(self, viewing: Eye) -> HeadsetView:
        exposed = set(self._person.viewing.sides) - set(viewing.sides)
        advice = say("Cover the other eye.") if exposed else None
        return HeadsetView(distance_cm=self._screen.distance_cm, eye_advice=advice)

    def fault(self) -> Message | None:
        return None

    def calibrate(self, fit: Track, check: Track, viewing: Eye) -> Calibration:
        tracks = self._tracks(fit.time_s[0], fit.time_s[-1], viewing.sides)
        for index, track in enumerate(tracks):
            errors = _errors(track, fit)
            if np.isfinite(errors).any():
                self._correction_deg[index, :, 0] -= np.nanmedian(errors, axis=1)
        calibration = self._judge(check, viewing.sides)
        self._calibrated = calibration.good_eyes
        return calibration

    def slip(self, target: Point, start_s: float, end_s: float) -> Slip:
        return Slip.NONE

    def validate(self, check: Track) -> Calibration:
        return self._judge(check, self._calibrated)

    def close(self) -> None:
        """There is nothing to release."""

    def _judge(self, check: Track, eyes: tuple[Eye, ...]) -> Calibration:
        tracks = dict(zip(Eye.BOTH.sides, self._tracks(check.time_s[0], check.time_s[-1], eyes), strict=True))
        judged = []
        for eye in eyes:
            distances = np.hypot(*_errors(tracks[eye], check))
            kept = distances[np.isfinite(distances)]
            error = float(np.median(kept)) if kept.size else None
            share = kept.size / max(distances.size, 1)
            judged.append(
                EyeCalibration(
                    eye, error is not None and error <= 0.8 and share > 0.6, error, NOISE_DEG, share
                )
            )
        return Calibration(
            tuple(judged), None if all(each.accepted for each in judged) else say("Try again.")
        )

    def _tracks(self, start_s: float, end_s: float, eyes: tuple[Eye, ...]) -> tuple[Track, Track]:
        person, rng = self._person, self._rng
        times_s = (
            np.arange(math.ceil(start_s * self._rate_hz), math.floor(end_s * self._rate_hz) + 1)
            / self._rate_hz
        )
        if not times_s.size:
            return Track(), Track()
        gaze_deg = self._scale * person.gaze_deg(times_s) + self._correction_deg
        gaze_deg -= SLIP_DEG_PER_MM * np.array(person.slip_mm)[:, None]
        gaze_deg += self._noise_deg * rng.standard_normal(gaze_deg.shape)
        pupils_mm = person.body.pupil_mm(times_s) + rng.normal(0, PUPIL_NOISE_MM, (2, times_s.size))
        lost = (person.body.opening(times_s) < HIDDEN_BELOW) | (rng.random(pupils_mm.shape) < DROPOUT_SHARE)
        lost[[side not in eyes or side not in person.viewing.sides for side in Eye.BOTH.sides]] = True
        gaze_deg, pupils_mm = np.where(lost[:, None], np.nan, gaze_deg), np.where(lost, np.nan, pupils_mm)
        left, right = (Track(times_s, x, y, sizes) for (x, y), sizes in zip(gaze_deg, pupils_mm, strict=True))
        return left, right


def _errors(gaze: Track, target: Track) -> Floats:
    """Shape (x and y, samples), where the target has stood still for a while."""
    then, now = (
        np.array(
            [np.interp(gaze.time_s - ago_s, target.time_s, axis) for axis in (target.x_deg, target.y_deg)]
        )
        for ago_s in (0.35, 0.0)
    )
    errors: Floats = (np.array([gaze.x_deg, gaze.y_deg]) - now)[:, np.hypot(*(now - then)) < 0.01]
    return errors
