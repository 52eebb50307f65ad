"""The equipment check from start to end. What is missing is reported, and the rest is still checked."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from device import markers
from device.capture.frames import Hub
from device.settings import Role
from device.setup.survey import Survey
from kiosk.engine import equipment
from kiosk.engine.displays import Unseen
from kiosk.engine.equipment import Monitor
from kiosk.engine.setup import camera_steps, screen_steps
from kiosk.engine.setup.guide import Guide
from kiosk.engine.setup.report import Depth, Prompt, Report, Request
from kiosk.i18n import _
from store.types.messages import UserError, say
from store.types.screen import Screen


def run(
    request: Request, hub: Hub, tell: Callable[[Prompt], object], terminal_keys: Callable[[], Sequence[str]]
) -> Report:
    report = Report()
    with suppress(UserError):  # a damaged file is as good as none, and the guided check writes it anew
        report.equipment = equipment.load()
    guide_in = partial(Guide, tell=tell, terminal_keys=terminal_keys)
    with closing(Survey(hub, request.settings.headset)) as survey:
        camera_steps.check_count(survey, report)
        with report.trying("screen"):
            _use_window(request, survey, report, guide_in)
        unseen, hardware = guide_in(Unseen(Screen())), report.equipment.hardware
        if not report.cameras:
            camera_steps.check_streams(unseen, survey, report, hardware.mounts)
        streaming = sum(not camera.stalled for camera in report.cameras) == len(Role)
        if request.depth is Depth.MORNING and hardware.mounts and streaming:
            with report.trying("roles"):
                hardware = replace(hardware, mounts=camera_steps.confirm_mounts(unseen, survey, report))
                equipment.save(replace(report.equipment, hardware=hardware))
    known = report.equipment
    if not known.monitor or not (known.hardware.mounts or request.settings.headset.sources):
        report.problem(
            "measured", say("The screen or the headset has yet to pass the guided equipment check.")
        )
    return report


def check_headset(guide: Guide, survey: Survey, report: Report) -> None:
    assert report.screen
    mounts = camera_steps.find_mounts(guide, survey, report)
    camera_steps.check_streams(guide, survey, report, mounts)
    layout = markers.layout(report.screen, survey.settings.printed_markers)
    hardware = camera_steps.measure_optics(guide, survey, report, mounts, layout)
    report.equipment = replace(report.equipment, hardware=hardware)


def _use_window(request: Request, survey: Survey, report: Report, guide_in: Callable[..., Guide]) -> None:
    from tasks.window import Window  # raises where there is no OpenGL

    settings = report.equipment.display(request.settings.display)
    drawn_markers = (lambda screen: ()) if survey.settings.printed_markers else markers.layout
    with closing(Window(settings, drawn_markers, lambda screen: screen.distance_cm, _)) as window:
        window.take_over()
        screen = report.screen = window.screen
        screen_steps.check_refresh(report, screen, window.synchronised)
        if not window.has_sound:
            report.problem("sound", say("No sound device was found; the attention test needs one."))
        if request.depth is not Depth.GUIDED:
            report.equipment.confirm(screen, window.shares_screen)
        guide = guide_in(window)
        if request.depth is Depth.UNATTENDED:
            return
        if not screen_steps.check_pattern(guide, report) or request.depth is Depth.MORNING:
            return
        width_cm, gamma = (
            screen_steps.measure_width_cm(guide),
            screen_steps.measure_gamma(guide, settings.gamma),
        )
        report.screen = replace(screen, width_cm=width_cm)
        monitor = Monitor((screen.width_px, screen.height_px), window.shares_screen, width_cm, gamma)
        report.equipment = replace(report.equipment, monitor=monitor)
        screen_steps.note_measures(report, width_cm, gamma)
        if window.has_sound:
            screen_steps.check_sound(guide, report)
        screen_steps.check_brightness(guide, report)
        if len(survey.ports) >= len(Role):
            with report.trying("roles"):
                check_headset(guide, survey, report)
    equipment.save(report.equipment)
