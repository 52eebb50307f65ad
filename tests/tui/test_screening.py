"""The screening path, driven by keys at 80x24."""

import subprocess
import urllib.request

import pytest
from textual.events import Key

from device.settings import HeadsetSettings
from kiosk.engine.acuity import AcuitySettings
from kiosk.engine.updates import Phase
from kiosk.settings import Programme, Settings
from kiosk.tui.app import KioskApp
from kiosk.tui.day.person import ask_person
from kiosk.tui.screening.detail import Detail
from kiosk.tui.screening.outcome import Outcome
from kiosk.tui.screening.path import screen_person
from kiosk.tui.screening.run import RunPage
from kiosk.tui.screening.slip import SlipPage
from kiosk.tui.welcome import Welcome
from store.keyring import new_recovery_key
from store.store import open_practice, set_up
from store.types.result import Verdict
from tasks.settings import DisplaySettings
from tests.conftest import program
from tests.kiosk.people import begin
from tests.tui.driving import answer, reach, screen_text, see, until

SIZE = (80, 24)
BY_CHART = AcuitySettings(wall_chart=True)


@pytest.fixture
def real(home):
    with set_up(home, "Operator", "a long enough passphrase", new_recovery_key()) as store:
        yield store


def start(app, store, **details):
    screening = begin(store, settings=app.settings, **details)
    app.flow(lambda: screen_person(app, store, screening.visit))
    return screening


async def no_warning_signs(pilot):
    await answer(pilot, "has there been any of these", "enter")
    await answer(pilot, "Shine a torch", "enter")
    await answer(pilot, "wear glasses", "enter")


async def type_chart(pilot, right, left):
    await answer(pilot, "Cover the LEFT eye", *right, "enter")
    await answer(pilot, "Cover the RIGHT eye", *left, "enter")


async def at_each_break(pilot, key, to):
    """Press the key at every break, until `to` holds."""
    app, passed = pilot.app, None

    def at_a_new_break():
        return (
            isinstance(app.screen, RunPage) and app.screen.status.waiting and app.screen.status is not passed
        )

    while not to():
        await until(pilot, lambda: to() or at_a_new_break())
        if not to():
            passed = app.screen.status
            await pilot.press(key)


