"""A practice screening with the real window, and rendered frames going through the real detector."""

import asyncio
import re
import time

import numpy as np

from kiosk.engine import registry
from kiosk.engine.battery import Kind
from kiosk.engine.updates import Job
from kiosk.home import data_folder
from kiosk.settings import Programme, Settings
from kiosk.tui.app import KioskApp
from kiosk.tui.screening.outcome import Outcome, show_outcome
from kiosk.tui.screening.run import run_test
from store.store import open_practice
from store.types.recording import Trial
from tests.bench.kiosk.terminal import ENTER, Terminal
from tests.bench.timing import resident_mb
from tests.kiosk.people import begin
from tests.tui.test_screening import at_each_break

PAUSES = 20


def during_capture():
    """P goes from the terminal to the stimulus process, whose answer comes back to the screen."""
    data_folder().mkdir()
    (data_folder() / "kiosk.toml").write_text("[acuity]\nwall_chart = true", encoding="utf-8")
    with Terminal("-m", "kiosk") as terminal:
        terminal.see("Welcome")
        for page in "Who will you screen", "New person", "Consent":
            terminal.press(ENTER, page)
        terminal.press("a" + ENTER, "any of these")
        for page in "Shine a torch", "wear glasses", "Cover the LEFT":
            terminal.press(ENTER, page)
        terminal.press("6/6" + ENTER, "Cover the RIGHT")
        fit = terminal.press("6/6" + ENTER, "Pupil found")
        terminal.see("The fit is good")
        while "Count the animals" not in terminal.shown:
            terminal.press(ENTER, "Count the animals|Go on")
        terminal.press(ENTER, "Pause")
        family = [terminal.process, *terminal.process.children(recursive=True)]
        answers_s, memory_mb = [], []
        for _ in range(PAUSES):
            answers_s.append(terminal.press("p", "Paused").wall_s)
            terminal.press(ENTER, "Pause|Go on")
            while not re.search("Pause(?!d)", terminal.shown):
                terminal.press(ENTER, "Pause|Go on")
            memory_mb.append([resident_mb([each]) for each in family])
    print(f"Headset's first pictures: {fit.wall_s:.2f} s after the key")
    middle_ms, worst_ms = 1000 * np.percentile(answers_s, [50, 100])
    print(
        f"P key during capture (target: 50 ms): median {middle_ms:.0f}, worst of {PAUSES} {worst_ms:.0f} ms"
    )
    peaks_mb = np.max(memory_mb, axis=0)
    each = ", ".join(
        f"{name} {mb:.0f}" for name, mb in zip(("TUI", "stimulus", "capture"), peaks_mb, strict=True)
    )
    print(f"Memory (target: 500 MB): {peaks_mb.sum():.0f} MB; {each}")


async def to_verdict(battery):
    """The full protocol, skipping ahead. Gives the seconds after the last trial, and the kilobytes stored."""
    app = KioskApp(Settings(Programme(full_protocol_percent=100)))
    with open_practice(data_folder()) as store:
        screening = begin(store, battery.ages_years[0] + 1, app.settings)
        person, size, arrivals_s = battery.simulate(Kind.TYPICAL, 1, 0), store.db.path.stat().st_size, []

        def keep(update):
            if isinstance(update, Trial):
                arrivals_s.append(time.perf_counter())
            screening.keep(update)

        async def examine():
            job = Job(battery.key, app.settings, "en", person.age_years, screening.person.seeing, person)
            await run_test(app, job, keep)
            screening.conclude(battery)
            await show_outcome(app, screening)

        async with app.run_test() as pilot:
            app.flow(examine)
            await at_each_break(pilot, "n", lambda: isinstance(app.screen, Outcome) and app.screen.is_mounted)
            return time.perf_counter() - arrivals_s[-1], (store.db.path.stat().st_size - size) / 1000


def main(_folder):
    during_capture()
    print("Last trial to verdict (target: 0.5 s), and a full session stored (target: 500 KB)")
    for key, battery in registry.batteries().items():
        wait_s, stored_kb = asyncio.run(to_verdict(battery))
        print(f"  {key:13} {wait_s:.2f} s {stored_kb:5.0f} KB")
