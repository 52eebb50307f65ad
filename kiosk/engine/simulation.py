"""Runs a battery on a simulated person in virtual time."""

from collections.abc import Callable
from dataclasses import replace
from math import ceil

from device.simulated.direct import DirectTracker
from device.simulated.person import Person
from device.tracker import Tracker
from kiosk.engine.battery import Battery, Kind
from kiosk.engine.conductor import Conductor
from kiosk.engine.displays import Rehearsal
from kiosk.engine.rig import Rig
from kiosk.engine.stopping import Referee
from kiosk.engine.updates import Update
from scoring.model.model import Model
from store.codec import decode_trial, encode_trial
from store.types.recording import Eye, Recording
from store.types.screen import Screen
from tasks.seating import seat

VISITS_A_SEED = 1000
HOUR_S = 3600.0


class _OnTheHour(Rehearsal):
    """Each eye's turn starts on a virtual hour, so it goes the same way however soon the last one stopped."""

    _viewing = Eye.BOTH

    def next_flip_s(self) -> float:
        if self.person.viewing is not self._viewing:
            self._viewing, self._flip_s = self.person.viewing, HOUR_S * ceil(self._flip_s / HOUR_S)
        return self._flip_s + self._frame_s


def simulate(
    battery: Battery, kind: Kind | str, seed: int, visit: int = 0, *, cameras: bool = False
) -> Recording:
    """One visit by the person of that kind and seed."""
    person = battery.simulate(Kind(kind), seed, visit)
    return rehearse(battery, person, blank(battery, seed * VISITS_A_SEED + visit), cameras=cameras)


def blank(battery: Battery, seed: int) -> Recording:
    """A simulated recording that has yet to start, on the default screen."""
    return Recording(
        battery.key, battery.protocol_version, seed, seat(Screen(), battery.needs), simulated=True
    )


def rehearse(
    battery: Battery,
    person: Person,
    recording: Recording,
    tell: Callable[[Update], object] = lambda update: None,
    *,
    cameras: bool = False,
    model: Model | None = None,
) -> Recording:
    """Play what `recording` still lacks, or as much of it as `model` asks for if it may stop.

    With `cameras`, gaze comes from rendered frames. It is rounded as the store would round it, so that
    a model learns from the kind of numbers that it will grade.
    """
    screen = recording.screen
    tracker: Tracker
    if cameras:
        from device.simulated.rendered import open_rendered

        tracker = open_rendered(person, screen, live=False, rate_hz=battery.simulated_rate_hz)
    else:
        tracker = DirectTracker(person, screen, battery.simulated_rate_hz)
    rig = Rig(_OnTheHour(person, screen), tracker, battery.needs)
    plan = battery.plan(recording.seed, screen, recording.seeing)
    referee = Referee(battery, model, person.age_years) if model else None
    played = Conductor(rig, plan, recording, tell, referee=referee).run()
    return replace(played, trials=tuple(decode_trial(encode_trial(trial)) for trial in played.trials))