async def test_from_welcome_to_slip_with_the_real_window_and_detector(display, home, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("kiosk.engine.visit.crc32", lambda person_id: 0)  # the same child on every run
    app = KioskApp(Settings())
    async with app.run_test(size=SIZE) as pilot:
        await answer(pilot, "Welcome", "enter")
        await answer(pilot, "Who will you screen", "enter")
        await answer(pilot, "New person", "enter")
        await answer(pilot, "Consent", "a", "enter")
        await no_warning_signs(pilot)
        await at_each_break(pilot, "n", to=lambda: "Headset fit" in screen_text(app))

        await see(pilot, "The fit is good")
        assert screen_text(app).count("Pupil found") == 2
        assert "4 of 4 markers" in screen_text(app)
        assert subprocess.run(
            [program("xdotool"), "search", "--name", "Fieldgaze"], capture_output=True
        ).stdout
        await at_each_break(pilot, "enter", to=lambda: "Count the animals" in screen_text(app))
        await pilot.press("enter")
        await see(pilot, "good")
        assert "@" in screen_text(app)
        await answer(pilot, "1 of ", "p")
        await see(pilot, "Paused")
        await at_each_break(pilot, "n", to=lambda: isinstance(app.screen, Outcome))

        assert "PPV" in screen_text(app) or app.screen.verdict is Verdict.REFER
        await pilot.press("d")
        await reach(pilot, Detail)
        await see(pilot, "Counting: variation in fixation length (s)")
        await pilot.press("left")
        await answer(pilot, "Following the dot", "escape")
        await reach(pilot, Outcome)
        await pilot.press("enter")
        await reach(pilot, SlipPage)
        await pilot.press("p")
        await until(pilot, lambda: opened)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(opened[0]) as page:
            assert "PRACTICE" in page.read().decode()
        await pilot.press("enter")
        await reach(pilot, Welcome)

    with open_practice(home) as store:
        (session,) = store.sessions.all()
        recording = store.sessions.recording(session.id)
        assert any(each.good_eyes for each in recording.calibrations[:2])  # from the rendered frames
        assert {trial.task for trial in recording.scored()} == {"search", "grating", "pursuit"}
        assert store.results.current(session.visit_id)[-1].grading
        assert store.visits.get(session.visit_id).finished


async def test_a_red_flag_stops_testing_and_asks_who_took_over(real):
    app = KioskApp(Settings(Programme(urgent_contact="[b]555 0100")))
    async with app.run_test(size=SIZE) as pilot:
        screening = start(app, real, name="[red]x <b>")
        await answer(pilot, "has there been any of these", "enter")
        await answer(pilot, "Shine a torch", "down", "enter")
        await answer(pilot, "Call now: [b]555 0100", "enter")
        assert "[red]x <b>" in screen_text(app)
        await answer(pilot, "Type the name of whoever", *"Nurse", "enter")
        assert (await reach(pilot, Outcome)).verdict is Verdict.URGENT
        assert "Another test" not in screen_text(app)
    assert [result.test for result in screening.results] == ["red-flags"]
    assert real.visits.get(screening.visit.id).taken_over_by == "Nurse"


async def test_a_wall_chart_gives_a_verdict_with_no_headset_or_display(real, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    app = KioskApp(Settings())
    async with app.run_test(size=SIZE) as pilot:
        start(app, real)
        await no_warning_signs(pilot)
        await see(pilot, "size has not been measured")
        await pilot.press(*"0.3", "enter")
        await answer(pilot, "as a fraction", *["backspace"] * 3)
        await type_chart(pilot, "6/6", "6/18")
        assert (await reach(pilot, Outcome)).verdict is Verdict.REFER
        assert "Right eye 20/20. Left eye 20/60." in screen_text(app)


async def test_the_operator_answers_the_letter_test_from_the_terminal(real, display):
    app = KioskApp(Settings(display=DisplaySettings(width_cm=34.5)))
    async with app.run_test(size=SIZE) as pilot:
        screening = start(app, real)
        await no_warning_signs(pilot)
        while not isinstance(app.screen, Outcome):  # someone who can tell no letter, however large
            page = app.screen
            if isinstance(page, RunPage):
                await pilot.press("enter" if page.status.waiting else "space")
            await pilot.pause(0.1)
        assert app.screen.verdict is Verdict.RETEST
    assert screening.result("acuity").unable


async def test_real_clips_play_through_the_capture_path_into_the_fit_screen(real, display, shared_data):
    clips = (
        str(shared_data / "eye-videos" / name) for name in ("core400.avi", "core192.avi", "three-blinks.mp4")
    )
    settings = Settings(
        acuity=BY_CHART, headset=HeadsetSettings(*clips), display=DisplaySettings(width_cm=34.5)
    )
    app = KioskApp(settings)
    async with app.run_test(size=SIZE) as pilot:
        screening = start(app, real)
        await no_warning_signs(pilot)
        await type_chart(pilot, "6/6", "6/18")
        await until(pilot, lambda: screen_text(app).count("Pupil found") == 2)
        assert app.screen.status.phase is Phase.FIT
        await pilot.press("escape")
        await answer(pilot, "The test has stopped", "2")
        assert (await reach(pilot, Outcome)).verdict is Verdict.REFER
    assert not screening.result("amblyopia").counts


async def test_help_opens_and_closes_over_any_page():
    app = KioskApp(Settings())
    async with app.run_test(size=SIZE) as pilot:
        await answer(pilot, "Welcome", "f1")
        await answer(pilot, "Data folder", "escape")
        await reach(pilot, Welcome)


async def test_a_fault_in_a_flow_is_one_plain_sentence():
    async def broken():
        raise ValueError("A Private Name")

    app = KioskApp(Settings())
    async with app.run_test(size=SIZE) as pilot:
        app.flow(broken)
        await see(pilot, "fault of its own")
        assert "Private" not in screen_text(app)
        await pilot.press("enter")
        await reach(pilot, Welcome)


async def test_keys_that_arrive_in_one_burst_keep_their_order(real):
    app = KioskApp(Settings())
    async with app.run_test(size=SIZE) as pilot:
        app.flow(lambda: ask_person(app, real))
        await see(pilot, "New person")
        for key in (*"Sam", "enter", "8", "enter"):
            app.post_message(Key(key, key if len(key) == 1 else None))
        await reach(pilot, Welcome)
    assert [person.name for person in real.people.all()] == ["Sam"]


async def test_an_arrow_and_enter_in_one_burst_never_pass_over_a_warning_sign(real):
    app = KioskApp(Settings())
    async with app.run_test(size=SIZE) as pilot:
        screening = start(app, real)
        await see(pilot, "has there been any of these")
        for key in ("down", "down", "enter"):
            app.post_message(Key(key, None))
        await until(pilot, lambda: "has there been any" not in screen_text(app))
        await see(pilot, "Stop testing", wait_s=10)
    assert str(screening.result("red-flags").reason) == "A painful red eye"
