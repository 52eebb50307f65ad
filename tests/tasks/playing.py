"""Plays scripts in virtual time."""

from dataclasses import dataclass, field

import numpy as np

from tasks.script import Now

FRAME_S = 1 / 60


@dataclass
class Played:
    times_s: list = field(default_factory=list)
    scenes: list = field(default_factory=list)
    events: list = field(default_factory=list)  # time, name, value

    def when(self, name):
        return [time_s for time_s, each, _ in self.events if each == name]

    def values(self, name):
        return [value for _, each, value in self.events if each == name]

    def scene_at(self, time_s):
        return self.scenes[np.searchsorted(self.times_s, time_s)]

    def targets(self, from_s=0.0):
        """Rows of time, x and y."""
        shown = zip(self.times_s, self.scenes, strict=True)
        return np.array(
            [(time_s, *scene.target) for time_s, scene in shown if time_s >= from_s and scene.target]
        )


def play(
    script, gaze=lambda scene, time_s: None, keys=lambda scene, time_s: (), frame_s=FRAME_S, limit_s=600
):
    played, now = Played(), Now()
    for scene, events in script(now):
        assert now.time_s < limit_s, "the trial hangs"
        played.times_s.append(now.time_s)
        played.scenes.append(scene)
        played.events += [(now.time_s, *event) for event in events]
        now.gaze, now.keys = gaze(scene, now.time_s), keys(scene, now.time_s)
        now.time_s += frame_s
    return played


def on_target(scene, time_s):
    return scene.target


def pressing(key, at_s):
    return lambda scene, time_s: (key,) if at_s <= time_s + 1e-6 < at_s + FRAME_S else ()
