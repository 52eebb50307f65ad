"""Cameras fail in the middle of a screening that runs on rendered frames, through the real capture code."""

import numpy as np
import pytest

from device.capture.capture import STALLED, UNPLUGGED
from device.settings import Role
from device.simulated.rendered import open_rendered
from kiosk.engine import registry
from kiosk.engine.conductor import Conductor
from kiosk.engine.displays import Rehearsal
from kiosk.engine.rig import Rig
from kiosk.engine.simulation import blank
from kiosk.engine.updates import Phase, Status
from store.types.recording import SLIPPED, Eye, Trial
from tests.device.sitting import attentive

BATTERY = registry.battery("amblyopia")
INTO_TRIAL_S, BROKEN_S = 1.0, 3.0


def unplug(hub):
    port = hub.unplug(Role.SCENE)
    yield
    hub.wiring[Role.SCENE] = port._replace(address="another port")


def stall(hub):
    hub.stalled.add(Role.RIGHT)
    yield
    hub.stalled.clear()


def swap(*order):
    def fault(hub):
        ports = [hub.unplug(role) for role in Role]
        yield
        hub.wiring.update(zip(order, ports, strict=True))

    return fault


class Mishaps(Rehearsal):
    """Breaks the cameras a second into every second trial, and mends them a little later."""

    def __init__(self, person, screen, hub, faults):
        super().__init__(person, screen)
        self._hub, self.faults, self._due = hub, list(faults), []
        self.kept, self.told = [], []

    def tell(self, update):
        if isinstance(update, Trial):
            self.kept.append(update)
            if self.faults and len(self.kept) % 2 == 0:
                fault, now_s = self.faults.pop(0)(self._hub), self.next_flip_s()
                self._due = [(now_s + INTO_TRIAL_S, fault), (now_s + INTO_TRIAL_S + BROKEN_S, fault)]
        elif isinstance(update, Status) and update.phase is Phase.FAULT:
            self.told.append(update.instruction)

    def show(self, scene):
        if self._due and self._due[0][0] <= self.next_flip_s():
            next(self._due.pop(0)[1], None)
        return super().show(scene)


@pytest.mark.drill
def test_camera_faults_mid_task_lose_no_finished_trial_and_the_screening_goes_on():
    person, recording = attentive(2), blank(BATTERY, 2)
    screen = recording.screen
    plan = [
        each for each in BATTERY.plan(2, screen, Eye.BOTH) if each.task == "grating" and not each.practice
    ][:10]
    headset = open_rendered(person, screen, live=False)
    faults = [unplug, stall, swap(Role.RIGHT, Role.LEFT, Role.SCENE), swap(Role.SCENE, Role.RIGHT, Role.LEFT)]
    display = Mishaps(person, screen, headset.feed.hub, faults)

    recording = Conductor(Rig(display, headset, BATTERY.needs), plan, recording, display.tell).run()

    assert not display.faults and recording.equipment_fault and not recording.abandoned
    assert sum(str(UNPLUGGED) in str(text) for text in display.told) == 3
    assert any(str(STALLED) in str(text) for text in display.told)
    # Each trial was kept once, and is still the very one that was kept.
    assert list(recording.trials) == display.kept and len(recording.trials) == len(plan)
    # Each mend was validated, and the first calibration served to the end: no eye took the other's camera.
    assert [each.good_eyes for each in recording.calibrations] == [Eye.BOTH.sides] * 5
    assert not any(each.slipped for each in recording.calibrations)
    for trial in recording.trials:
        assert not trial.event(SLIPPED)
        for track in (trial.left, trial.right):
            assert np.diff(track.time_s).max() < 0.05
            assert np.nanmedian(np.hypot(track.x_deg, track.y_deg)) < 2
