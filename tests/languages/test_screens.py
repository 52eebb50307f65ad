"""Every page in every language at 80x24: nothing is clipped, no English is left, and there is help."""

import pkgutil
import webbrowser
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest

import kiosk.tui
from device.tracker import EyeView, HeadsetView
from kiosk.engine import acuity, red_flags, registry, statuses
from kiosk.engine.grading import grade
from kiosk.engine.models import model_for
from kiosk.engine.setup.guide import YES_OR_NO
from kiosk.engine.setup.report import Prompt
from kiosk.engine.simulation import simulate
from kiosk.engine.updates import Job, Live, Phase, Status
from kiosk.i18n import LANGUAGES, SLIP_LANGUAGES, _, set_language
from kiosk.locales.sources import uses
from kiosk.settings import Programme, Settings
from kiosk.tui.app import KioskApp
from kiosk.tui.day.consent import ConsentPage
from kiosk.tui.day.sticks import Busy
from kiosk.tui.hospital import field
from kiosk.tui.hospital.parts import Working
from kiosk.tui.hospital.start import run_hospital
from kiosk.tui.hospital.training import Review
from kiosk.tui.page import Action, Page
from kiosk.tui.screening.detail import Detail
from kiosk.tui.screening.outcome import Next, Outcome
from kiosk.tui.screening.run import RunPage
from kiosk.tui.screening.slip import SlipPage
from kiosk.tui.setup.check import CheckPage
from store.records import Person, Visit
from store.types.messages import say
from store.types.recording import Eye
from store.types.result import ACUITY, Verdict
from store.types.scene import Scene
from store.types.screen import Screen
from tests.languages.touring import SIZE, Tour
from tests.store.making import PASSPHRASE
from tests.sync.computers import TODAY, Computer, programme

CHILD = Person("Ana Ruiz", date(2018, 9, 24), code="ABCD-2345")
VISIT = Visit(person_id=CHILD.id, day=date(2027, 9, 28), number=0, age_years=8, operator="", site="")
SIGHT = acuity.AcuitySettings()
POOR_SIGHT = acuity.judge({"left": 0.5, "right": 0.0}, 8, SIGHT)
PICTURE = np.full((48, 64), 120, np.uint8)
every_use = cache(uses)


@cache
def graded(key):
    battery = registry.battery(key)
    recording = simulate(battery, "affected", 1)
    return recording, grade(battery, recording, model_for(battery, True), battery.ages_years[0], 0.014)


@cache
def said_in(*patterns):
    """The messages of these source files that take no values."""
    found = (use for use in every_use() if any(map(use.path.match, patterns)) and use.marker == "say")
    return [say(use.template) for use in found if "{" not in use.template]


@asynccontextmanager
async def touring(language, seen, faults, **settings):
    app = KioskApp(Settings(Programme(language=language), **settings))
    try:
        async with app.run_test(size=SIZE) as pilot:
            tour = Tour(pilot)
            await tour.look()
            yield tour
    finally:
        set_language("en")
    seen |= tour.seen
    faults += tour.faults


async def first_screens(tour):
    await tour.go("f1", "escape", "g")
    await tour.stay("p")
    await tour.go("escape", "3", "escape", "4", "escape", "1", "1")
    await tour.go("enter", "escape")


async def a_day(tour, stick):
    (stick / "class.csv").write_text(
        "Name,DOB,Class\nAna Ruiz,04/09/2019,2A\nLi Wei,05/09/2019,2B\nSam Roy,?,2A\n", encoding="utf-8"
    )
    await tour.go("2", "1")
    await tour.enter("Grace", PASSPHRASE, PASSPHRASE)
    key = tour.app.screen.key
    await tour.go("enter")
    await tour.enter(key)
    await tour.go("n")
    await tour.mistype("x")
    await tour.enter(date.today())
    await tour.go("y", "s", "i", "1", "1", "enter", "enter", "1", "enter")

    await tour.go("enter")  # an urgent case
    await tour.stay("a")
    await tour.go("w")
    await tour.enter("Omar")
    await tour.go("2")
    await tour.mistype("")
    await tour.enter("Nurse Lee")
    await tour.go("enter", "enter")
    await tour.go("enter")  # a referral by the wall chart
    await tour.stay("a")
    await tour.go("enter", "1", "1", "1")
    await tour.mistype("0.3")
    await tour.enter("6/6", "6/18")
    await tour.go("t", "escape", "enter", "enter")

    await tour.go("n")
    await tour.mistype("Ana Ruis")
    await tour.mistype("04/09/2019")
    await tour.enter("2019-09-04")
    await tour.go("2", "escape", "f")
    await tour.stay(*"ruiz")
    await tour.go("enter", "m", "enter", "y", "u", "escape", "x", "escape", "escape")
    for label in ("Referral list", "Audit log", "Operators"):
        await tour.go("m")
        await tour.choose(label)
        await tour.go("escape")
    await tour.go("m")
    await tour.choose("Lock, or change operator")
    await tour.mistype("x")
    await tour.enter(PASSPHRASE)
    await tour.go("escape", "enter", "enter", "enter", "2", "f2", "escape", "escape")
    await tour.show(Busy(_("Backup")))


