"""The health worker's picture guide: a day on one page, and what to watch for on the other."""

from dataclasses import dataclass
from importlib.resources import files

from kiosk import wording
from kiosk.engine import red_flags
from kiosk.i18n import _, current_language
from kiosk.settings import Settings
from store.types.result import Verdict


@dataclass(frozen=True)
class Tip:
    picture: str
    title: str
    text: str = ""


@dataclass(frozen=True)
class Part:
    kind: str  # how the page lays it out
    title: str
    tips: list[Tip]


def parts(settings: Settings) -> list[Part]:
    contact = settings.programme.urgent_contact or _("the nearest eye hospital")
    return [
        Part("steps", _("A screening day, step by step"), _steps(settings)),
        Part("signs", _("Urgent: stop testing, and call {contact}", contact=contact), _signs(Verdict.URGENT)),
        Part("signs", _("Refer, whatever the tests say"), _signs(Verdict.REFER)),
        Part("results", _("What the result means"), _results()),
        Part("troubles", _("If something goes wrong"), _troubles()),
    ]


def as_html(settings: Settings, *, print_now: bool = False) -> str:
    from kiosk.reports.html import render

    return render(
        "guide.html",
        language=current_language(),
        title=_("Guide for the health worker"),
        parts=parts(settings),
        note=_("Model-translated: a local clinician should check the wording."),
        artwork=lambda name: (files("tasks.drawing") / "pictures" / f"{name}.svg").read_text("utf-8"),
        print_now=print_now,
    )


def _steps(settings: Settings) -> list[Tip]:
    letters = (
        _("Cover one eye, then the other. Type the smallest line read on the wall chart.")
        if settings.acuity.wall_chart
        else _(
            "Seat them {metres:g} m away, with one eye covered. They point; you press that arrow.",
            metres=settings.display.acuity_distance_cm / 100,
        )
    )
    return [
        Tip("room", _("Set up the room"), _("Dim the light. Plug in the laptop and the headset.")),
        Tip(
            "morning",
            _("Start the day"),
            _("Choose Screening day. Type your passphrase, confirm the date and check the equipment."),
        ),
        Tip(
            "queue",
            _("Call a person"),
            _("Check their name, then press Enter. Press I for a class list, or N to add one person."),
        ),
        Tip("consent", _("Ask for consent"), _("Read the words aloud to the parent. They may say no.")),
        Tip(
            "torch",
            _("Look for warning signs"),
            _("Ask the questions, and shine a torch at both eyes. If in doubt, choose the sign."),
        ),
        Tip("letters", _("Letter test"), letters),
        Tip(
            "headset",
            _("Headset, if the kiosk asks"),
            _("Aim each camera at an eye. Say what the screen tells you to. Wipe the headset afterwards."),
        ),
        Tip(
            "slip",
            _("Give the slip"),
            _("P prints it. With no printer, copy the short form and read it aloud."),
        ),
        Tip(
            "backup",
            _("Close the day"),
            _("Press Esc on the queue and back up to the USB stick. Keep the stick away from the laptop."),
        ),
    ]


def _signs(verdict: Verdict) -> list[Tip]:
    flags = (*red_flags.SYMPTOMS, *red_flags.TORCH_SIGNS)
    return [Tip(flag.key, _(flag.text)) for flag in flags if flag.verdict is verdict]


def _results() -> list[Tip]:
    advice = {
        Verdict.URGENT: _("They must see an eye doctor today. Stay until another adult takes over."),
        Verdict.REFER: _("Give the slip, and explain where to go. A referral is not a diagnosis."),
        Verdict.RETEST: _("Let the person rest, then press T to try again."),
        Verdict.UNGRADED: _("The test was recorded but not judged. This is not a pass."),
        Verdict.PASS: _("Give the slip. It says when to be screened again."),
    }
    return [Tip(verdict, wording.verdict_word(verdict), text) for verdict, text in advice.items()]


def _troubles() -> list[Tip]:
    return [
        Tip("hourglass", _("The person needs a rest"), _("P pauses a test. Esc twice stops it.")),
        Tip("power", _("The power fails"), _("Start the kiosk again. It asks for that person by name.")),
        Tip("headset", _("The headset keeps failing"), _("Clean its cameras and push in its cables.")),
        Tip("help", _("You are not sure what to do"), _("F1 gives help on every screen.")),
    ]
