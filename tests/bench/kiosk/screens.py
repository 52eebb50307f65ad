"""Every screen of the real kiosk, from the key that asks for it to its text in the terminal."""

import os
from collections import defaultdict
from statistics import median

from store.records import Person
from tests.bench.kiosk import inputs
from tests.bench.kiosk.terminal import DOWN, ENTER, ESCAPE, F1, Terminal
from tests.store.making import PASSPHRASE
from tests.sync.computers import BORN, TODAY, Computer

STARTS = 7
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Welcome")
Empty().run()
"""
QUEUE, MENU = "Close the day", "Take in sessions"


def first_screen():
    def start(*arguments):
        with Terminal(*arguments) as terminal:
            return terminal.see("Welcome")

    pairs = [(start("-m", "kiosk"), start("-c", EMPTY_APP)) for _ in range(STARTS)]
    ours, empty = (
        [median(column) for column in list(zip(*costs, strict=True))[:3]]
        for costs in zip(*pairs, strict=True)
    )
    print(f"First screen, median of {STARTS} (target: under 1.5 s, and within 2x)")
    for name, (wall_s, cpu_s, peak_mb) in ("kiosk", ours), ("empty Textual app", empty):
        print(f"  {name:18} {wall_s:.2f} s, {cpu_s:.2f} s CPU, {peak_mb:.0f} MB")
    print(f"  {ours[0] / empty[0]:.2f}x ({ours[1] / empty[1]:.2f}x CPU)\n")


def walk(folder, recorded):
    """Each step is its name, the keys, and what they bring up. Steps with no name only lead on."""

    def more(name, key, pattern):
        return [("", "m", "What would you like"), (name, key, pattern), ("", ESCAPE, QUEUE)]

    def door(name, key, pattern):
        return [(name, key, pattern), ("", ESCAPE, MENU)]

    def typed(name, text, pattern):
        return [("", str(text), "."), (name, ENTER, pattern)]

    return [
        ("help", F1, "Data folder"),
        ("welcome, again", ESCAPE, "Welcome"),
        ("guide", "g", "Print"),
        ("", ESCAPE, "Welcome"),
        ("equipment check", "3", "Get the equipment ready"),
        ("", ESCAPE, "Welcome"),
        ("practice", "1", "Who will you screen"),
        ("", ESCAPE, "Welcome"),
        ("unlock", "2", "Type your passphrase"),
        *typed("date (stretches the passphrase)", PASSPHRASE, "today's date"),
        ("queue", "y", QUEUE),
        ("class list", "i", "Type where the file is"),
        *typed("class list's preview", folder / "class.csv", "names and ages are right"),
        ("class list imported", ENTER, "New to this computer"),
        ("queue, again", ENTER, QUEUE),
        ("queue, next line", DOWN, "."),
        ("queue, mark absent", "a", "Done: "),
        ("consent", ENTER, "May we do the check"),
        ("", "a", "."),
        ("warning signs", ENTER, "any of these"),
        ("torch", ENTER, "Shine a torch"),
        ("glasses", ENTER, "wear glasses"),
        ("", ESCAPE, QUEUE),
        ("new person", "n", "New person"),
        ("", ESCAPE, QUEUE),
        ("find", "f", "Type a name or an ID"),
        ("find, as typed", recorded.code, recorded.name),
        ("person", ENTER, "Result and slip"),
        ("result", "v", "Give the slip"),
        ("result's details", "d", "Details 1/"),
        ("", ESCAPE, "Give the slip"),
        ("slip", ENTER, "Print"),
        ("", ENTER, "Result and slip"),
        ("", ESCAPE, QUEUE),
        *more("referral list", "1", "has their slip"),
        *more("follow-up", "2", "Nobody needs|Reach these"),
        *more("morning check", "3", "Morning check"),
        *more("audit log", "4", "Who did what"),
        *more("operators", "5", "Add an operator"),
        ("day's summary", ESCAPE, "Back up today's work"),
        ("", "q", "Welcome"),
        ("hospital", "4", "Which programme"),
        ("hospital's menu", "2", MENU),
        ("hospital's sync", "1", "Sync is done"),
        ("", ENTER, MENU),
        ("worklist", "2", "> Waiting"),
        ("patient", ENTER, "Examine the person"),
        ("", ENTER, "For which condition"),
        ("diagnosis", ENTER, "Say what the examination"),
        ("", ESCAPE, "Examine the person"),
        ("", ESCAPE, "> Waiting"),
        ("", ESCAPE, MENU),
        ("", "4", "Type where the file is"),
        *typed("diagnoses' preview", folder / "diagnoses.csv", "not found"),
        ("diagnoses saved", ENTER, "New or corrected"),
        ("", ENTER, MENU),
        *door("sample of passes", "5", "to draw from"),
        *door("models", "7", "Amblyopia"),
        *door("exports", "8", "What would you like to save"),
        *door("laptops", "9", "To add a laptop"),
    ]


def prepare(folder, scale):
    """Real records after a day's work, and a practice hospital to which such a day has been sent."""
    (folder / "stick").mkdir(parents=True)
    laptop, (recorded, *_) = inputs.laptop(folder / "home", scale, practice=False)
    waiting = [laptop.store.people.add(Person(inputs.name(), BORN)) for _ in range(5)]
    laptop.store.bookings.expect(waiting, TODAY)
    van, patients = inputs.laptop(folder / "van", scale, practice=True)
    hospital = Computer(laptop.home, van.drop, practice=True).become_hospital()
    van.join(hospital).sync()
    for computer in laptop, van, hospital:
        computer.store.close()
    (laptop.home / "kiosk.toml").write_text(f"[sync]\ndrop = '{van.drop.drop}'", encoding="utf-8")
    inputs.roster(folder / "class.csv", scale)
    inputs.diagnoses(folder / "diagnoses.csv", patients)
    os.environ["KIOSK_HOME"] = str(laptop.home)
    return recorded


def report(costs):
    print(f"{'Screens: a usual day, then ten times':48}" + f"{'ms':>10}{'CPU ms':>7}{'MB':>6}" * 2)
    for name, row in costs.items():
        if name:
            figures = (
                f"{1000 * each.wall_s:9.0f}{1000 * each.cpu_s:7.0f}{each.peak_mb:6.0f}" for each in row
            )
            print(f"{name:48}", *figures)


def main(folder):
    first_screen()
    costs = defaultdict(list)
    try:
        for scale in inputs.SCALES:
            steps = walk(folder / str(scale), prepare(folder / str(scale), scale))
            with Terminal("-m", "kiosk") as terminal:
                terminal.see("Welcome")
                for name, keys, pattern in steps:
                    costs[name].append(terminal.press(keys, pattern))
    finally:  # a reworded page ends the walk, but what was timed is still shown
        report(costs)
