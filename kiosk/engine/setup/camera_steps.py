"""The checks of the headset."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from device.capture.cameras import MJPG, VIDEO_FILE
from device.capture.capture import allot, usual_ports
from device.capture.frames import Port
from device.capture.stream import STARTING_S
from device.settings import RATES_HZ, Hardware, Mount, Role
from device.setup import mounting, optics
from device.setup.delivery import Delivery
from device.setup.survey import Survey, Ticks
from kiosk.engine.setup.guide import BLANK, Guide
from kiosk.engine.setup.report import Finding, Report
from store.types.messages import Message, say
from store.types.scene import CENTRE, Ask, Dot, Marker, Scene
from store.types.screen import Point

STREAMING_S = 3.0
RATE_TOLERANCE = 0.9
FINDING_S, LOOKING_S = 1.0, 1.5
DOT_REACH_SHARE = 0.3  # of the screen's height
FLASHES = 20
FLASH_S = (0.45, 0.6)  # one cycle a second, well under the three that can set off a seizure
FLASH_LUMINANCES = (0.5, 0.1)
MAX_GLARE_SHARE = 0.02
LENS_S = 20.0

WEAR = say("Put on the headset, aim its eye cameras at your eyes, and sit facing the screen.")
SHUT_LEFT = say("Shut or cover your LEFT eye, and keep it so.")
TOLD_APART = say("The left, right and front cameras were told apart.")
TESTING = say("Testing the cameras...")


def check_count(survey: Survey, report: Report) -> bool:
    count = len(survey.ports)
    return report.note(
        "cameras",
        count >= len(Role),
        say("Cameras found: {count}.", count=count),
        say("Cameras found: {count}, and the headset has three; plug it in and allow its use.", count=count),
    )


def _guess_roles(survey: Survey, mounts: dict[Role, Mount]) -> dict[Port, Role]:
    """Near enough to stream them. With nothing known, every camera is tried as an eye's."""
    usual = usual_ports(survey.settings, mounts)
    if not usual:
        return dict.fromkeys(survey.ports, Role.LEFT)
    models = {port.model for port in usual.values()}
    ours = [port for port in survey.ports if port.model in models]
    return {port: role for role, port in allot(list(Role), ours, usual).items()}


def check_streams(guide: Guide, survey: Survey, report: Report, mounts: dict[Role, Mount]) -> None:
    """All together, since cameras that work alone may stall on a shared hub."""
    roles = _guess_roles(survey, mounts)
    if len(roles) < len(Role) <= len(survey.ports):
        report.problem("cameras", say("One of the headset's cameras is missing; push in its cables."))
    if roles:
        survey.open(roles, guide.ticks(TESTING, BLANK, STARTING_S))
        report.cameras = survey.deliveries(guide.ticks(TESTING, BLANK, STREAMING_S))
    report.findings += [_judge(number, each) for number, each in enumerate(report.cameras, 1)]


def _judge(number: int, delivery: Delivery) -> Finding:
    width, height = delivery.size
    text = say(
        "Camera {number} gives {width}x{height} {format} at {hz} frames a second.",
        number=number,
        width=width,
        height=height,
        format=delivery.format,
        hz=round(delivery.rate_hz),
    )
    if delivery.stalled:
        text = say("Camera {number} sends no steady pictures; plug it into another USB port.", number=number)
        return Finding("stream", False, text)
    if delivery.rate_hz >= RATE_TOLERANCE * RATES_HZ[0]:
        return Finding("stream", True, text)
    if delivery.format == MJPG or delivery.model == VIDEO_FILE:
        text = say("{rate} That is too slow; add light, or try another USB port.", rate=text)
    else:
        text = say("{rate} It ignored the request for MJPG; set a smaller size under [headset].", rate=text)
    return Finding("stream", False, text)


