"""Capture in a process of its own, so that neither a slow frame nor a driver's crash reaches the window."""

from device.capture.readings import Glance, Reading
from device.process import Child, Closed
from store.types.messages import say

RESTARTING = say("The cameras stopped and are being started again.")


class CaptureProcess:
    """Runs `module`, which receives `greeting` first and sends lists of readings."""

    def __init__(self, module: str, greeting: object) -> None:
        self._module, self._greeting = module, greeting
        self.child = self._start()

    def take(self, time_s: float) -> list[Reading]:
        readings: list[Reading] = []
        for message in self.child.receive():
            if isinstance(message, Closed):
                self.child.close()
                self.child = self._start()
                return [*readings, Glance({}, RESTARTING)]
            readings += message
        return readings

    def close(self) -> None:
        self.child.close()

    def _start(self) -> Child:
        child = Child(self._module)
        child.send(self._greeting)
        return child
