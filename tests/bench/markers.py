"""Tracked markers beside OpenCV's default search of the whole frame. Times are CPU times on one thread."""

import time

import cv2
import numpy as np

from device.capture.frames import to_grey
from device.markers import DICTIONARY, corners_cm
from device.scene.search import search
from device.scene.tracker import MarkerTracker
from tests.conftest import SHARED_DATA
from tests.device.test_markers import CAMERA, MARKERS, swayed

DEFAULT = cv2.aruco.ArucoDetector(DICTIONARY)
FRAMES = 150


def by_default(grey):
    quads, ids, _ = DEFAULT.detectMarkers(grey)
    return {int(id_): quad[0] for quad, id_ in zip(quads, np.ravel(ids), strict=False)}


def timed(detect, frames):
    """What was found in each frame, and the milliseconds a frame, the first search included."""
    start_s = time.thread_time()
    found = [detect(frame) for frame in frames]
    return found, 1000 * (time.thread_time() - start_s) / len(frames)


def compare(name, frames, truths):
    """`truths` are each frame's true corners, by id."""
    (theirs, their_ms), (ours, our_ms) = (
        timed(by_default, frames),
        timed(MarkerTracker(truths[0]).track, frames),
    )
    lost = sum(
        len((truth.keys() & peer.keys()) - own.keys())
        for truth, peer, own in zip(truths, theirs, ours, strict=True)
    )
    print(f"  {name}: {our_ms:.2f} ms against {their_ms:.2f}, {their_ms / our_ms:.0f}x; {lost} markers lost")
    return theirs, ours


def error_px(found, truths):
    offsets = [
        each[id_] - truth[id_]
        for each, truth in zip(found, truths, strict=True)
        for id_ in each.keys() & truth
    ]
    return np.sqrt(2 * np.mean(np.square(offsets)))


def main():
    print("Markers, tracked against OpenCV's default search (goal: 8x)")
    poses = [swayed(number / 30) for number in range(FRAMES)]
    truths = [{marker.id: CAMERA.project(corners_cm(marker), pose) for marker in MARKERS} for pose in poses]
    theirs, ours = compare("rendered 720p", [CAMERA.render(pose) for pose in poses], truths)
    print(f"    corner error {error_px(ours, truths):.2f} px against {error_px(theirs, truths):.2f} px")

    for path in sorted((SHARED_DATA / "markers").glob("*.png")):
        grey = to_grey(cv2.imread(str(path)))
        still = by_default(grey)
        shifts_px = np.rint(40 * np.sin(np.outer(range(FRAMES), (0.11, 0.07)))).astype(int)
        frames = [np.roll(grey, shift_px, axis=(1, 0)) for shift_px in shifts_px]
        compare(f"{path.name}, panned", frames, [still] * FRAMES)
        found = search(grey)
        print(f"    as a still: {len(found)} markers against {len(still)}, {len(still.keys() - found)} lost")