def find_mounts(guide: Guide, survey: Survey, report: Report) -> dict[Role, Mount]:
    guide.wait(WEAR)
    survey.open(dict.fromkeys(survey.ports, Role.LEFT), guide.ticks(TESTING, BLANK, STARTING_S))
    scene = mounting.find_scene(survey, guide.ticks(TESTING, BLANK, FINDING_S))

    def looks(text: Message, at: Point) -> dict[Port, mounting.Look]:
        dot = Scene((Dot(at, 1.0),), Ask.LOOK, at)
        list(guide.ticks(text, dot, FINDING_S))
        return mounting.find_looks(survey, guide.ticks(text, dot, LOOKING_S), set(survey.ports) - {scene})

    reach_deg = guide.screen.cm_to_deg(DOT_REACH_SHARE * guide.screen.height_cm)
    follow = say("Keep your head still and look at the dot.")
    up, down = looks(follow, (0.0, reach_deg)), looks(follow, (0.0, -reach_deg))
    guide.wait(SHUT_LEFT)
    mounts = mounting.find_mounts(scene, up, down, looks(follow, CENTRE))
    report.note(
        "roles",
        mounting.swap_would_show(mounts),
        TOLD_APART,
        say("The eye cameras' pictures are too alike to catch a swap; mount one upside down."),
    )
    return mounts


def confirm_mounts(guide: Guide, survey: Survey, report: Report) -> dict[Role, Mount]:
    """The known cameras at today's addresses, which may have changed since the laptop was last on."""
    ports = set(survey.streams)
    guide.wait(WEAR)
    eyes = mounting.find_looks(survey, guide.ticks(TESTING, BLANK, LOOKING_S), ports)
    guide.wait(SHUT_LEFT)
    left, right = mounting.left_and_right(
        eyes, mounting.find_looks(survey, guide.ticks(TESTING, BLANK, LOOKING_S), ports)
    )
    [scene] = ports - {left, right}
    report.findings.append(Finding("roles", True, TOLD_APART))
    mounts = report.equipment.hardware.mounts
    return {
        role: replace(mounts[role], address=port.address, model=port.model)
        for role, port in zip(Role, (left, right, scene), strict=True)
    }


def measure_optics(
    guide: Guide, survey: Survey, report: Report, mounts: dict[Role, Mount], markers: Sequence[Marker]
) -> Hardware:
    watch = optics.ScreenWatch(survey, Port(mounts[Role.SCENE].address, mounts[Role.SCENE].model))
    guide.wait(say("Open both eyes and face the screen. It will flash slowly; stop if flashing harms you."))
    facing = say("Keep facing the screen.")
    glare = watch.glare_share(guide.ticks(facing, Scene(background=0.0), LOOKING_S))
    report.note(
        "glare",
        glare is not None and glare <= MAX_GLARE_SHARE,
        say("Glare is low."),
        say("Light is reflected in the screen; turn it away from windows and lamps."),
    )

    flips_s: list[float] = []
    delay_s = optics.delay_s(flips_s, *watch.brightness(_flash(guide, facing, flips_s)))
    report.note(
        "delay",
        delay_s is not None,
        say(
            "The cameras see the screen {ms} ms late, which is allowed for.", ms=round(1000 * (delay_s or 0))
        ),
        say("The flashes were not seen, so the cameras' delay is unknown; face the screen and check again."),
    )

    roam = say("Lean far left, right, up and down, slowly turning your head, with the screen in view.")
    guide.wait(roam)
    lens = watch.lens(guide.ticks(roam, BLANK, LENS_S), markers)
    report.note(
        "lens",
        lens is not None,
        say("The front camera's lens was measured."),
        say("The front camera's lens could not be measured; check again, leaning and turning further."),
    )
    before = report.equipment.hardware
    return Hardware(mounts, lens or before.lens, before.delay_s if delay_s is None else delay_s)


def _flash(guide: Guide, text: Message, flips_s: list[float]) -> Ticks:
    """At uneven intervals, so that the changes fall all over the camera's frame period."""
    yield from guide.ticks(text, Scene(background=FLASH_LUMINANCES[1]), FINDING_S)
    lengths = Random(0)
    for number in range(FLASHES):
        ticks = guide.ticks(text, Scene(background=FLASH_LUMINANCES[number % 2]), lengths.uniform(*FLASH_S))
        flips_s.append(next(ticks))
        yield from ticks
