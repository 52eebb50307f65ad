"""Files and records of the usual size, times a scale. They differ on every run."""

import random
from dataclasses import replace
from datetime import timedelta
from functools import cache
from itertools import cycle, islice

import cv2
import numpy as np

from kiosk.engine import registry
from kiosk.engine.grading import grade
from kiosk.engine.models import model_for
from kiosk.engine.simulation import simulate
from store.gaze_table import write_gaze_table
from store.store import set_up
from store.sync.settings import SyncSettings
from store.tables import save_table
from store.types.result import ACUITY, RED_FLAGS, Verdict
from tests.bench.store import SYLLABLES
from tests.conftest import SHARED_DATA
from tests.store.making import PASSPHRASE, RECOVERY_KEY
from tests.sync.computers import BORN, TODAY, Computer, result

SCALES = (1, 10)
PEOPLE = 100  # a screening day
SESSIONS = 20  # of those, with a full recording and a diagnosis
BATTERY = "amblyopia"
VIDEO_FRAMES = 300
TABLE_PEOPLE, TABLE_FEATURES = 50, 20


def name():
    return " ".join("".join(random.choices(SYLLABLES, k=3)).title() for _ in range(2))


def gaze_table(path, battery, scale):
    """The export of as many sessions as the scale, with a number for each trial."""
    recordings = (
        simulate(registry.battery(battery), "typical", random.getrandbits(20)) for _ in range(scale)
    )
    trials = (trial for each in recordings for trial in each.scored())
    with path.open("w", encoding="utf-8") as file:
        write_gaze_table(file, (replace(trial, number=number) for number, trial in enumerate(trials)))
    return path


def roster(path, scale):
    born = (f"{BORN - timedelta(random.randrange(700)):%d/%m/%Y}" for _ in range(PEOPLE * scale))
    save_table(path, ("Name", "Date of birth", "Class"), ((name(), day, "2B") for day in born))
    return path


def feature_table(path, scale):
    labels = np.arange(TABLE_PEOPLE * scale) % 2
    values = np.random.default_rng().normal(0.3 * labels, 1, (TABLE_FEATURES, len(labels)))
    header = ("person", "label", *(f"feature_{number}" for number in range(TABLE_FEATURES)))
    save_table(path, header, zip(range(len(labels)), labels, *values, strict=True))
    return path


def eye_video(path, scale):
    """A real clip, there and back."""
    clip = cv2.VideoCapture(str(SHARED_DATA / "eye-videos" / "core192.avi"))
    frames = [frame for decoded, frame in (clip.read() for _ in range(VIDEO_FRAMES)) if decoded]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 30, frames[0].shape[1::-1])
    first = random.randrange(len(frames))
    for frame in islice(cycle(frames + frames[::-1]), first, first + VIDEO_FRAMES * scale):
        writer.write(frame)
    writer.release()
    return path


@cache
def _sessions():
    """Every second person has the condition. A larger store repeats them, which is quicker to make."""
    battery = registry.battery(BATTERY)
    model, kinds = model_for(battery, simulated=True), islice(cycle(("typical", "affected")), SESSIONS)
    recordings = [simulate(battery, kind, random.getrandbits(20)) for kind in kinds]
    return [(each, grade(battery, each, model, 8, battery.prevalence)) for each in recordings]


def laptop(home, scale, *, practice):
    """A laptop after a day, and the people who did the battery."""
    store = None if practice else set_up(home, "Operator", PASSPHRASE, RECOVERY_KEY)
    computer, recorded = Computer(home, SyncSettings(str(home.parent / "stick")), store, practice), []
    sessions = islice(cycle(_sessions()), SESSIONS * scale)
    with computer.store.atomic():
        for number in range(PEOPLE * scale):
            results = [result(RED_FLAGS, Verdict.PASS), result(ACUITY, Verdict.PASS)]
            if number < SESSIONS * scale:
                recording, graded = next(sessions)
                results[1:] = result(ACUITY, Verdict.REFER), graded
                recorded.append(
                    person := computer.screen(name(), results, replace(recording, simulated=practice))
                )
            else:
                person = computer.screen(name(), results)
            computer.store.bookings.book(person.id, TODAY)
    return computer, recorded


def diagnoses(path, people):
    rows = ((each.code, BATTERY, found, TODAY) for each, found in zip(people, cycle(("no", "yes"))))
    save_table(path, ("id", "condition", "found", "date"), rows)
    return path
