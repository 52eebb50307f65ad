"""The pupil detector beside PuRe, PuReST and pupil-detectors, on the public stills and videos.

Times are CPU times on one thread, without decoding. A miss is an open eye with no centre within 5 px of
its label. Our answers count only when usable; the peers' count whatever their confidence, except on blinks.
Give another folder, laid out like ../shared/data, to measure that instead.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np
from cheshm.pupil_detectors import PuRe, PuReST
from pupil_detectors import Detector2D

from device.footage import quiet_decoders, video_frames
from device.pupil.ellipse import USABLE_CONFIDENCE
from device.pupil.search import find_pupil
from device.pupil.tracker import PupilTracker
from tests.conftest import SHARED_DATA
from tests.device.pupil_damage import DAMAGE
from tests.device.pupil_sets import read_stills

HIT_PX = 5
SURE = 0.9
NOTHING = (np.nan, np.nan, 0.0)
USED_FROM = {"fieldgaze": USABLE_CONFIDENCE, "PuRe": 0.66, "pupil-detectors": 0.6}
BANDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0)
DAMAGED_EYES = 60  # from each set
REPEATS = 3


def ours(pupil):
    return (pupil.x_px, pupil.y_px, pupil.confidence) if pupil else NOTHING


def cheshm(result):
    return (*result["ellipse"][0], result["confidence"]) if result else NOTHING


def pupil_labs(result):
    return (*result["location"], result["confidence"]) if result["confidence"] else NOTHING


DETECTORS = {
    "fieldgaze": (lambda: find_pupil, ours),
    "PuRe": (lambda: PuRe.detect_pupil, cheshm),
    "pupil-detectors": (lambda: lambda grey: Detector2D().detect(grey), pupil_labs),
}
TRACKERS = {
    "fieldgaze": (lambda: PupilTracker().track, ours),
    "PuReST": (lambda: PuReST.PuReST().detect, cheshm),
    "pupil-detectors": (lambda: Detector2D().detect, pupil_labs),
}


def run(start, unpack, frames):
    """Rows of x, y and confidence; and the milliseconds a frame."""
    detect = start()
    began_s = time.process_time()
    answers = [detect(grey) for grey in frames]
    took_s = time.process_time() - began_s
    return np.array([unpack(answer) for answer in answers]), 1000 * took_s / len(frames)


def near(answers, centres):
    return np.hypot(*(answers[:, :2] - centres[:, :2]).T) <= HIT_PX


def missed_percent(name, answers, centres):
    counted = answers[:, 2] >= (USABLE_CONFIDENCE if name == "fieldgaze" else 0)
    return 100 * np.mean(~(near(answers, centres) & counted))


def print_row(title, cells):
    print(f"  {title:<34}" + "".join(f"{cell:>{22 if isinstance(cell, str) else '22.1f'}}" for cell in cells))


def stills(sets):
    print_row("STILLS: % missed (ms a frame)", DETECTORS)
    misses = []
    for title, everything in sets.items():
        frames, centres, _ = zip(*(still for still in everything if still.is_open), strict=True)
        runs = {name: run(*detector, frames) for name, detector in DETECTORS.items()}
        misses.append(
            [missed_percent(name, answers, np.array(centres)) for name, (answers, _) in runs.items()]
        )
        cells = [
            f"{missed:.1f} ({ms:.1f})" for missed, (_, ms) in zip(misses[-1], runs.values(), strict=True)
        ]
        print_row(f"{title}, {len(frames)} open eyes", cells)
    mean = np.mean(misses, axis=0)
    print_row("mean of the sets", mean)
    print(f"  {mean[0] / mean[1]:.2f} of PuRe's miss rate (the aim is 0.50 or less)\n")


def blinks(sets):
    frames = [still.grey for everything in sets.values() for still in everything if still.is_shut]
    print_row("BLINKS: % given a centre", [f"{name} >={limit}" for name, limit in USED_FROM.items()])
    shares = [
        100 * np.mean(run(*DETECTORS[name], frames)[0][:, 2] >= limit) for name, limit in USED_FROM.items()
    ]
    print_row(f"{len(frames)} frames without one", shares)
    print("  (the aim is 11 or less)\n")


def confidence(sets):
    labelled = [
        still for everything in sets.values() for still in everything if still.is_open or still.is_shut
    ]
    answers, _ = run(*DETECTORS["fieldgaze"], [still.grey for still in labelled])
    right = near(answers, np.array([still.pupil for still in labelled]))
    bands = np.digitize(answers[:, 2], BANDS[1:-1])
    print_row("CONFIDENCE, open eyes and blinks", ["frames", "% within 5 px"])
    for band in np.unique(bands):
        print_row(
            f"{BANDS[band]} to {BANDS[band + 1]}",
            [str(np.sum(bands == band)), 100 * right[bands == band].mean()],
        )
    print()


def damaged(sets):
    rng = np.random.default_rng(0)
    eyes = []
    for everything in sets.values():
        open_eyes = [still for still in everything if still.is_open]
        eyes += open_eyes[:: max(len(open_eyes) // DAMAGED_EYES, 1)]
    print_row(f"SPOILED: % of {len(eyes)} missed", DETECTORS)
    for spoil in DAMAGE:
        frames, centres = zip(*(spoil(eye.grey, eye.pupil, rng) for eye in eyes), strict=True)
        cells = [
            missed_percent(name, run(*detector, frames)[0], np.array(centres))
            for name, detector in DETECTORS.items()
        ]
        print_row(spoil.__name__.replace("_", " "), cells)
    print()


def videos(folder):
    print_row("VIDEO: ms a frame", [*TRACKERS, "times PuReST's speed", "% agreeing"])
    speeds = []
    for path in sorted(folder.iterdir()):
        with quiet_decoders():
            frames = list(video_frames(path, warn=lambda message: None))
        rounds = [[run(*tracker, frames) for tracker in TRACKERS.values()] for _ in range(REPEATS)]
        times_ms = np.median([[ms for _, ms in runs] for runs in rounds], axis=0)
        (answers, _), (reference, _), _ = rounds[0]
        sure = reference[:, 2] >= SURE
        speeds.append(times_ms[1] / times_ms[0])
        agreeing = 100 - missed_percent("fieldgaze", answers[sure], reference[sure])
        print_row(path.name, [*(f"{ms:.3f}" for ms in times_ms), speeds[-1], agreeing])
    mean = np.exp(np.mean(np.log(speeds)))
    print(f"  {mean:.1f} times PuReST's speed, geometric mean (the aim is 2, with 90% agreeing)\n")


def main(data=SHARED_DATA):
    cv2.setNumThreads(1)
    sets = {
        labels.parent.name: read_stills(labels.parent) for labels in sorted(data.glob("pupils/*/labels.csv"))
    }
    for report in (stills, blinks, confidence, damaged):
        report(sets)
    videos(data / "eye-videos")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
