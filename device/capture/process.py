"""Capture in a process of its own, so that neither a slow frame nor a driver's crash reaches the window."""

from device.capture.readings import Glance, Reading
from device.process import Child, Closed
from store.types.messages import say

STARTING_S = 30.0
SILENCE_S = 3.0  # it reports ten times a second, so by then it is stuck
LONGEST_STEP_S = 0.1
RESTARTING = say("The cameras stopped and are being started again.")


class CaptureProcess:
    """Runs `module`, which is sent `greeting` and answers with readings, again whenever it dies or hangs."""

    def __init__(self, module: str, greeting: object) -> None:
        self._module, self._greeting = module, greeting
        self._asked_s, self._patience_s = 0.0, STARTING_S
        self.child = self._start()

    def take(self, time_s: float) -> list[Reading]:
        messages = self.child.receive()
        # Time in which nobody asked is not silence, since a simulated headset only answers.
        waited_s, self._asked_s = min(max(time_s - self._asked_s, 0), LONGEST_STEP_S), time_s
        self._patience_s = SILENCE_S if messages else self._patience_s - waited_s
        readings = [reading for message in messages if not isinstance(message, Closed) for reading in message]
        if self._patience_s < 0 or any(isinstance(message, Closed) for message in messages):
            self.child.process.kill()
            self.child.close()
            self.child, self._patience_s = self._start(), STARTING_S
            readings.append(Glance({}, RESTARTING))
        return readings

    def close(self) -> None:
        self.child.close()

    def _start(self) -> Child:
        child = Child(self._module)
        child.send(self._greeting)
        return child
