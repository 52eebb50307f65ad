"""A tracker without frames, for cohorts: the person's true gaze with a real tracker's kinds of error."""

import math
from dataclasses import replace

import numpy as np

from device import advice
from device.gaze.path import holds
from device.gaze.slip import SlipWatch, shows_slip
from device.gaze.validation import judge
from device.simulated.person import Person
from device.tracker import HeadsetView, Slip
from store.types.arrays import Floats
from store.types.messages import Message
from store.types.recording import Calibration, Eye, Track
from store.types.screen import Point, Screen

# As measured with the real detector on the rendered headset, by tests/bench/simulator.py.
NOISE_DEG = 0.016
SCALE_ERROR = 0.012  # left by a calibration, as a share of the angle from the centre
PUPIL_NOISE_MM = 0.01
DROPOUT_SHARE = 0.001  # of frames in which an open eye's pupil is not found
HIDDEN_BELOW = 0.3  # lid opening
SLIP_DEG_PER_MM = 5.5


class DirectTracker:
    def __init__(
        self, person: Person, screen: Screen, rate_hz: float = 30.0, noise_deg: float = NOISE_DEG
    ) -> None:
        self._person = person
        self._screen = screen
        self._rate_hz = rate_hz
        rng = np.random.default_rng(person.noise_seed)
        # Eyes and sittings differ in how well they are tracked, whatever the person's condition.
        self._noise_deg = noise_deg * rng.lognormal(0, 0.3, (2, 1, 1))
        self._scale = rng.normal(1, SCALE_ERROR * rng.lognormal(0, 0.4), (2, 2, 1))
        self._correction_deg = np.zeros((2, 2, 1))
        self._calibrated: tuple[Eye, ...] = ()
        self._watch = SlipWatch()

    def latest(self, time_s: float) -> Point | None:
        """Without noise, since it is asked on every frame and steers only dwells on large areas."""
        sampled_s = time_s - time_s % (1 / self._rate_hz)
        if not self._calibrated or self._person.body.blinking(sampled_s):
            return None
        return self._person.path.at(sampled_s)

    def samples(self, start_s: float, end_s: float) -> tuple[Track, Track]:
        person, first = self._person, math.ceil(start_s * self._rate_hz)
        times_s = np.arange(first, math.floor(end_s * self._rate_hz) + 1) / self._rate_hz
        if not times_s.size:
            return Track(), Track()
        rng = np.random.default_rng((person.noise_seed, abs(first)))  # whatever was asked for before
        gaze_deg = self._scale * person.gaze_deg(times_s) + self._correction_deg
        gaze_deg -= SLIP_DEG_PER_MM * np.array(person.slip_mm)[:, None]
        gaze_deg += self._noise_deg * rng.standard_normal(gaze_deg.shape)
        pupils_mm = person.body.pupil_mm(times_s) + rng.normal(0, PUPIL_NOISE_MM, (2, times_s.size))
        lost = (person.body.opening(times_s) < HIDDEN_BELOW) | (rng.random(pupils_mm.shape) < DROPOUT_SHARE)
        lost[
            [side not in self._calibrated or side not in person.viewing.sides for side in Eye.BOTH.sides]
        ] = True
        gaze_deg, pupils_mm = np.where(lost[:, None], np.nan, gaze_deg), np.where(lost, np.nan, pupils_mm)
        left, right = (Track(times_s, x, y, sizes) for (x, y), sizes in zip(gaze_deg, pupils_mm, strict=True))
        return left, right

    def view(self, viewing: Eye) -> HeadsetView:
        exposed = (advice.COVER[side] for side in self._person.viewing.sides if side not in viewing.sides)
        return HeadsetView(distance_cm=self._screen.distance_cm, eye_advice=next(exposed, None))

    def fault(self) -> Message | None:
        return None

    def calibrate(self, fit: Track, check: Track, viewing: Eye) -> Calibration:
        """Takes out each eye's constant error, as a real calibration does with a squint or a slip."""
        self._calibrated, self._watch = viewing.sides, SlipWatch()
        for correction_deg, gaze in zip(self._correction_deg, self._during(fit), strict=True):
            correction_deg[:, 0] -= _constant_error_deg(gaze, fit)
        return self._judge(check)

    def slip(self, target: Point, start_s: float, end_s: float) -> Slip:
        return self._watch.cross(self.samples(start_s, end_s), target, start_s)

    def validate(self, check: Track) -> Calibration:
        """Corrects nothing, so a slip is followed by a new calibration."""
        outcome = self._judge(check)
        slipped = shows_slip(outcome.eyes)
        self._watch.settle(slipped)
        return replace(outcome, slipped=slipped)

    def close(self) -> None:
        """There is nothing to release."""

    def _judge(self, check: Track) -> Calibration:
        tracks = zip(Eye.BOTH.sides, self._during(check), strict=True)
        eyes = tuple(judge(side, gaze, check) for side, gaze in tracks if side in self._calibrated)
        outcome = Calibration(eyes, advice.about_calibration(eyes, screen_seen_share=1.0))
        self._calibrated = outcome.good_eyes
        return outcome

    def _during(self, target: Track) -> tuple[Track, Track]:
        return self.samples(target.time_s[0], target.time_s[-1])


def _constant_error_deg(gaze: Track, target: Track) -> Floats:
    points_deg, seen = np.column_stack([gaze.x_deg, gaze.y_deg]), np.isfinite(gaze.x_deg)
    errors_deg = np.vstack(
        [points_deg[seen & stop.covers(gaze.time_s)] - stop.point_deg for stop in holds(target)]
    )
    return np.median(errors_deg, axis=0) if len(errors_deg) else np.zeros(2)
