"""Finds markers: in the whole frame when it must, and otherwise only where they last were."""

import math
from collections.abc import Collection

import cv2
import numpy as np

from device.markers import CELLS, CLOCKWISE, TILE_CELLS, tile
from device.scene.edges import settle
from device.scene.search import Corners, search, search_near
from store.types.arrays import Floats, Image, Ints

REACH_PX = 24  # how far a marker may stray from its predicted place in one frame
LEADS = 4  # markers looked for one by one in a frame; the rest are taken to move with them
MATCH_CELL_PX = 3  # enough to place a marker within half a cell
FRAMES_BETWEEN_SEARCHES = 30  # while some markers are hidden
FRAMES_BETWEEN_BLIND_SEARCHES = 4  # while too few are seen to place the screen


class MarkerTracker:
    def __init__(self, ids: Collection[int]) -> None:
        self._ids = np.array(list(ids))
        self._tiles = np.array([tile(id_) for id_ in ids])
        self._quads = np.full((len(ids), 4, 2), np.nan)  # hidden ones are carried along with the rest
        self._seen = np.zeros(len(ids), bool)
        self._step = np.zeros(2)
        self._frames_unsearched = FRAMES_BETWEEN_SEARCHES

    def track(self, grey: Image, may_search: bool = True) -> Corners:
        before, seen_before = self._quads, self._seen
        self._quads, self._seen = before + self._step, np.zeros_like(seen_before)
        self._follow(grey)
        for just_lost in np.flatnonzero(seen_before & ~self._seen)[:LEADS]:
            self._adopt(grey, search_near(grey, self._quads[just_lost], REACH_PX))

        self._frames_unsearched += 1
        patience = FRAMES_BETWEEN_SEARCHES if self._seen.sum() > 1 else FRAMES_BETWEEN_BLIND_SEARCHES
        if may_search and not self._seen.all() and self._frames_unsearched >= patience:
            self._frames_unsearched = 0
            self._adopt(grey, search(grey))

        steps = (self._quads - before)[self._seen & seen_before]
        self._step = steps.mean(axis=(0, 1)) if len(steps) else np.zeros(2)
        return dict(zip(self._ids[self._seen].tolist(), self._quads[self._seen], strict=True))

    def _follow(self, grey: Image) -> None:
        known = np.isfinite(self._quads[:, 0, 0])
        for lead in np.flatnonzero(known)[:LEADS]:
            if not self._seen[lead]:
                waiting = np.flatnonzero(known & ~self._seen)
                self._confirm(grey, waiting, _shift(grey, self._quads[lead], self._tiles[lead]))

    def _adopt(self, grey: Image, decoded: Corners) -> None:
        new = np.flatnonzero(~self._seen & np.isin(self._ids, list(decoded)))
        if len(new):
            self._quads[new], self._seen[new] = [decoded[id_] for id_ in self._ids[new]], True
            self._confirm(grey, new, np.zeros(2))

    def _confirm(self, grey: Image, places: Ints, shift: Floats) -> None:
        settled, sound = settle(grey, self._quads[places] + shift, self._tiles[places])
        self._quads[places[sound]], self._seen[places[sound]] = settled[sound], True


def _shift(grey: Image, quad: Floats, pattern: Image) -> Floats:
    """How far a marker is from `quad`: its pattern is matched in a small, squared-up copy of the area."""
    cell_px = math.dist(quad[0], quad[1]) / CELLS
    margin = math.ceil(REACH_PX / max(cell_px, MATCH_CELL_PX) * MATCH_CELL_PX)
    side = TILE_CELLS * MATCH_CELL_PX + 2 * margin
    axes = quad.T @ np.multiply(CLOCKWISE, (1, -1)) / (2 * CELLS * MATCH_CELL_PX)
    placing = np.column_stack([axes, quad.mean(axis=0) - axes.sum(axis=1) * (side - 1) / 2])
    area = cv2.warpAffine(grey, placing, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    template = pattern.repeat(MATCH_CELL_PX, axis=0).repeat(MATCH_CELL_PX, axis=1)
    best = cv2.minMaxLoc(cv2.matchTemplate(area, template, cv2.TM_CCOEFF_NORMED))[3]
    shift: Floats = axes @ np.subtract(best, margin)
    return shift
