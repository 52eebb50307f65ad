"""Two 400x400 eye streams at 120 Hz and a 720p scene at 30 Hz, from JPEG to gaze, in one core.

The eyes are a real clip; the scene is rendered, with sensor noise added over the whole frame.
"""

import pickle
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import psutil

from device.capture.cameras import BACKLOG_FRAMES
from device.capture.capture import Capture
from device.capture.frames import Frame, Port
from device.capture.readings import EyeReading, SceneReading
from device.headset import Headset, open_headset
from device.settings import Hardware, HeadsetSettings, Role
from device.simulated.hub import RenderedCamera
from device.simulated.rendered import checked_hardware
from store.types.screen import Screen
from tests.conftest import SHARED_DATA
from tests.device.test_markers import CAMERA, swayed

RATES_HZ = {Role.LEFT: 120, Role.RIGHT: 120, Role.SCENE: 30}
WARMING_MINUTES = 4  # the history of readings is full after three
REAL_TIME_S = 20


def footage():
    """Colour frames for each role, there and back so that they loop without a jump."""
    video, rng = cv2.VideoCapture(str(SHARED_DATA / "eye-videos" / "core400.avi")), np.random.default_rng(0)
    eye = [frame for decoded, frame in (video.read() for _ in range(200)) if decoded]
    scene = [CAMERA.render(swayed(number / 30)) for number in range(60)]
    scene = [
        cv2.merge([(frame + rng.normal(0, 2, frame.shape)).clip(0, 255).astype(np.uint8)] * 3)
        for frame in scene
    ]
    clips = {Role.LEFT: eye, Role.RIGHT: [frame[:, ::-1].copy() for frame in eye], Role.SCENE: scene}
    return {role: frames + frames[::-1] for role, frames in clips.items()}


class JpegFeed:
    """Hub and feed in one. Frames fall due by the clock, and a camera that is kept waiting loses some."""

    def __init__(self, clips):
        self._jpegs = {
            role: [cv2.imencode(".jpg", each)[1].reshape(1, -1) for each in clips[role]] for role in Role
        }
        self._cameras = {role: RenderedCamera() for role in Role}
        self.taken, self.read, self.longest_backlog = Counter(), 0, 0
        self._capture = Capture(self, HeadsetSettings(), Hardware())

    def ports(self):
        return [Port(role, "JPEG") for role in Role]

    def open(self, port, mode):
        return self._cameras[port.address]

    def take(self, time_s):
        for role, rate_hz in RATES_HZ.items():
            due, jpegs = range(self.taken[role], int(time_s * rate_hz)), self._jpegs[role]
            self._cameras[role].waiting += [
                Frame(n / rate_hz, jpegs[n % len(jpegs)]) for n in due[-BACKLOG_FRAMES:]
            ]
            self.taken[role] += len(due)
            self.longest_backlog = max(self.longest_backlog, len(due))
        readings = pickle.loads(pickle.dumps(self._capture.step(time_s)))
        self.read += sum(isinstance(each, EyeReading | SceneReading) for each in readings)
        return readings


def on_one_core(feed, minutes):
    """The clock moves on by the CPU time that each step took, or else to the next frame."""
    headset = Headset(feed, Screen(), HeadsetSettings(), checked_hardware())
    clock_s, busy_s, memory_mb = 0.0, 0.0, []
    while clock_s < 60 * minutes:
        start_s = time.process_time()
        headset.latest(clock_s)
        took_s = time.process_time() - start_s
        busy_s, clock_s = busy_s + took_s, clock_s + max(took_s, 1 / 120)
        if clock_s >= 60 * (len(memory_mb) + 1):
            memory_mb.append(psutil.Process().memory_info().rss / 1e6)
    due = feed.taken.total()
    print(f"  {minutes} minutes of frames, back to back: {busy_s / clock_s:.0%} of one core")
    print(f"  dropped {due - feed.read} of {due}; at most {feed.longest_backlog} waited")
    warm = min(WARMING_MINUTES, minutes)
    print(f"  memory changed by {memory_mb[-1] - memory_mb[warm - 1]:+.1f} MB from minute {warm} to the end")


def in_real_time(clips):
    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder) / f"{role}.avi") for role in Role]
        for path, (role, frames) in zip(paths, clips.items(), strict=True):
            writer = cv2.VideoWriter(
                path, cv2.VideoWriter_fourcc(*"MJPG"), RATES_HZ[role], frames[0].shape[1::-1]
            )
            for number in range((REAL_TIME_S + 10) * RATES_HZ[role]):
                writer.write(frames[number % len(frames)])
            writer.release()
        headset = open_headset(HeadsetSettings(*paths), Screen(), Hardware())

        def run(duration_s):
            end_s = time.perf_counter() + duration_s
            while time.perf_counter() < end_s:
                headset.latest(time.perf_counter())
                time.sleep(1 / 60)
            return end_s, sum(psutil.Process(headset.feed.child.process.pid).cpu_times()[:2])

        (start_s, start_cpu_s), (end_s, end_cpu_s) = run(4), run(REAL_TIME_S)
        run(1)
        counts = [len(track.time_s) for track in headset.samples(start_s, end_s)]
        memory_mb = psutil.Process(headset.feed.child.process.pid).memory_info().rss / 1e6
        headset.close()
    load = (end_cpu_s - start_cpu_s) / REAL_TIME_S
    print(f"  the capture process on video files for {REAL_TIME_S} s: {load:.0%} of one core", end=", ")
    print(f"{memory_mb:.0f} MB, {counts[0]} and {counts[1]} of {REAL_TIME_S * 120} eye frames")


def main(minutes=30):
    print("Capture: 2 x 400x400 at 120 Hz and 720p at 30 Hz, decoding included")
    in_real_time(footage())
    on_one_core(JpegFeed(footage()), minutes)
