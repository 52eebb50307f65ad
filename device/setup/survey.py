"""Every camera at once, before their roles are known."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import numpy as np

from device.capture.capture import mode_of
from device.capture.frames import Frame, Hub, Port
from device.capture.stream import STALL_S, Stream
from device.settings import HeadsetSettings, Role
from device.setup.delivery import Delivery

Measure = TypeVar("Measure")
Ticks = Iterable[float]  # the times of a stretch that passes while they are drawn, such as a window's flips


class Survey:
    def __init__(self, hub: Hub, settings: HeadsetSettings) -> None:
        self._hub, self.settings = hub, settings
        self.ports = hub.ports()
        self.streams: dict[Port, Stream] = {}

    def open(self, roles: Mapping[Port, Role], ticks: Ticks) -> None:
        """Have just these cameras open, as their roles ask, and wait in `ticks` for first frames."""
        modes = {port: mode_of(role, self.settings) for port, role in roles.items()}
        for port in [port for port, stream in self.streams.items() if stream.mode != modes.get(port)]:
            self.streams.pop(port).camera.close()
        free_s = None
        for now_s in ticks:
            free_s = free_s or now_s + STALL_S  # a driver takes a moment to let go of a camera
            if now_s >= free_s:
                for port in modes.keys() - self.streams.keys():
                    self.streams[port] = Stream(self._hub, port, modes[port], now_s)
                for stream in self.streams.values():
                    stream.take(now_s)
                if all(stream.picture is not None for stream in self.streams.values()):
                    return

    def watch(self, ticks: Ticks, measure: Callable[[Port, Frame], Measure]) -> dict[Port, list[Measure]]:
        """Measure each frame that is taken from the first tick on."""
        measures: dict[Port, list[Measure]] = {port: [] for port in self.streams}
        start_s = np.inf
        for now_s in ticks:
            start_s = min(start_s, now_s)
            for port, stream in self.streams.items():
                measures[port] += [
                    measure(port, frame) for frame in stream.take(now_s) if frame.time_s >= start_s
                ]
        return measures

    def deliveries(self, ticks: Ticks) -> list[Delivery]:
        ticks_s: list[float] = []
        stamps_s = self.watch(noting(ticks, ticks_s), lambda port, frame: frame.time_s)
        deliveries = []
        for port, stream in self.streams.items():
            times_s = stamps_s[port]
            height, width = (0, 0) if stream.picture is None else stream.picture.shape
            deliveries.append(
                Delivery(
                    address=port.address,
                    model=port.model,
                    size=(width, height),
                    format=stream.camera.format,
                    asked_hz=stream.mode.rate_hz,
                    rate_hz=(len(times_s) - 1) / (times_s[-1] - times_s[0]) if len(times_s) > 1 else 0.0,
                    stalled=bool(np.diff([ticks_s[0], *times_s, ticks_s[-1]]).max() > STALL_S),
                    backwards_frames=stream.backwards_frames,
                )
            )
        return deliveries

    def close(self) -> None:
        for stream in self.streams.values():
            stream.camera.close()


def noting(ticks: Ticks, ticks_s: list[float]) -> Ticks:
    for now_s in ticks:
        ticks_s.append(now_s)
        yield now_s
