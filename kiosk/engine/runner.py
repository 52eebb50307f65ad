"""Opens the window and the headset for one job. Run as a module, this is the stimulus process."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from device import markers
from device.headset import open_headset
from device.process import parent
from device.simulated.direct import DirectTracker
from device.simulated.rendered import open_rendered
from device.tracker import Tracker
from kiosk.engine import equipment, registry
from kiosk.engine.battery import Battery
from kiosk.engine.conductor import Conductor
from kiosk.engine.displays import Display, Rehearsal, Unseen
from kiosk.engine.models import model_for
from kiosk.engine.rig import Rig
from kiosk.engine.stopping import Referee, allotted
from kiosk.engine.updates import Failed, Job, Update
from kiosk.failures import explain
from kiosk.i18n import _, set_language
from store.types.messages import UserError
from store.types.recording import Recording
from store.types.result import ACUITY
from store.types.screen import Screen
from tasks.acuity import protocol as acuity
from tasks.seating import seat


def run(
    job: Job, tell: Callable[[Update], object], operator_keys: Callable[[], Sequence[str]] | None = None
) -> Recording:
    """In real time, unless there is neither a window nor an operator to see it."""
    battery = None if job.test == ACUITY else registry.battery(job.test)
    with ExitStack() as opened:
        rig = _open_display(job, battery, attended=operator_keys is not None)
        if rig.window:
            opened.callback(rig.window.close)
            if not rig.simulated:
                equipment.load().confirm(rig.window.screen, rig.window.shares_screen)
        screen = rig.display.screen
        version = battery.protocol_version if battery else acuity.PROTOCOL_VERSION
        recording = job.so_far or Recording(
            job.test, version, secrets.randbits(31), screen, job.stand_in is not None, job.seeing
        )
        if battery is None:
            plan = acuity.plan(
                recording.seed, screen, job.seeing, symbols=job.age_years < acuity.SYMBOLS_BELOW_YEARS
            )
            return Conductor(rig, plan, recording, tell, operator_keys).run()
        if battery.needs_sound and not rig.simulated and not (rig.window and rig.window.has_sound):
            raise UserError("This test needs sound, and none was found; connect a speaker and try again.")
        rig.tracker = opened.enter_context(
            closing(_open_tracker(job, battery, screen, live=not rig.hurrying))
        )
        rig.needs, rig.simulated_rate_hz = battery.needs, battery.simulated_rate_hz
        model = model_for(battery, recording.simulated)
        if job.so_far is None:
            recording = allotted(recording, model, job.settings.programme.full_protocol_percent / 100)
        plan = battery.plan(recording.seed, screen, job.seeing)
        referee = Referee(battery, model, job.age_years) if model else None
        return Conductor(rig, plan, recording, tell, operator_keys, referee).run()


def _open_display(job: Job, battery: Battery | None, attended: bool) -> Rig:
    """Practice goes on without a window where there is no display."""

    def placed(screen: Screen) -> Screen:
        if battery:
            return seat(screen, battery.needs)
        return replace(screen, distance_cm=job.settings.display.acuity_distance_cm)

    draws_markers = battery and (job.stand_in or not job.settings.headset.printed_markers)
    settings = equipment.load().display(job.settings.display)
    if settings.width_cm is None and job.stand_in is None:
        raise UserError("The screen's size has not been measured, so run the equipment check first.")
    window = None
    try:
        from tasks.window import Window

        window = Window(
            settings,
            markers.layout if draws_markers else lambda screen: (),
            lambda screen: placed(screen).distance_cm,
            _,
            preview=job.stand_in is not None,
        )
    except UserError:
        if job.stand_in is None:
            raise
    display: Display = window or Unseen(placed(Screen()))
    if job.stand_in:
        display = Rehearsal(job.stand_in, display.screen, display if window or attended else None)
    return Rig(display, window=window)


def _open_tracker(job: Job, battery: Battery, screen: Screen, live: bool) -> Tracker:
    if job.stand_in is None:
        return open_headset(job.settings.headset, screen, equipment.load().hardware)
    if job.rendered:
        return open_rendered(job.stand_in, screen, live=live, rate_hz=battery.simulated_rate_hz)
    return DirectTracker(job.stand_in, screen, battery.simulated_rate_hz)


def main() -> None:
    """The TUI sends one job, then the keys pressed in the terminal."""
    link = parent()
    while not (arrived := link.receive(wait_s=1.0)):
        pass
    try:
        set_language(arrived[0].language)
        run(arrived[0], link.send, link.receive)
    except Exception as error:  # noqa: BLE001 - the TUI shows it as one plain sentence
        link.send(Failed(explain(error)))
    link.close()


if __name__ == "__main__":
    main()
