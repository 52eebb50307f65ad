"""The capture process for the live simulated headset. Its clock is the poses that it is sent."""

import cv2

from device.capture.capture import Capture
from device.process import Closed, parent
from device.simulated.hub import RenderedHub
from device.simulated.rendered import BACKLOG_S, SETTINGS

WAIT_S = 60.0


def main() -> None:
    link = parent()
    (screen, seed, hardware), *_ = link.receive(WAIT_S)
    cv2.setNumThreads(1)
    hub = RenderedHub(screen, seed)
    capture = Capture(hub, SETTINGS, hardware)
    while True:
        batches = [batch for batch in link.receive(WAIT_S) if not isinstance(batch, Closed)]
        if exposures := [exposure for batch in batches for exposure in batch]:
            now_s = max(exposure.time_s for exposure in exposures)
            for exposure in exposures:
                if exposure.time_s > now_s - BACKLOG_S:
                    hub.expose(*exposure)
            link.send(capture.step(now_s))


if __name__ == "__main__":
    main()
