"""What the scene camera can measure of the screen and of itself: delay, glare and its lens."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from device.capture.frames import Frame, Port
from device.markers import CLOCKWISE
from device.scene.lens import measure_lens
from device.scene.search import Corners
from device.scene.tracker import MarkerTracker
from device.settings import Lens
from device.setup.survey import Measure, Survey, Ticks
from store.types.arrays import Floats, Image
from store.types.scene import Marker

LONGEST_DELAY_S = 0.35
MIN_FLASH_GREYS = 8
MIN_TIMED_SHARE = 0.7
PATCH_SIZE = (48, 27)
INSIDE_SHARE = 0.7  # of the way out to the markers, which keeps them and the caption off the patch
GLARE_LEVEL = 0.4  # of the way from a black screen to a marker's white
NEW_VIEW_WIDTHS = 0.05  # how far the markers must have moved for a view to tell something new
MOST_VIEWS = 40


class ScreenWatch:
    """Follows the markers in the scene camera's frames."""

    def __init__(self, survey: Survey, scene: Port) -> None:
        self._survey, self._scene = survey, scene
        self._tracker = MarkerTracker(range(len(CLOCKWISE)))

    def brightness(self, ticks: Ticks) -> tuple[Floats, Floats]:
        """Frame times, and the mean grey of the screen in each."""
        rows = self._follow(ticks, lambda frame, corners: (frame.time_s, _patch(frame.data, corners).mean()))
        time_s, grey = np.reshape(rows, (-1, 2)).T
        return time_s, grey

    def glare_share(self, ticks: Ticks) -> float | None:
        """Of a black screen, the share that reflections light up. None if the screen was not seen."""
        shares = self._follow(ticks, lambda frame, corners: _glare_share(frame.data, corners))
        return float(np.median(shares)) if shares else None

    def lens(self, ticks: Ticks, markers: Sequence[Marker]) -> Lens | None:
        size_and_views = self._follow(ticks, lambda frame, corners: (frame.data.shape[::-1], corners))
        if not size_and_views:
            return None
        size, views = size_and_views[0][0], [size_and_views[0][1]]
        for _, view in size_and_views:
            if max(np.abs(view[id_] - views[-1][id_]).max() for id_ in view) > NEW_VIEW_WIDTHS * size[0]:
                views.append(view)
        guess = Lens.nominal(self._survey.settings.scene_fov_deg)
        return measure_lens(markers, views[:: 1 + len(views) // MOST_VIEWS], size, guess)

    def _follow(self, ticks: Ticks, measure: Callable[[Frame, Corners], Measure]) -> list[Measure]:
        """Measure the frames that show all the markers."""

        def measured(port: Port, frame: Frame) -> Measure | None:
            corners = self._tracker.track(frame.data) if port == self._scene else {}
            return measure(frame, corners) if len(corners) == len(CLOCKWISE) else None

        return [each for each in self._survey.watch(ticks, measured)[self._scene] if each is not None]


def delay_s(flips_s: Sequence[float], time_s: Floats, grey: Floats) -> float | None:
    """From flips that turned the screen light and dark by turns, to the frames' own half-way times."""
    delays_s = []
    for number, flip_s in enumerate(flips_s):
        near = slice(*np.searchsorted(time_s, (flip_s, flip_s + LONGEST_DELAY_S)) - (1, 0))
        if len(grey[near]) < 3:
            continue
        change = (grey[near] - grey[near][0]) * (-1) ** number
        if change.max() >= MIN_FLASH_GREYS:
            after = int(np.argmax(change >= change.max() / 2))
            pair = slice(after - 1, after + 1)
            delays_s.append(np.interp(change.max() / 2, change[pair], time_s[near][pair]) - flip_s)
    if len(delays_s) < MIN_TIMED_SHARE * len(flips_s):
        return None
    # The mean, since each flash falls at another point between two frames.
    return max(0.0, float(np.mean(delays_s)))


def _patch(grey: Image, corners: Corners) -> Image:
    """The middle of the screen, seen square on."""
    centres = np.array([corners[id_].mean(axis=0) for id_ in sorted(corners)], np.float32)
    in_patch = (np.multiply(CLOCKWISE, (1, -1)) / INSIDE_SHARE + 1) / 2 * PATCH_SIZE
    placing = cv2.getPerspectiveTransform(centres, in_patch.astype(np.float32))
    return np.asarray(cv2.warpPerspective(grey, placing, PATCH_SIZE), np.uint8)


def _glare_share(grey: Image, corners: Corners) -> float:
    left, top, width, height = cv2.boundingRect(corners[0].astype(np.float32))
    black, white = np.percentile(grey[top : top + height, left : left + width], (10, 95))
    return float(np.mean(_patch(grey, corners) > black + GLARE_LEVEL * (white - black)))
