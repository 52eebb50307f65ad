"""The tracker for a headset: readings from capture in, gaze on the screen out."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from device import advice
from device.capture.process import CaptureProcess
from device.capture.readings import EyeReading, Feed, Glance, SceneReading
from device.footage import video_frames
from device.gaze.correction import correct_slip
from device.gaze.fitting import fit_mapping
from device.gaze.history import MAX_POSE_AGE_S, Series, Sightings, homographies_at
from device.gaze.mapping import Mapping
from device.gaze.slip import SlipWatch, shows_slip
from device.gaze.validation import judge
from device.markers import layout
from device.scene.viewpoint import distance_cm, from_eye, locate
from device.settings import EYE_ROLES, Hardware, HeadsetSettings, Lens, Role
from device.tracker import EyeView, HeadsetView, Slip
from store.types.messages import Message, UserError
from store.types.recording import Calibration, Eye, EyeCalibration, Track
from store.types.screen import Point, Screen

SIDES = dict(zip(Eye.BOTH.sides, EYE_ROLES, strict=True))
FRESH_S = 0.25  # an older reading says nothing about now
RECENT_S = 1.0  # advice rests on this long, so that a blink does not change it


def open_headset(settings: HeadsetSettings, screen: Screen, hardware: Hardware) -> "Headset":
    if not settings.sources and not hardware.mounts:
        raise UserError("The kiosk does not know its cameras yet, so run the equipment check first.")
    for path in (Path(source) for source in settings.sources.values() if isinstance(source, str)):
        if not path.is_file():
            raise UserError("There is no video file {path}; correct it under [headset].", path=str(path))
        next(video_frames(path, warn=lambda message: None))  # refuses what is not a video
    return Headset(CaptureProcess("device.capture", (settings, hardware)), screen, settings, hardware)


class Headset:
    """A `Tracker`."""

    def __init__(self, feed: Feed, screen: Screen, settings: HeadsetSettings, hardware: Hardware) -> None:
        self.feed, self._screen = feed, screen
        self._markers = layout(screen, settings.printed_markers)
        self._lens = hardware.lens or Lens.nominal(settings.scene_fov_deg)
        self._delay_s = hardware.delay_s
        self._turns = {
            side: hardware.mounts[role].quarter_turns for side, role in SIDES.items() if hardware.mounts
        }
        self._roles = SIDES  # under which capture reports each eye
        self._pupils = {role: Series(4) for role in EYE_ROLES}
        self._poses = Series(9)
        self._scene: SceneReading | None = None
        self._glance = Glance({}, None)
        self._mappings: dict[Eye, Mapping] = {}
        self._watch = SlipWatch()
        self._now_s = self._gaze_s = -math.inf
        self._gaze: Point | None = None

    def latest(self, time_s: float) -> Point | None:
        self._now_s = time_s - self._delay_s
        readings = self.feed.take(time_s)
        for reading in readings:
            if isinstance(reading, EyeReading):
                self._pupils[reading.role].add(reading.time_s - self._delay_s, *reading[2:])
            elif isinstance(reading, SceneReading):
                self._scene = reading
                if (
                    homography := locate(self._markers, reading.corners, self._lens, reading.size)
                ) is not None:
                    self._poses.add(reading.time_s - self._delay_s, *homography.ravel().tolist())
            else:
                self._glance = reading
        if readings or self._now_s > self._gaze_s + FRESH_S:
            self._gaze, self._gaze_s = self._newest_gaze(), self._now_s
        return self._gaze

    def samples(self, start_s: float, end_s: float) -> tuple[Track, Track]:
        return self._track(Eye.LEFT, start_s, end_s), self._track(Eye.RIGHT, start_s, end_s)

    def view(self, viewing: Eye) -> HeadsetView:
        eyes, seen_shares = {}, {}
        for side, role in self._roles.items():
            _, pupils = self._pupils[role].between(self._now_s - RECENT_S, math.inf)
            seen = np.isfinite(pupils[:, 0])
            seen_shares[side] = float(seen.mean()) if len(seen) else 0.0
            pupil = tuple(pupils[-1, :3].tolist()) if len(seen) and seen[-1] else None
            eyes[side] = _upright(EyeView(self._glance.pictures.get(role), pupil), self._turns.get(side, 0))
        centres: tuple[Point, ...] = ()
        if self._scene and Role.SCENE in self._glance.pictures:
            width_px = self._scene.size[0]
            centres = tuple(
                tuple((quad.mean(axis=0) / width_px).tolist()) for quad in self._scene.corners.values()
            )
        _, poses = self._poses.between(self._now_s - RECENT_S, math.inf)
        distance = distance_cm(poses[-1].reshape(3, 3)) if len(poses) else None
        return HeadsetView(
            left=eyes[Eye.LEFT],
            right=eyes[Eye.RIGHT],
            scene=self._glance.pictures.get(Role.SCENE),
            markers=centres,
            markers_expected=len(self._markers),
            distance_cm=distance,
            eye_advice=self.fault() or advice.about_eyes(eyes, seen_shares, viewing),
            screen_advice=advice.about_screen(
                len(self._markers) - len(centres), distance, self._screen.distance_cm
            ),
        )

    def fault(self) -> Message | None:
        return self._glance.fault

    def calibrate(self, fit: Track, check: Track, viewing: Eye) -> Calibration:
        self._mappings, self._watch = self._fit(fit), SlipWatch()
        if self._eyes_exchanged(check):
            self._roles = dict(zip(SIDES, reversed(self._roles.values()), strict=True))
            self._mappings = self._fit(fit)
        return self._conclude([self._judge(side, check) for side in viewing.sides], check)

    def slip(self, target: Point, start_s: float, end_s: float) -> Slip:
        return self._watch.cross(self.samples(start_s, end_s), target, start_s)

    def validate(self, check: Track) -> Calibration:
        outcomes = {side: self._judge(side, check) for side in self._mappings}
        slipped = shows_slip(outcomes.values())
        self._watch.settle(slipped)
        for side in [side for side, outcome in outcomes.items() if slipped and not outcome.accepted]:
            seen = self._sightings(side, *_span_s(check))
            if corrected := correct_slip(side, self._mappings[side], seen, check, self._screen):
                self._mappings[side], outcomes[side] = corrected
        return replace(self._conclude(list(outcomes.values()), check), slipped=slipped)

    def close(self) -> None:
        self.feed.close()

    def _fit(self, fit: Track) -> dict[Eye, Mapping]:
        fitted = {
            side: fit_mapping(self._sightings(side, *_span_s(fit)), fit, self._screen) for side in SIDES
        }
        return {side: mapping for side, mapping in fitted.items() if mapping}

    def _eyes_exchanged(self, check: Track) -> bool:
        """Whether the well-fitted pictures prove to be the way up that only the other camera is mounted."""
        if len(set(self._turns.values())) < 2:
            return False
        shown = {
            side: each.quarter_turns
            for side, each in self._mappings.items()
            if self._judge(side, check).accepted
        }
        return bool(shown) and all(
            turns != self._turns[side] and turns in self._turns.values() for side, turns in shown.items()
        )

    def _judge(self, side: Eye, check: Track) -> EyeCalibration:
        return judge(side, self._track(side, *_span_s(check)), check)

    def _conclude(self, outcomes: list[EyeCalibration], check: Track) -> Calibration:
        self._mappings = {each.eye: self._mappings[each.eye] for each in outcomes if each.accepted}
        screen_seen = np.isfinite(homographies_at(self._poses, check.time_s)[:, 0, 0])
        return Calibration(tuple(outcomes), advice.about_calibration(outcomes, float(screen_seen.mean())))

    def _sightings(self, side: Eye, start_s: float, end_s: float) -> Sightings:
        time_s, pupils = self._pupils[self._roles[side]].between(start_s, end_s)
        return Sightings(
            time_s, pupils[:, :2], pupils[:, 2:], from_eye(homographies_at(self._poses, time_s), side)
        )

    def _track(self, side: Eye, start_s: float, end_s: float) -> Track:
        seen = self._sightings(side, start_s, end_s)
        if side not in self._mappings:
            return Track(seen.time_s, *np.full((3, len(seen.time_s)), np.nan))
        return self._mappings[side].track(seen, self._screen)

    def _newest_gaze(self) -> Point | None:
        """The mean of the eyes whose newest frames are recent, and close in time to the screen's."""
        if not self._mappings:
            return None
        pose_s, *entries = self._poses.rows[-1]
        homography, points = np.reshape(entries, (1, 3, 3)), []
        for side, mapping in self._mappings.items():
            time_s, x, y, *_ = self._pupils[self._roles[side]].rows[-1]
            if time_s > self._now_s - FRESH_S and abs(time_s - pose_s) < MAX_POSE_AGE_S:
                points.append(
                    mapping.gaze_deg(np.array([[x, y]]), from_eye(homography, side), self._screen)[0]
                )
        found = [point for point in points if math.isfinite(point[0])]
        if not found:
            return None
        x_deg, y_deg = np.mean(found, axis=0)
        return float(x_deg), float(y_deg)


def _upright(view: EyeView, quarter_turns: int) -> EyeView:
    if view.picture is None or not quarter_turns:
        return view
    height, width = view.picture.shape
    pupil = view.pupil
    if pupil:
        x, y, diameter = pupil
        pupil = y * width / height, (1 - x) * width / height, diameter * width / height
    return _upright(EyeView(np.rot90(view.picture), pupil), quarter_turns - 1)


def _span_s(target: Track) -> tuple[float, float]:
    return target.time_s[0], target.time_s[-1]
