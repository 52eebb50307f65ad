"""Event detection beside REMoDNaV and pymovements, and the time to score a session.

Times are CPU times. The hour of gaze is the public recordings, repeated.
"""

import logging
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np

from kiosk.engine import registry
from kiosk.engine.simulation import simulate
from scoring.fixations import by_dispersion
from scoring.gaze import pair
from store.tables import save_table
from store.types.recording import Track
from tests.bench.timing import run, timed
from tests.conftest import SHARED_DATA
from tests.scoring import coded

# REMoDNaV's own command reads its file with a NumPy function that has been removed; this is its successor.
REMODNAV = """
import logging, sys, numpy, remodnav
logging.disable()
rate, window = map(float, sys.argv[2:])
data = numpy.genfromtxt(sys.argv[1], delimiter=",", skip_header=1, usecols=(2, 3), names="x,y")
classifier = remodnav.EyegazeClassifier(1, rate)
classifier(classifier.preproc(data, savgol_length=window))
"""


def remodnav_window_s(rate_hz):
    """Its default of 19 ms, or the three samples that it needs at least."""
    return max(0.019, 3.1 / rate_hz)


def held(axis, count):
    """With the last known value held for some more samples: REMoDNaV's filter fails on a gap at the end."""
    return np.r_[axis, np.full(count, axis[~np.isnan(axis)][-1])]


def remodnav_events(track, rate_hz):
    import remodnav

    classifier = remodnav.EyegazeClassifier(1, rate_hz)
    data = np.rec.fromarrays([held(axis, rate_hz // 5) for axis in (track.x_deg, track.y_deg)], names="x,y")
    events = classifier(classifier.preproc(data, savgol_length=remodnav_window_s(rate_hz)))
    # Its events end where the next begins.
    return [
        [
            (track.time_s[0] + each["start_time"], track.time_s[0] + each["end_time"] - 0.999 / rate_hz)
            for each in events
            if each["label"] in labels and each["start_time"] < len(track.time_s) / rate_hz
        ]
        for labels in (("SACC", "ISAC"), ("FIXA", "PURS"))
    ]


def agreement():
    print("Agreement with the coder (mean of three phases): saccade F1, fixation kappa")
    for rate_hz in (30, 60, 125, 500):
        phases = [list(coded.load(SHARED_DATA, rate_hz, third / 3 / rate_hz)) for third in range(3)]
        ours, theirs = (
            np.mean([coded.agreement(recordings, detect, rate_hz) for recordings in phases], axis=0)
            for detect in (coded.our_events, partial(remodnav_events, rate_hz=rate_hz))
        )
        print(
            f"  {rate_hz:3} Hz  ours {ours[0]:.3f}, {ours[1]:.2f}  REMoDNaV {theirs[0]:.3f}, {theirs[1]:.2f}"
        )


def repeated(rate_hz, duration_s):
    tracks = [each.track for each in coded.load(SHARED_DATA, rate_hz)]
    count = duration_s * rate_hz
    x_deg, y_deg = np.hstack([(each.x_deg, each.y_deg) for each in tracks])
    axes = (held(np.resize(axis, count - rate_hz), rate_hz) for axis in (x_deg, y_deg))
    return Track(np.arange(count) / rate_hz, *axes)


def dispersion():
    from pymovements.events import idt

    print("I-DT on five minutes of gaze")
    for rate_hz in (30, 120, 500):
        track = repeated(rate_hz, 300)
        gaze, _ = pair(track, track)
        positions = np.c_[track.x_deg, track.y_deg]
        ours_s, ours = timed(partial(by_dispersion, gaze))
        theirs_s, theirs = timed(partial(idt, positions, minimum_duration=rate_hz // 10))
        print(
            f"  {rate_hz:3} Hz  ours {ours_s * 1000:.1f} ms ({len(ours)} fixations)"
            f"  pymovements {theirs_s * 1000:.0f} ms ({len(theirs)})  {theirs_s / ours_s:.0f}x"
        )


def commands():
    print("`kiosk measure events` on an hour of gaze, from the file")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "hour.csv"
        for rate_hz in (30, 125, 500):
            track = repeated(rate_hz, 3600)
            columns = track.time_s.round(4).tolist(), track.x_deg.tolist(), track.y_deg.tolist()
            save_table(
                file, ["trial", "time_s", "x_deg", "y_deg"], ((1, *row) for row in zip(*columns, strict=True))
            )
            _, ours_s, ours_mb, _ = run("-m", "kiosk", "measure", "events", file, "--json")
            _, theirs_s, theirs_mb, _ = run(
                "-W", "ignore", "-c", REMODNAV, file, rate_hz, remodnav_window_s(rate_hz)
            )
            print(
                f"  {rate_hz:3} Hz  ours {ours_s:.2f} s, {ours_mb:.0f} MB"
                f"  REMoDNaV {theirs_s:.1f} s, {theirs_mb:.0f} MB  {theirs_s / ours_s:.1f}x"
            )


def sessions():
    print("Scoring a full simulated session (median of ten)")
    for key, battery in registry.batteries().items():
        times_s = [
            timed(partial(battery.measure, simulate(battery, "typical", seed)))[0] for seed in range(10)
        ]
        print(f"  {key}  {np.median(times_s) * 1000:.0f} ms")


def main():
    logging.disable()
    warnings.simplefilter("ignore")
    agreement()
    dispersion()
    commands()
    sessions()


if __name__ == "__main__":
    main()