async def a_test_and_its_result(tour):
    settings = tour.app.settings
    eye = EyeView(PICTURE, (0.5, 0.4, 0.1))
    fitted = HeadsetView(eye, EyeView(PICTURE), PICTURE, ((0.1, 0.1),) * 4, 4, 55.0)
    longest = max(said_in("device/advice.py", "device/capture/*.py"), key=lambda each: len(_(each)))
    for battery in registry.batteries().values():
        job = Job(battery.key, settings, "en", 8, Eye.BOTH, battery.simulate("typical", 1, 0))
        await tour.show(page := RunPage(job, _(battery.preparation), print, ()))
        page.take(statuses.fit(Eye.LEFT, Screen(), None))
        page.take(Live(Scene(), None, replace(fitted, eye_advice=longest), True, 0, 40))
        await tour.look()
        breaks = {
            (each.briefing.title.template, each.briefing.text.template): each.briefing
            for each in battery.plan(1, Screen(), Eye.BOTH)
            if each.briefing
        }
        waits = [Status(Phase.BRIEFING, each.title, each.text, True) for each in breaks.values()]
        for status in (*waits, statuses.VALIDATING, statuses.fault(longest), statuses.trial(True, True)):
            page.take(status)
            page.take(Live(Scene(), (0.0, 0.0), None, True, 12, 40))
            await tour.look()

        recording, result = graded(battery.key)
        results = [red_flags.judge([]), POOR_SIGHT, result]
        await tour.show(Outcome(results, list(Next)))
        await tour.show(Detail(battery, recording, result))
        await tour.stay("right")
        await tour.stay("left", "left")
        await tour.show(SlipPage(CHILD, VISIT, results[2 * battery.confidential :], settings, True))

    extra = [Action("c", _("Wall chart"), print), Action("m", _("Print the card"), print)]
    await tour.show(page := RunPage(Job(ACUITY, settings, "en", 4, Eye.BOTH), "", print, extra))
    page.take(statuses.trial(False, False))
    await tour.look()
    longest = max(said_in("kiosk/engine/setup/*_steps.py"), key=lambda each: len(_(each)))
    await tour.show(CheckPage(SimpleNamespace(prompt=Prompt(longest, YES_OR_NO), send=print)))


async def a_hospital(tour, hospital, van, folder):
    await tour.start(lambda: run_hospital(tour.app, hospital.store))
    await tour.go("1", "enter", "2", "enter", "enter", "enter")
    await tour.stay("enter")
    await tour.stay("right", "down", "right", "down", "right")
    await tour.go("enter", "r", "escape", "escape", "escape", "3", "escape")
    (sheet := folder / "found.csv").write_text(
        f"id,condition,found,date,eye\n{van.store.people.all()[0].code},visual-field,yes,{TODAY},left\n"
    )
    await tour.go("4")
    await tour.enter(sheet)
    await tour.go("escape", "5", "1", "escape", "7", "i", "escape", "escape", "8", "2", "escape")
    await tour.go("9", "r", "escape", "escape", "escape")
    model = model_for(registry.battery("amblyopia"), True)
    await tour.show(Review(hospital.store, model, folder / "report.html", 0.014))
    await tour.stay("r")
    await tour.go("a")
    await tour.show(Working(_("Sync")))
    hospital.sync()
    await tour.start(lambda: field.follow_up(tour.app, van.store))
    await tour.go("s", "enter", "o", "escape", "m", "2")


async def a_new_programme(tour, folder, drop):
    with Computer(folder / "new", drop, practice=True).store as store:
        await tour.start(lambda: run_hospital(tour.app, store))
        await tour.go("1")
        await tour.enter("Clinic", folder)
        await tour.go("escape")
        await tour.start(lambda: field.sync(tour.app, store))
        await tour.enter("Van", "1234")
        await tour.go("escape")


def pages():
    """Every kind of page that is shown as it is."""
    for module in pkgutil.walk_packages(kiosk.tui.__path__, "kiosk.tui."):
        import_module(module.name)
    found, newest = set(), {Page}
    while newest := {child for each in newest for child in each.__subclasses__()}:
        found |= newest
    return {each for each in found if not each.__subclasses__() and each.__module__.startswith("kiosk.")}


@pytest.mark.parametrize("language", LANGUAGES)
async def test_every_page_fits(language, tmp_path, monkeypatch):
    (stick := tmp_path / "usb").mkdir()
    monkeypatch.setattr(webbrowser, "open", lambda address: True)
    for module in ("sticks", "roster"):
        monkeypatch.setattr(f"kiosk.tui.day.{module}.sticks", lambda: [stick])
    seen, faults = set(), []
    async with touring(language, seen, faults, acuity=acuity.AcuitySettings(wall_chart=True)) as tour:
        await first_screens(tour)
        await a_day(tour, stick)
        await a_test_and_its_result(tour)

    hospital, van = programme(tmp_path, 1, practice=True)
    recording, result = graded("amblyopia")
    ungraded = replace(result, test="attention", verdict=Verdict.UNGRADED, grading=None)
    for name in ("Ana Ruiz", "Li Wei"):
        van.screen(name, [POOR_SIGHT, result, ungraded], recording, day=TODAY - timedelta(40))
    van.sync()
    async with touring(language, seen, faults, sync=hospital.drop) as tour:
        await a_new_programme(tour, tmp_path, hospital.drop)
        await a_hospital(tour, hospital, van, tmp_path)
    assert not faults, "\n\n".join(faults)
    assert pages() - seen == set()


@pytest.mark.parametrize("language", SLIP_LANGUAGES)
async def test_what_is_read_aloud_is_all_in_sight_in_the_slips_language(language):
    async with KioskApp(Settings(Programme(slip_language=language))).run_test(size=SIZE) as pilot:
        tour = Tour(pilot)
        await tour.show(page := ConsentPage(CHILD))
        assert page.query_one("VerticalScroll").max_scroll_y == 0
        await tour.show(SlipPage(CHILD, VISIT, [POOR_SIGHT], pilot.app.settings, True))
        await tour.stay(*"l" * len(SLIP_LANGUAGES))
        assert not tour.faults, "\n\n".join(tour.faults)
