"""The capture process for real cameras and video files."""

import sys
import time

import cv2

from device.capture.cameras import OpenCvHub
from device.capture.capture import GLANCE_EVERY_S, Capture
from device.process import parent
from device.settings import Hardware, HeadsetSettings

GREETING_WAIT_S = 60.0


def main() -> None:
    link = parent()
    settings: HeadsetSettings
    hardware: Hardware
    [(settings, hardware)] = link.receive(GREETING_WAIT_S)
    cv2.setNumThreads(1)  # the other core is the window's
    sys.setswitchinterval(0.0005)  # a camera's thread must not wait long to stamp a frame
    models = {mount.model for role, mount in hardware.mounts.items() if role not in settings.sources}
    hub = OpenCvHub(settings.sources.values(), models)
    capture = Capture(hub, settings, hardware)
    while True:
        if readings := capture.step(time.perf_counter()):
            link.send(readings)
        hub.wait(GLANCE_EVERY_S)


if __name__ == "__main__":
    main()
