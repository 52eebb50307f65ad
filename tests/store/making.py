"""People and recordings for the store's tests and benchmark."""

from datetime import date

import numpy as np

from store.records import Person
from store.types.recording import ONSET, Calibration, Event, Eye, EyeCalibration, Recording, Track, Trial
from store.types.screen import Screen

DAY = date(2025, 3, 9)
PASSPHRASE = "green mango river"
RECOVERY_KEY = "7K2M-QX9T-0B4D-R1WZ-H8NC-5FGA"


def gaze(rng, duration_s, rate_hz, noise_deg):
    """Fixations with noise, camera jitter and a blink."""
    count = int(duration_s * rate_hz)
    time_s = np.arange(count) / rate_hz + rng.normal(0, 0.0005, count)
    fixation = np.cumsum(rng.random(count) < 3 / rate_hz)
    x_deg, y_deg = rng.uniform(-12, 12, (2, count + 1))[:, fixation] + rng.normal(0, noise_deg, (2, count))
    pupil_mm = 4 + 0.3 * np.sin(time_s) + rng.normal(0, 0.02, count)
    for series in (x_deg, y_deg, pupil_mm):
        series[count // 2 : count // 2 + rate_hz // 6] = np.nan
    return Track(time_s, x_deg, y_deg, pupil_mm)


def trial(number=0, duration_s=2.0, rate_hz=30, noise_deg=0.15):
    rng = np.random.default_rng(number)
    flips_s = np.arange(int(duration_s * 60)) / 60 + rng.normal(0, 0.0002, int(duration_s * 60))
    return Trial(
        task="pursuit",
        number=number,
        duration_s=duration_s,
        left=gaze(rng, duration_s, rate_hz, noise_deg),
        right=gaze(rng, duration_s, rate_hz, noise_deg),
        target=Track(flips_s, 10 * np.sin(flips_s), np.zeros(len(flips_s))),
        events=(Event(flips_s[7], ONSET), Event(flips_s[9], "answer", "left")),
        conditions={"contrast": np.float64(0.5), "count": np.int64(3), "animal": "cat", "shown": True},
    )


def recording(trials=(), simulated=False):
    calibration = Calibration((EyeCalibration(Eye.LEFT, True, 0.4, None, 0.9),))
    return Recording(
        "amblyopia", 1, 7, Screen(), simulated, calibrations=(calibration,), trials=tuple(trials)
    )


def visit(store, name="Amina Yusuf", birth_date=date(2019, 5, 4), day=DAY):
    person = store.people.add(Person(name, birth_date))
    store.people.record_consent(person.id, screening=True, training=True, contact=True)
    return store.visits.begin(person.id, day)


def bytes_under(folder):
    return b"".join(path.read_bytes() + bytes(path) for path in folder.rglob("*") if path.is_file())
