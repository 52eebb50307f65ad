"""A simulated person in the rendered headset, in virtual time."""

from dataclasses import replace

import numpy as np

from device.settings import Role
from device.simulated.person import Person
from device.simulated.rendered import open_rendered
from device.simulated.traits import Traits
from kiosk.engine.displays import Rehearsal
from kiosk.engine.loop import Loop
from kiosk.engine.rig import Rig
from store.types.recording import Eye
from store.types.scene import CENTRE, Ask, Cross, Scene
from store.types.screen import Screen
from tasks import calibration
from tasks.amblyopia.protocol import NEEDS
from tasks.script import hold
from tasks.seating import seat

CROSS = Scene((Cross(),), Ask.LOOK, CENTRE)


def attentive(seed=0):
    return Person(Traits(lapse_hz=1e-9), seed)


def swaying(person):
    """The same person, with a head that moves 3 cm and 5 degrees."""
    return Person(replace(person.traits, sway_cm=3, sway_deg=5), person.seed)


class Sitting:
    def __init__(self, person, needs=NEEDS, rate_hz=30, order=Role):
        self.person, self.needs, self.screen = person, needs, seat(Screen(), needs)
        self.headset = open_rendered(person, self.screen, live=False, rate_hz=rate_hz)
        self.hub = self.headset.feed.hub
        self.hub.wiring = dict(zip(order, self.hub.ports(), strict=True))
        self._loop = Loop(Rig(Rehearsal(person, self.screen), self.headset))
        self.show(CROSS, 1.0)

    def play(self, script):
        return self._loop.play(script, (), heed_faults=False)

    def show(self, scene, duration_s):
        return self.play(lambda now: hold(now, scene, duration_s))

    def points(self, script):
        return self.play(lambda now: script(now, self.needs)).target

    def calibrate(self, viewing=Eye.BOTH):
        return self.headset.calibrate(self.points(calibration.fit), self.points(calibration.check), viewing)

    def validate(self):
        return self.headset.validate(self.points(calibration.check))

    def cross(self):
        played = self.show(CROSS, 1.5)
        return self.headset.slip(CENTRE, played.start_s, played.end_s)

    def errors_deg(self, played, side):
        """Of each tracked sample, from where the eye truly pointed."""
        track = self.headset.samples(played.start_s, played.end_s)[side is Eye.RIGHT]
        truth = np.array([self.person.pose(time_s).eye(side)[:2] for time_s in track.time_s])
        errors = np.hypot(track.x_deg - truth[:, 0], track.y_deg - truth[:, 1])
        return errors[np.isfinite(errors)]
