"""The checks of the screen and the sound."""

import math

from kiosk.engine.setup.guide import BLANK, Guide
from kiosk.engine.setup.report import Report
from store.types.messages import say
from store.types.scene import BLACK, WHITE, Box, Colour, Scene
from store.types.screen import Screen
from tasks.settings import RANGES

MIN_REFRESH_HZ = 55
CARD_CM = (8.56, 5.398)  # ISO/IEC 7810 ID-1
CARD_STEP = 1.004  # a third of a millimetre
GAMMA_STEP = 0.02
USUAL_GAMMA = (1.7, 2.7)
STRIPE_PX = 2
STRIPES = 60
BEEPS = 3


def check_refresh(report: Report, screen: Screen, synchronised: bool) -> None:
    size = {"width": screen.width_px, "height": screen.height_px}
    report.note(
        "refresh",
        synchronised and screen.refresh_hz >= MIN_REFRESH_HZ,
        say(
            "The screen has {width}x{height} pixels and refreshes at {hz} Hz.",
            hz=round(screen.refresh_hz),
            **size,
        ),
        say(
            "The screen does not keep a steady 60 Hz or more; check its cable, settings and graphics driver."
        ),
    )


def check_pattern(guide: Guide, report: Report) -> bool:
    colours = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0), WHITE, BLACK
    side_cm = guide.screen.width_cm / 8
    bars = (
        _box(guide.screen, place * side_cm, 0, side_cm, 2 * side_cm, each)
        for place, each in enumerate(colours, -2)
    )
    return report.note(
        "pattern",
        guide.confirm(
            say("Does the test screen show five bars: red, green, blue, white and black?"), Scene(tuple(bars))
        ),
        say("The test pattern was seen."),
        say("The test pattern was not seen; check the screen's cable, and extend the desktop onto it."),
    )


def measure_width_cm(guide: Guide) -> float:
    """The system's own figure for a screen's size is often wrong, and a bank card is the same everywhere."""
    screen = guide.screen

    def card(steps: int) -> Scene:
        width_cm, height_cm = (side_cm * CARD_STEP**steps for side_cm in CARD_CM)
        return Scene((_box(screen, 0, 0, width_cm, height_cm, (0.05, 0.2, 0.6)),))

    most, least = (math.log(screen.width_cm / limit_cm, CARD_STEP) for limit_cm in RANGES["width_cm"])
    steps = guide.adjust(
        say("Hold a bank card on the blue shape. Use the arrow keys until they are the same size."),
        card,
        range(math.ceil(least), math.floor(most) + 1),
    )
    return round(screen.width_cm / CARD_STEP**steps, 2)


def measure_gamma(guide: Guide, drawn_gamma: float) -> float:
    """Black and white stripes give half the light whatever the gamma. The grey that matches them tells it."""
    least, most = (round((limit - drawn_gamma) / GAMMA_STEP) for limit in RANGES["gamma"])
    steps = guide.adjust(
        say("Step back and half close your eyes. Use the arrow keys until the middle matches the stripes."),
        lambda steps: gamma_pattern(guide.screen, 0.5 ** (drawn_gamma / (drawn_gamma + steps * GAMMA_STEP))),
        range(least, most + 1),
    )
    low, high = RANGES["gamma"]
    return round(min(max(drawn_gamma + steps * GAMMA_STEP, low), high), 2)


def gamma_pattern(screen: Screen, luminance: float) -> Scene:
    """Stripes lie across, since some screens blur from one pixel to the next along a row."""
    stripe_cm = STRIPE_PX / screen.px_per_cm
    side_cm = 2 * STRIPES * stripe_cm
    stripes = (
        _box(screen, 0, (2 * row - STRIPES + 0.5) * stripe_cm, 3 * side_cm, stripe_cm, WHITE)
        for row in range(STRIPES)
    )
    middle = _box(screen, 0, 0, side_cm, side_cm, (luminance, luminance, luminance))
    return Scene((*stripes, middle), background=0.0)


def note_measures(report: Report, width_cm: float, gamma: float) -> None:
    report.note(
        "size and gamma",
        USUAL_GAMMA[0] <= gamma <= USUAL_GAMMA[1],
        say("The screen is {cm} cm wide, with a gamma of {gamma}.", cm=round(width_cm, 1), gamma=gamma),
        say(
            "A gamma of {gamma} is unusual; set the screen square to your eyes and turn off its filters.",
            gamma=gamma,
        ),
    )


def check_sound(guide: Guide, report: Report) -> None:
    """A sound system that reports no fault may still be muted."""
    listen = say("Listen for three beeps.")
    for _beep in range(BEEPS):
        next(guide.ticks(listen, Scene(cue=True), 1.0))
        list(guide.ticks(listen, BLANK, 0.6))
    report.note(
        "sound",
        guide.confirm(say("Did you hear the beeps clearly?")),
        say("The beeps were heard. They may come a tenth of a second late, or more by Bluetooth."),
        say("The beeps were not heard; turn up the volume or connect a speaker."),
    )


def check_brightness(guide: Guide, report: Report) -> None:
    report.note(
        "brightness",
        guide.confirm(
            say("Shade the top of the screen, then pull out the charger. Does the brightness stay the same?")
        ),
        say("The brightness is fixed."),
        say("The brightness changes by itself; turn off automatic brightness and dimming on battery."),
    )


def _box(screen: Screen, x_cm: float, y_cm: float, width_cm: float, height_cm: float, colour: Colour) -> Box:
    """By its edges, so that they fall where they are asked to, to the pixel."""
    left, right, bottom, top = map(
        screen.cm_to_deg,
        (x_cm - width_cm / 2, x_cm + width_cm / 2, y_cm - height_cm / 2, y_cm + height_cm / 2),
    )
    return Box(((left + right) / 2, (bottom + top) / 2), right - left, top - bottom, colour)
