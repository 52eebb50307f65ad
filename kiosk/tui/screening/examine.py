"""Takes a person through the letter test or a battery, and deals with however it ends."""

from contextlib import closing
from enum import Enum, auto

from kiosk.engine import registry
from kiosk.engine.acuity import read_chart
from kiosk.engine.battery import Battery
from kiosk.engine.updates import Ended, Failed, Job
from kiosk.engine.visit import Screening
from kiosk.i18n import _, current_language
from kiosk.reports.printing import PrintPage
from kiosk.tui.app import KioskApp
from kiosk.tui.dialogs import Choice, Entry, Notice, YesNo
from kiosk.tui.page import Action
from kiosk.tui.screening.run import run_test
from kiosk.wording import test_title
from store.types.messages import say
from store.types.recording import Eye, Recording
from store.types.result import ACUITY
from tasks.acuity.protocol import CARD, LOGMAR, SYMBOLS_BELOW_YEARS


class Stop(Enum):
    RESUME = auto()
    PERSON = auto()
    OTHER = auto()


def _job(screening: Screening, test: str, battery: Battery, so_far: Recording | None = None) -> Job:
    return Job(
        test,
        screening.settings,
        current_language(),
        screening.visit.age_years,
        screening.person.seeing,
        screening.stand_in(battery),
        so_far,
    )


async def _why_stopped(app: KioskApp, test: str, ending: Ended | Failed) -> Stop:
    options = [
        (_("Go on with the test"), Stop.RESUME),
        (_("Leave it: equipment trouble, or no time"), Stop.OTHER),
    ]
    if isinstance(ending, Ended):
        options.append((_("Leave it: the person cannot do it"), Stop.PERSON))
    answer = await app.ask(
        Choice(
            test_title(test),
            _("The test has stopped. What now?") if isinstance(ending, Ended) else _(ending.reason),
            options,
            help=_(
                "Someone who twice cannot do a test of sight is referred. Equipment trouble never refers."
            ),
        )
    )
    return answer or Stop.RESUME


async def examine_acuity(app: KioskApp, screening: Screening) -> None:
    ending: Ended | Failed | None = None
    so_far = None
    batteries = screening.of_age() or list(registry.batteries().values())
    while not screening.settings.acuity.wall_chart:
        job = _job(screening, ACUITY, batteries[0], so_far)
        with closing(PrintPage(lambda: CARD.read_text(encoding="utf-8"))) as card:
            printing = [Action("m", _("Print the card"), card.open)] * (job.age_years < SYMBOLS_BELOW_YEARS)
            ending = await run_test(
                app, job, lambda update: None, way_out=("c", _("Wall chart")), extra=printing
            )
        if not isinstance(ending, Ended):
            break
        so_far = ending.recording
        why = await _why_stopped(app, ACUITY, ending) if ending.stopped else Stop.PERSON
        if why is not Stop.RESUME:
            logmar: dict[str, float | None] = dict.fromkeys(screening.person.seeing.sides)
            for trial in so_far.trials:
                if event := trial.event(LOGMAR):
                    logmar[trial.viewing] = float(str(event.value))
            screening.note_acuity(logmar, put_off=why is Stop.OTHER)
            return
    await _type_in_chart(app, screening, _(ending.reason) if isinstance(ending, Failed) else "")


async def _type_in_chart(app: KioskApp, screening: Screening, why: str) -> None:
    instructions = {
        Eye.RIGHT: _("Cover the LEFT eye. Type the smallest line read on the wall chart."),
        Eye.LEFT: _("Cover the RIGHT eye. Type the smallest line read on the wall chart."),
    }
    how = _("Write it like 20/40 or 6/12. Type 0 if no line was read, or x if the test could not be done.")
    logmar: dict[str, float | None] = dict.fromkeys(screening.person.seeing.sides)
    for eye in reversed(screening.person.seeing.sides):
        typed = await app.ask(
            Entry(
                test_title(ACUITY),
                instructions[eye],
                lambda typed: [None if typed.strip().lower() == "x" else read_chart(typed)],
                text=f"{why}\n\n{how}".strip(),
                help=_("A line counts as read when more than half of its letters are right."),
            )
        )
        if typed is None:
            screening.note_acuity(logmar, put_off=True)
            return
        logmar[eye] = typed[0]
    screening.note_acuity(logmar)


async def examine_battery(app: KioskApp, screening: Screening, battery: Battery) -> None:
    for question in battery.questions:
        if screening.visit.answers.get(question.key) is None and not screening.unsuitable(battery):
            answer = await app.ask(YesNo(_(battery.title), _(question.text)))
            if answer is None:
                screening.skip(battery, say("It was left out today."))
                return
            screening.answer({question.key: answer})
    if reason := screening.unsuitable(battery):
        screening.skip(battery, reason)
        return

    why = Stop.RESUME
    while why is Stop.RESUME:
        job = _job(screening, battery.key, battery, screening.unfinished(battery))
        ending = await run_test(app, job, screening.keep, preparation=_(battery.preparation))
        assert ending
        if isinstance(ending, Ended) and not ending.stopped:
            break
        why = await _why_stopped(app, battery.key, ending)
    screening.conclude(battery, gave_up=why is Stop.PERSON)
    if screening.equipment_suspect():
        await app.ask(
            Notice(
                _("Equipment fault"),
                _("The headset has failed on three people in a row. Check the equipment."),
                text=_("Clean the cameras, check the cables, and move away from bright windows."),
            )
        )
