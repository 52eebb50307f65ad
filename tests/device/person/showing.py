"""Shows scenes to a simulated person, without a task or the run loop."""

import numpy as np

from store.types.scene import CENTRE, Ask, Cross, Dot, Scene

CROSS = Scene((Cross(),), Ask.LOOK, CENTRE)


def dot(at, ask=Ask.LOOK):
    return Scene((Dot(at, 0.5),), ask, at)


class Showing:
    def __init__(self, person, refresh_hz=60):
        self.person, self.refresh_hz = person, refresh_hz
        self.time_s = 0.0
        self.keys = []

    def show(self, scene, duration_s):
        """`scene` may be a function of the time since it began. Gives the time at which it began."""
        start_s = self.time_s
        for frame in range(round(duration_s * self.refresh_hz)):
            now = scene(frame / self.refresh_hz) if callable(scene) else scene
            self.keys += self.person.see(now, self.time_s)
            self.time_s += 1 / self.refresh_hz
        return start_s

    def gaze(self, start_s, rate_hz=1000):
        """Times from `start_s` until now, and the x and y that both eyes share."""
        times_s = np.arange(start_s, self.time_s, 1 / rate_hz)
        return times_s - start_s, *self.person.path.trace(times_s)

    def first_saccade(self, start_s):
        """The latency and horizontal direction of the first movement that reaches 2 degrees."""
        times_s, x_deg, _ = self.gaze(start_s)
        away = np.flatnonzero(np.abs(x_deg - x_deg[0]) > 2)
        if not len(away):
            return None
        slow = np.flatnonzero(np.abs(np.diff(x_deg[: away[0]])) < 0.01)
        return times_s[slow[-1] + 1 if len(slow) else 0], np.sign(x_deg[away[0]] - x_deg[0])
