"""Renders one eye as an infrared camera below it sees it. Each seed is another eye and another fit."""

from functools import lru_cache

import cv2
import numpy as np

from device.simulated.head import rotation
from device.simulated.pose import EyePose
from device.simulated.sensor import Noise
from store.types.arrays import Floats, Image
from store.types.recording import Eye
from store.types.screen import Point

VIEW_MM = 30.0  # across the picture, at the pupil
IRIS_MM = 11.7
CORNEA_ARM_MM = 5.3  # from the centre of rotation to the centre of the cornea's curve, where glints gather
LAMPS_MM = ((-1.1, 0.7), (0.9, 0.8))
HALF_FISSURE_MM = 13.0
LASHES = 36
EDGE_SOFTNESS_PX = 1.6
PUPIL_STEP_MM = 0.02
LID_STEP_MM = 0.4
SUBPIXEL_BITS = 4


class EyeCamera:
    def __init__(self, side: Eye, seed: int, size_px: int = 192) -> None:
        rng = np.random.default_rng([seed, side is Eye.LEFT])
        self._size_px, self._px_per_mm = size_px, size_px / VIEW_MM
        self._outwards = 1 if side is Eye.RIGHT else -1
        self._arm_mm = rng.uniform(9.6, 11.0)
        self._kappa = rotation(self._outwards * rng.normal(4, 1.5), rng.normal(0, 1.5), 0)
        range_mm = rng.uniform(31, 39)
        self._focal_px = self._px_per_mm * range_mm
        mount = rotation(self._outwards * rng.uniform(0, 15), -rng.uniform(10, 25), rng.normal(0, 4))
        self._axes = mount * (-1, -1, 1)  # columns: the picture's right, its down, and into the eye
        aim_mm = np.array([*rng.normal(0, 0.9, 2), -self._arm_mm])
        self._place_mm = aim_mm - range_mm * self._axes[:, 2]

        self._pupil_grey, self._white_grey = rng.uniform(15, 40), rng.uniform(150, 190)
        self._iris, self._radii_mm = self._paint_iris(rng)
        self._skin = rng.uniform(140, 190) + 9 * _mottle(rng, size_px, 14) + 3 * _mottle(rng, size_px, 60)
        self._lashes = rng.uniform((-0.85, 1.0, -0.4), (0.85, 2.6, 0.4), (LASHES, 3))
        self._lid_mm = rng.uniform(4.0, 5.4)
        self._noise = Noise(rng, (size_px, size_px), rng.uniform(2, 4))
        self._eyeball = lru_cache(64)(self._paint_eyeball)
        self._face = lru_cache(64)(self._paint_face)

    def render(self, direction: Floats, eye: EyePose, slip_mm: Point) -> tuple[Image, Point]:
        """The frame, and where the pupil's centre truly is in it."""
        axis = self._kappa @ direction
        across = np.array([-axis[2], 0, axis[0]]) / np.hypot(axis[0], axis[2])
        up = (np.array([0, 1, 0]) - axis[1] * axis) / np.hypot(axis[0], axis[2])
        pupil_mm = self._arm_mm * axis
        landmarks_mm = [pupil_mm, pupil_mm + across, pupil_mm + up, CORNEA_ARM_MM * axis]
        centre, one_across, one_up, cornea, socket = self._project(
            np.array([*landmarks_mm, (0, 0, -self._arm_mm)]) - (*slip_mm, 0)
        )
        if eye.covered:
            return self._noise.added_to((0.5 * self._skin).astype(np.uint8)), tuple(centre)

        stretch = np.column_stack([one_across - centre, one_up - centre]) / self._px_per_mm
        placing = np.column_stack([stretch, centre - stretch.sum(axis=1) * (len(self._iris) - 1) / 2])
        size = (self._size_px, self._size_px)
        eyeball = self._eyeball(round(eye.pupil_mm / PUPIL_STEP_MM))
        picture = cv2.warpAffine(eyeball, placing, size, borderValue=(int(self._white_grey),))
        for glint in (cornea + np.multiply(LAMPS_MM, self._px_per_mm)) * 2**SUBPIXEL_BITS:
            radius = round(0.22 * self._px_per_mm * 2**SUBPIXEL_BITS)
            cv2.circle(picture, glint.astype(int).tolist(), radius, (255,), -1, cv2.LINE_AA, SUBPIXEL_BITS)

        rise_mm = 0.8 * pupil_mm[1]  # the lids follow the eye up and down
        lower_mm = min(0.5 * rise_mm - 5.2, -3.5)
        upper_mm = lower_mm + eye.opening * (self._lid_mm + rise_mm - lower_mm)
        lids = round(upper_mm / LID_STEP_MM), round(lower_mm / LID_STEP_MM)
        face, showing = self._face(*lids, round(socket[0]), round(socket[1]))
        picture = cv2.add(cv2.multiply(picture, showing, scale=1 / 255), face)
        return self._noise.added_to(np.asarray(picture, np.uint8)), tuple(centre)

    def _project(self, points_mm: Floats) -> Floats:
        seen = (points_mm - self._place_mm) @ self._axes
        pixels: Floats = self._focal_px * seen[:, :2] / seen[:, 2:] + (self._size_px - 1) / 2
        return pixels

    def _paint_iris(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        steps = np.arange(-round(7 * self._px_per_mm), round(7 * self._px_per_mm) + 1) / self._px_per_mm
        radii_mm, angles = np.hypot(*np.meshgrid(steps, steps)), np.arctan2(*np.meshgrid(steps, steps))
        fibres = np.interp(angles, np.linspace(-np.pi, np.pi, 90), rng.normal(0, 5, 90))
        iris = rng.uniform(75, 125) + fibres + 4 * _mottle(rng, len(steps), 20) - 2 * radii_mm
        return iris + (self._white_grey - iris) * np.clip(
            (radii_mm - IRIS_MM / 2) / 0.7 + 0.5, 0, 1
        ), radii_mm

    def _paint_eyeball(self, pupil_steps: int) -> Image:
        outside_px = (self._radii_mm - pupil_steps * PUPIL_STEP_MM / 2) * self._px_per_mm
        share = np.clip(outside_px / EDGE_SOFTNESS_PX + 0.5, 0, 1)
        return (self._pupil_grey + share * (self._iris - self._pupil_grey)).astype(np.uint8)

    def _paint_face(self, upper_steps: int, lower_steps: int, x_px: int, y_px: int) -> tuple[Image, Image]:
        """The lids, lashes and skin; and how much of the eyeball shows at each pixel."""

        def lid(steps: int, along: Floats) -> Floats:
            height_mm = (steps * LID_STEP_MM + 1) * (1 - along**2) - 1 - 1.2 * self._outwards * along
            return np.column_stack([along * HALF_FISSURE_MM, -height_mm]) * self._px_per_mm + (x_px, y_px)

        along = np.linspace(-1, 1, 25)
        upper = lid(upper_steps, along)
        gap, hair = np.zeros((2, self._size_px, self._size_px), np.uint8)
        if upper_steps > lower_steps:
            cv2.fillPoly(gap, [np.vstack([upper, lid(lower_steps, along[::-1])]).astype(np.int32)], (255,))
        places, lengths_mm, slants = self._lashes.T
        roots = lid(upper_steps, places)
        drooping = np.interp(upper_steps * LID_STEP_MM, (-3, 3), (1, -1))
        tips = (
            roots
            + np.column_stack([slants + places, np.full(LASHES, drooping)])
            * lengths_mm[:, None]
            * self._px_per_mm
        )
        strokes = [upper.astype(np.int32), *np.stack([roots, tips], axis=1).astype(np.int32)]
        cv2.polylines(hair, strokes, False, (170,), max(1, round(0.15 * self._px_per_mm)), cv2.LINE_AA)

        # The lamp is on the temple's side, so the light falls off towards the nose.
        y, x = np.ogrid[-1 : 1 : self._size_px * 1j, -1 : 1 : self._size_px * 1j]
        light = (1 - 0.12 * (x + self._outwards * 0.6) ** 2 - 0.1 * y**2) * (1 - cv2.blur(hair, (2, 2)) / 255)
        showing = cv2.blur(gap, (3, 3)) / 255
        return (self._skin * light * (1 - showing)).astype(np.uint8), (255 * light * showing).astype(np.uint8)


def _mottle(rng: np.random.Generator, size_px: int, cells: int) -> Floats:
    coarse = rng.normal(size=(cells, cells))
    return np.asarray(cv2.resize(coarse, (size_px, size_px), interpolation=cv2.INTER_CUBIC), float)
