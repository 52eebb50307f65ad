"""Runs a battery on a simulated person in virtual time."""

from collections.abc import Callable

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
from store.types.recording import Recording
from store.types.screen import Screen
from tasks.seating import seat

VISITS_A_SEED = 1000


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

    With `cameras`, gaze comes from rendered frames.
    """
    screen = recording.screen
    tracker: Tracker
    if cameras:
        from device.simulated.rendered import open_rendered

        tracker = open_rendered(person, screen, live=False, rate_hz=battery.simulated_rate_hz)
    else:
        tracker = DirectTracker(person, screen, battery.simulated_rate_hz)
    rig = Rig(Rehearsal(person, screen), tracker, battery.needs)
    plan = battery.plan(recording.seed, screen, recording.seeing)
    referee = Referee(battery, model, person.age_years) if model else None
    return Conductor(rig, plan, recording, tell, referee=referee).run()
