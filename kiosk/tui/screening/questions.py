"""What is asked before any test: warning signs, and glasses."""

from kiosk.engine import red_flags
from kiosk.engine.red_flags import Flag
from kiosk.engine.visit import Screening
from kiosk.i18n import _
from kiosk.tui.app import KioskApp
from kiosk.tui.dialogs import Choice, Entry, YesNo
from kiosk.tui.screening.torch import TorchCheck
from store.types.messages import UserError, Value
from store.types.result import RED_FLAGS, Verdict


async def check_red_flags(app: KioskApp, screening: Screening) -> bool:
    """False if the operator went back. An urgent sign is saved first, then handed over."""
    ask = screening.result(RED_FLAGS) is None
    while True:
        if ask:
            found = await _find_flags(app, screening)
            if found is None:
                return False
            screening.note_red_flags(found)
        if not screening.urgent or screening.visit.taken_over_by:
            return True
        ask = not await _hand_over(app, screening)


async def _find_flags(app: KioskApp, screening: Screening) -> list[Flag] | None:
    """Enter picks the highlighted line, so a sign that the operator has moved to can never be passed over."""
    found: list[Flag] = []
    symptoms = red_flags.symptoms(screening.settings.red_flags)
    for flags, page in ((symptoms, _symptoms_page), (red_flags.TORCH_SIGNS, TorchCheck)):
        left = list(flags)
        while flag := await app.ask(page(left, len(left) < len(flags))):
            assert isinstance(flag, Flag)
            found.append(flag)
            left.remove(flag)
            if flag.verdict is Verdict.URGENT:
                return found
        if flag is None:
            return None
    return found


def _symptoms_page(symptoms: list[Flag], again: bool) -> Choice[Flag | bool]:
    return Choice(
        _("Warning signs"),
        _("Is there anything else?") if again else _("Ask: has there been any of these lately?"),
        [(_("None of these"), False), *((_(flag.text), flag) for flag in symptoms)],
        help=_("Read each line aloud to the person or their guardian. If in doubt, choose the sign."),
    )


async def _hand_over(app: KioskApp, screening: Screening) -> bool:
    """False if the sign was chosen by mistake."""
    sign = screening.result(RED_FLAGS)
    assert sign
    contact = screening.settings.programme.urgent_contact or _("the nearest eye hospital")
    name = await app.ask(
        Entry(
            _("Urgent"),
            _("Stop testing. This person must see an eye doctor today."),
            _someone,
            text=_(
                "{sign}.\n\nCall now: {contact}\n\nWho has taken the person over?",
                sign=sign.reason,
                contact=contact,
            ),
            help=_(
                "Stay with the person until a parent, teacher or nurse takes charge, then type their name."
            ),
        )
    )
    if name:
        screening.hand_over(name)
        return True
    mistaken = await app.ask(YesNo(_("Urgent"), _("Was that sign chosen by mistake?"), text=_(sign.reason)))
    return not mistaken and await _hand_over(app, screening)


def _someone(typed: str) -> str:
    if not typed.strip():
        raise UserError("Type the name of whoever has taken the person over.")
    return typed.strip()


async def ask_glasses(app: KioskApp, screening: Screening) -> bool:
    """False if the operator went back."""
    if "glasses" in screening.visit.answers:
        return True
    options: list[tuple[str, dict[str, Value]]] = [
        (_("No"), {"glasses": False, "glasses_missing": False}),
        (_("Yes, and they are on now"), {"glasses": True, "glasses_missing": False}),
        (_("Yes, but they are not here"), {"glasses": False, "glasses_missing": True}),
    ]
    answers = await app.ask(
        Choice(
            _("Glasses"),
            _("Does this person usually wear glasses?"),
            options,
            help=_("Test with the person's usual glasses or contact lenses on."),
        )
    )
    if answers:
        screening.answer(answers)
    return answers is not None
