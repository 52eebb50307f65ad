"""The visual-field battery: scoring time, agreement with the public recordings, and the field map.

Times are CPU times. With a path as its argument, it also draws the real and simulated correlograms there.
"""

import sys
import time
from dataclasses import replace
from itertools import product

import numpy as np

from device.simulated.field import INTACT
from kiosk.batteries.visual_field import BATTERY
from kiosk.engine.simulation import simulate
from scoring.visual_field.eyes import MODES, score_eyes
from scoring.visual_field.field_map import Region, slowest_region
from scoring.visual_field.properties import AXES
from tests.conftest import SHARED_DATA
from tests.scoring.visual_field import people
from tests.scoring.visual_field.traces import delayed, measured, public, thinned

PEOPLE = 48
FIRST_SEED = 10_000


def scoring_time(recording):
    print("Scoring both eyes")
    for times in 1, 10:
        runs_s = []
        for _ in range(5):
            # New trial objects, so that nothing is remembered from the last run.
            fresh = replace(recording, trials=tuple(replace(trial) for trial in recording.trials * times))
            start_s = time.process_time()
            BATTERY.measure(fresh)
            runs_s.append(time.process_time() - start_s)
        print(f"  {len(fresh.scored()):3} trials  {1000 * np.median(runs_s):.0f} ms")


def public_recordings():
    print("Cursor tracking: square root of observation noise, and lag")
    for width, authors_deg in (11, 0.290), (17, 0.385), (25, 0.837):
        found = measured(public(SHARED_DATA, f"bonnen-width-{width}")).x
        noise_deg = found.observation_noise_deg2**0.5
        print(f"  width {width}  {noise_deg:.4f} deg (authors {authors_deg:.3f})  {found.ccg_lag_s:.3f} s")
    print("Real gaze: horizontal lag, and the largest error in recovering a delay of 25 to 300 ms")
    for mode, rate_hz in product(MODES, (240, 60, 30)):
        pairs = thinned(public(SHARED_DATA, f"sonda-{mode}"), 240 // rate_hz)
        lag_s = measured(pairs).x.ccg_lag_s
        errors_s = [measured(delayed(pairs, s)).x.ccg_lag_s - lag_s - s for s in (0.025, 0.1, 0.3)]
        print(f"  {mode:9} {rate_hz:3} Hz  {lag_s:.4f} s  {1000 * np.abs(errors_s).max():.1f} ms")


def correlograms(recordings):
    print("Correlograms at 30 Hz: peak, lag (s) and width (s), real against simulated")
    curves = {}
    for mode, axis in product(MODES, AXES):
        real = people.real_correlogram(SHARED_DATA, mode, axis)
        simulated = people.simulated_correlogram(recordings, mode, axis)
        print(f"  {mode:9} {axis}  {np.round(real.fit[:3], 3)}  {np.round(simulated.fit[:3], 3)}")
        curves[mode, axis] = real, simulated
    return curves


def draw(curves, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 5), layout="constrained")
    grid = figure.subplots(2, 2, sharex=True, sharey="row")
    for row, mode in zip(grid, MODES, strict=True):
        for column, who in enumerate(("One real adult (Grillini et al.)", "Typical simulated adults")):
            for axis, label in zip(AXES, ("horizontal", "vertical"), strict=True):
                curve = curves[mode, axis][column]
                peak, lag_s, sd_s, _ = curve.fit
                row[column].plot(curve.x, curve.y, label=f"{label}\n{peak:.2f} at {lag_s:.2f} ± {sd_s:.2f} s")
            row[column].set_title(f"{who}, {mode}", fontsize=10)
            row[column].legend(loc="upper left", fontsize=8, frameon=False)
    figure.supxlabel("Lag (s)", fontsize=10)
    figure.supylabel("Correlation of gaze and blob velocity", fontsize=10)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def field_map():
    print(f"Field map: of {PEOPLE} eyes, those whose region is named exactly, named otherwise, or not named")
    groups = {
        f"halves and quarters, {depth_db} dB deep": [
            (people.lost(region, depth_db), region) for region in Region
        ]
        for depth_db in (25, 18, 12)
    }
    groups["Elze's patterns"] = [
        (people.pattern(SHARED_DATA, n), region) for n, region in people.PATTERNS.items()
    ]
    groups["whole fields"] = [(INTACT, None)]
    for name, cases in groups.items():
        exact = otherwise = 0
        for index in range(PEOPLE):
            field, region = cases[index % len(cases)]
            [eye] = score_eyes(people.one_eyed(field, FIRST_SEED + index))
            if found := slowest_region(eye.responses):
                exact, otherwise = exact + (found is region), otherwise + (found is not region)
        print(f"  {name:32} {exact:3} {otherwise:3} {PEOPLE - exact - otherwise:3}")


def main():
    recordings = [simulate(BATTERY, "typical", FIRST_SEED + seed) for seed in range(20)]
    scoring_time(recordings[0])
    public_recordings()
    curves = correlograms(recordings)
    for path in sys.argv[1:]:
        draw(curves, path)
    field_map()


if __name__ == "__main__":
    main()
