"""Renders the screen and its markers in a room, through a wide lens on the brow."""

from collections.abc import Sequence

import cv2
import numpy as np

from device.markers import CELLS, CLOCKWISE, corners_cm, tile
from device.simulated.head import brow_cm, rotation
from device.simulated.pose import Pose
from device.simulated.sensor import Noise
from store.types.arrays import Floats, Image
from store.types.scene import Marker
from store.types.screen import Screen

# Unlike the tracker's model of a lens, this one is off centre and has a second term.
SIZE = (1280, 720)
MATRIX = np.array([[800.0, 0, 646], [0, 800, 355], [0, 0, 1]])
DISTORTION = np.array([-0.22, 0.05, 0, 0, 0])
ROOM_SLACK_PX = 150
CELL_PX = 10
BLACK, WHITE = 25, 225
GAMMA = 2.2
BEZEL_CM = 1.0
LARGEST_TILE_PX = 400


class SceneCamera:
    def __init__(self, screen: Screen, markers: Sequence[Marker], seed: int) -> None:
        rng = np.random.default_rng([seed, 2])
        self._screen, self.markers = screen, markers
        self._offset_cm = rng.normal((0, 2.5, -3.0), 0.4)
        self._axes = rotation(*rng.normal((0, -3, 0), 2)) * (1, -1, -1)
        self._noise = Noise(rng, (LARGEST_TILE_PX, LARGEST_TILE_PX), 3)
        self._room = _paint_room(rng)
        self._tiles = {marker.id: _paint_tile(marker) for marker in markers}
        self._outlines_cm = np.vstack([_outline_cm(screen, BEZEL_CM), _outline_cm(screen, 0)])

    def project(self, points_cm: Floats, pose: Pose) -> Floats:
        """(n, 3) in the screen's axes to (n, 2) pixels."""
        head = rotation(*pose.head_deg)
        place_cm = brow_cm(pose, self._screen) + head @ (self._offset_cm + np.array([*pose.slip_mm, 0]) / 10)
        seen = (points_cm - place_cm) @ head @ self._axes
        flat = seen[:, :2] / seen[:, 2:]
        squared = np.sum(flat**2, axis=1, keepdims=True)
        bent = flat * (1 + DISTORTION[0] * squared + DISTORTION[1] * squared**2)
        pixels: Floats = bent * MATRIX[0, 0] + MATRIX[:2, 2]
        return pixels

    def render(self, pose: Pose, luminance: float = 0.5) -> Image:
        yaw_deg, pitch_deg, _ = pose.head_deg
        pan_px = MATRIX[0, 0] * np.radians([yaw_deg, -pitch_deg])
        left, top = np.clip(pan_px + ROOM_SLACK_PX, 0, 2 * ROOM_SLACK_PX).astype(int)
        frame = self._room[top : top + SIZE[1], left : left + SIZE[0]].copy()
        points = self.project(np.vstack([self._outlines_cm, *map(corners_cm, self.markers)]), pose)
        outlines, quads = np.split(points, [len(self._outlines_cm)])
        bezel, lit = np.split(outlines.astype(np.int32), 2)
        cv2.fillConvexPoly(frame, bezel, (BLACK,))
        cv2.fillConvexPoly(frame, lit, (BLACK + (WHITE - BLACK) * luminance ** (1 / GAMMA),))
        for marker, quad in zip(self.markers, quads.reshape(-1, 4, 2), strict=True):
            self._draw(frame, self._tiles[marker.id], quad)
        return frame

    def _draw(self, frame: Image, texture: Image, quad: Floats) -> None:
        reach_px = np.ptp(quad, axis=0).max() * 0.75
        left, top = np.maximum(quad.mean(axis=0) - reach_px, 0).astype(int)
        right, bottom = np.clip(quad.mean(axis=0) + reach_px, 0, SIZE).astype(int)
        if min(right - left, bottom - top) < 2 or 2 * reach_px >= LARGEST_TILE_PX:
            return
        in_tile = np.multiply(CLOCKWISE, (1, -1)) * CELLS * CELL_PX / 2 + (len(texture) - 1) / 2
        placing = cv2.getPerspectiveTransform(
            in_tile.astype(np.float32), (quad - (left, top)).astype(np.float32)
        )
        patch = frame[top:bottom, left:right].copy()
        cv2.warpPerspective(texture, placing, patch.shape[::-1], patch, borderMode=cv2.BORDER_TRANSPARENT)
        frame[top:bottom, left:right] = self._noise.added_to(patch)


def _outline_cm(screen: Screen, margin_cm: float) -> Floats:
    """With points along the sides, which the lens bends."""
    corners = np.multiply(CLOCKWISE, (screen.width_cm / 2 + margin_cm, screen.height_cm / 2 + margin_cm))
    flat = np.linspace(corners, np.roll(corners, -1, axis=0), 4, endpoint=False, axis=1).reshape(-1, 2)
    return np.column_stack([flat, np.zeros(len(flat))])


def _paint_tile(marker: Marker) -> Image:
    cells = np.where(tile(marker.id), WHITE, BLACK)
    sharp = np.kron(cells, np.ones((CELL_PX, CELL_PX))).astype(np.uint8)
    return np.asarray(cv2.GaussianBlur(sharp, (0, 0), 1.1), np.uint8)


def _paint_room(rng: np.random.Generator) -> Image:
    """Furniture-like clutter, so that a search of the whole frame has as much to reject as in a real room."""
    width, height = np.add(SIZE, 2 * ROOM_SLACK_PX)
    room = np.full((height, width), 70, np.uint8)
    for size_px in np.geomspace(400, 12, 160):
        box = (rng.uniform(0, (width, height)), rng.uniform(0.1, 1, 2) * size_px, rng.normal(0, 12))
        cv2.fillConvexPoly(room, cv2.boxPoints(box).astype(np.int32), (rng.uniform(20, 150),))  # type: ignore[arg-type]
    return Noise(rng, room.shape, 2).added_to(np.asarray(cv2.blur(room, (3, 3)), np.uint8))
