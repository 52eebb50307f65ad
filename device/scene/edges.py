"""Settles markers' corners on the edges in a frame, all markers at once, and checks their patterns."""

import cv2
import numpy as np
from numpy.typing import NDArray

from device.markers import CELLS, TILE_CELLS
from store.types.arrays import Floats, Image, Mask

Points = NDArray[np.complex128]

ALONG = np.linspace(0.15, 0.85, 6)  # where each side is probed, from its first corner to its second
ACROSS = np.linspace(-0.75, 0.75, 8)  # in cells; the border and the margin are each one cell wide
BETWEEN = (ACROSS[1:] + ACROSS[:-1]) / 2
SIDE = np.column_stack([1 - ALONG, ALONG])
TO_ENDS = np.linalg.pinv(SIDE).T  # from offsets along a side to those of a straight line's two ends
NEXT, PREVIOUS = [1, 2, 3, 0], [3, 0, 1, 2]
PASSES = 2
MAX_WOBBLE_CELLS = 0.15  # of a side about its line; more means that something covers part of it
MIN_CORRELATION = 0.7

_down, _right = (np.indices((TILE_CELLS, TILE_CELLS)).reshape(2, -1) - 0.5) / CELLS
CELL_CENTRES = np.column_stack(
    [(1 - _right) * (1 - _down), _right * (1 - _down), _right * _down, (1 - _right) * _down]
)  # as weights of the four corners


def settle(grey: Image, quads: Floats, tiles: Image) -> tuple[Floats, Mask]:
    """From corners (n, 4, 2) that are within half a cell: exact ones, and which show their tile's pattern."""
    # Points are complex numbers here, which halves the arrays and makes a quarter turn a product.
    corners = quads @ np.array([1, 1j])
    with np.errstate(invalid="ignore", divide="ignore"):  # a blank or flattened marker ends as NaN
        for _ in range(PASSES):
            corners, wobble_cells = _fit_sides(grey, corners)
        seen, expected = _sample(grey, corners @ CELL_CENTRES.T), tiles.reshape(len(tiles), -1)
        correlation = np.sum(_unit(seen) * _unit(expected.astype(float)), axis=1)
    sound = (correlation > MIN_CORRELATION) & (wobble_cells < MAX_WOBBLE_CELLS)
    return np.stack([corners.real, corners.imag], axis=-1), sound


def _fit_sides(grey: Image, corners: Points) -> tuple[Points, Floats]:
    sides = corners[:, NEXT] - corners
    outwards = -1j * sides / np.abs(sides)
    cells = (outwards * np.conj(corners - corners[:, PREVIOUS])).real / CELLS  # a cell's depth at each side
    probes = corners[..., None] + sides[..., None] * ALONG
    profiles = _sample(grey, probes[..., None] + (outwards * cells)[..., None, None] * ACROSS)
    rises = np.maximum(np.diff(profiles), 0) ** 2
    offsets = rises @ BETWEEN / (rises.sum(axis=-1) + 1)
    ends = offsets @ TO_ENDS
    wobble_cells = np.sqrt(np.mean((offsets - ends @ SIDE.T) ** 2, axis=-1)).max(axis=1)
    # A corner moves to where its two sides now cross.
    start_px, end_px, before = (
        ends[..., 0] * cells,
        (ends[..., 1] * cells)[:, PREVIOUS],
        outwards[:, PREVIOUS],
    )
    moves = 1j * (end_px * outwards - start_px * before) / (np.conj(outwards) * before).imag
    return corners + moves, wobble_cells


def _sample(grey: Image, points: Points) -> Floats:
    rows = points.reshape(len(points), -1)
    greys = cv2.remap(grey, rows.real.astype(np.float32), rows.imag.astype(np.float32), cv2.INTER_LINEAR)
    return np.asarray(greys, float).reshape(points.shape)


def _unit(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    unit: Floats = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    return unit
