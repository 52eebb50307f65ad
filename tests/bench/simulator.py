"""The simulated people: time a session, overlap of the groups, repeatability, and what quality alone shows.

Takes a battery's key and the people in each group; without them, every battery and 100.
"""

import sys
import time
from collections import Counter
from dataclasses import asdict
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

from device.simulated.direct import DirectTracker
from device.simulated.rendered import open_rendered
from kiosk.engine import registry
from kiosk.engine.displays import Rehearsal
from kiosk.engine.grading import grade
from kiosk.engine.loop import Loop
from kiosk.engine.models import model_for
from kiosk.engine.rig import Rig
from kiosk.engine.simulation import blank, simulate
from store.types.recording import Eye
from tasks import calibration

FIRST_SEED = 20_000


def visit(battery, model, kind, seed, number):
    """The verdict, the score if there is one, the data's quality and the CPU time spent simulating."""
    start_s = time.process_time()
    recording = simulate(battery, kind, seed, number)
    spent_s = time.process_time() - start_s
    result = grade(
        battery, recording, model, battery.simulate(kind, seed, number).age_years, battery.prevalence
    )
    quality = asdict(battery.measure(recording).quality)
    return result.verdict.value, result.settings.get("score", np.nan), quality, spent_s


def report(battery, people):
    model, seeds = model_for(battery, True), range(FIRST_SEED, FIRST_SEED + people)
    kinds = [kind for kind in ("typical", "affected") for _ in seeds]
    first, second = (
        [visit(battery, model, kind, seed, number) for kind, seed in zip(kinds, [*seeds] * 2, strict=True)]
        for number in (0, 1)
    )
    verdicts, _, qualities, spent_s = zip(*first, strict=True)
    restless = [visit(battery, model, "restless", seed, 0)[0] for seed in seeds]
    scores = np.array([[score for _, score, _, _ in visits] for visits in (first, second)])
    scored = np.isfinite(scores).all(axis=0)
    scores, affected = scores[:, scored], (np.array(kinds) == "affected")[scored]

    print(f"{battery.key}: {people} people a group, {np.mean(spent_s):.3f} s of CPU a session")
    for kind, found in (
        ("typical", verdicts[:people]),
        ("affected", verdicts[people:]),
        ("restless", restless),
    ):
        print(f"  {kind:9} {dict(Counter(found))}")
    print(f"  AUC on each visit: {[round(roc_auc_score(affected, each), 3) for each in scores]}")
    groups = {"both groups": slice(None), "typical": ~affected, "affected": affected}
    repeats = (f"{name} {np.corrcoef(scores[:, members])[0, 1]:.2f}" for name, members in groups.items())
    print(f"  Correlation between visits: {', '.join(repeats)}")
    for name in qualities[0]:
        values = np.array([quality[name] for quality in qualities])[scored].round(6)
        print(f"  AUC of {name} alone: {roc_auc_score(affected, values):.2f}")


def tracker_noise(people=8):
    """What the real detector makes of rendered frames, beside the tracker that stands in for it."""
    battery = registry.battery("amblyopia")
    screen = blank(battery, 0).screen
    openers = {"rendered": partial(open_rendered, live=False), "frameless": DirectTracker}
    print(
        f"Trackers, medians of {people} children: validation error, noise (deg), pupil noise (mm), lost share"
    )
    for name, opener in openers.items():
        figures = []
        for seed in range(FIRST_SEED, FIRST_SEED + people):
            person = battery.simulate("typical", seed, 0)
            tracker = opener(person, screen)
            loop = Loop(Rig(Rehearsal(person, screen), tracker))
            fit, check = (
                loop.play(partial(script, needs=battery.needs), ()).target
                for script in (calibration.fit, calibration.check)
            )
            error_deg = tracker.calibrate(fit, check, Eye.BOTH).eyes[0].error_deg
            gaze, _ = tracker.samples(fit.time_s[0], check.time_s[-1])
            tracker.close()
            if np.isnan(gaze.x_deg).all():
                continue
            errors_deg = np.array([gaze.x_deg, gaze.y_deg]) - person.gaze_deg(gaze.time_s)[0]
            pupil_errors_mm = gaze.pupil_mm - person.body.pupil_mm(gaze.time_s)
            lost_share = np.isnan(gaze.x_deg).mean()
            figures.append((error_deg, white_sd(errors_deg), white_sd(pupil_errors_mm), lost_share))
        print(f"  {name:9} {np.nanmedian(figures, axis=0).round(3)}")


def white_sd(errors):
    """From the median step, so that slow errors and saccades do not count."""
    return np.nanmedian(np.abs(np.diff(errors))) / (0.6745 * 2**0.5)


def main():
    tracker_noise()
    key, people = sys.argv[1:] or (None, 100)
    for battery in [registry.battery(key)] if key else registry.batteries().values():
        report(battery, int(people))


if __name__ == "__main__":
    main()
