"""Early stopping against the full protocol, on simulated people whom the shipped models have not seen.

Everybody's full recording is replayed through the rule. Some people also sit the shortened test itself,
and the full one on a second visit.

    python -m tests.bench.stopping [--people 2000] [--sitters 200] [--seed 0] [--battery KEY] [--jobs 2]
"""

import argparse
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from kiosk.engine import registry
from kiosk.engine.battery import Kind
from kiosk.engine.grading import grade
from kiosk.engine.simulation import VISITS_A_SEED, blank, rehearse
from kiosk.engine.stopping import Referee
from kiosk.settings import Programme
from store.types.result import Verdict
from tests.kiosk.replaying import replayed
from tests.kiosk.shipped import shipped

KINDS = (Kind.AFFECTED, Kind.TYPICAL)


class Run(NamedTuple):
    verdict: Verdict
    task_s: float
    chair_s: float = np.nan  # from fitting to the last frame, with one second for each operator's step
    pause_s: float = np.nan  # the longest computation between two frames, in CPU time


def sit(battery, kind, seed, visit=0, may_stop=False):
    person, model = battery.simulate(kind, seed, visit), shipped(battery.key)
    start = replace(blank(battery, seed * VISITS_A_SEED + visit), may_stop=may_stop)
    see, frames, pause_s, seen_s = person.see, 0, 0.0, time.thread_time()

    def watched(scene, time_s):
        nonlocal frames, pause_s, seen_s
        now_s = time.thread_time()
        frames, pause_s, seen_s = frames + 1, max(pause_s, now_s - seen_s) if frames else 0.0, now_s
        return see(scene, time_s)

    person.see = watched
    recording = rehearse(battery, person, start, model=model)
    chair_s = frames / start.screen.refresh_hz
    return recording, judged(battery, recording, person.age_years)._replace(chair_s=chair_s, pause_s=pause_s)


def judged(battery, recording, age_years):
    result = grade(battery, recording, shipped(battery.key), age_years, battery.prevalence)
    return Run(result.verdict, recording.task_time_s)


def runs_of(key, kind, seed, sits):
    battery = registry.battery(key)
    age_years = battery.simulate(kind, seed, 0).age_years
    recording, full = sit(battery, kind, seed)
    short = replayed(Referee(battery, shipped(key), age_years), recording)
    runs = {"full": full, "replayed": judged(battery, short, age_years)}
    if sits:
        runs["sat"] = sit(battery, kind, seed, may_stop=True)[1]
        runs["second visit"] = sit(battery, kind, seed, visit=1)[1]
    return runs


def report(battery, by_kind):
    def means(name, figure):
        """Among cases, among controls, and at the default prevalence, of those who had that run."""
        cases, controls = (
            np.mean([figure(runs[name], runs["full"]) for runs in people if name in runs])
            for people in by_kind
        )
        return cases, controls, battery.prevalence * cases + (1 - battery.prevalence) * controls

    for name in ("replayed", "sat", "second visit"):
        count = sum(name in runs for runs in by_kind[0])
        if not count:
            continue
        print(f"{battery.key}, {name} against full, {count} people a class")
        cases, controls, overall = means(name, lambda run, full: run.verdict is full.verdict)
        print(f"  verdicts agree  {overall:.2%} (cases {cases:.2%}, controls {controls:.2%})")
        for label, right, group in (("sensitivity", Verdict.REFER, 0), ("specificity", Verdict.PASS, 1)):
            now = means(name, lambda run, full, right=right: run.verdict is right)[group]
            before = means(name, lambda run, full, right=right: full.verdict is right)[group]
            print(f"  {label}     {now:.2%} against {before:.2%} ({100 * (now - before):+.2f} points)")
        if name != "second visit":
            for label, field in (("task time", "task_s"), ("in the chair", "chair_s")):
                now = means(name, lambda run, full, field=field: getattr(run, field))[2]
                before = means(name, lambda run, full, field=field: getattr(full, field))[2]
                if np.isfinite(now):
                    share = Programme().full_protocol_percent / 100
                    print(
                        f"  {label:<15} {now:.0f} s against {before:.0f} s ({now / before:.1%}; "
                        f"{share + (1 - share) * now / before:.1%} with {share:.0%} drawn to do all of it)"
                    )
        if name == "sat":
            pauses_s = [runs[name].pause_s for people in by_kind for runs in people if name in runs]
            median_ms, longest_ms = 1000 * np.quantile(pauses_s, (0.5, 1))
            print(f"  longest pause   {median_ms:.0f} ms in the median run, {longest_ms:.0f} ms in any")


def main():
    stoppable = [key for key, battery in registry.batteries().items() if battery.rounds > 1]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=2000, help="in each class")
    parser.add_argument("--sitters", type=int, default=200, help="of them, who also sit the other two runs")
    parser.add_argument("--seed", type=int, default=0, help="the first person's")
    parser.add_argument("--battery", choices=stoppable)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    for key in [options.battery] if options.battery else stoppable:
        by_kind = [
            Parallel(options.jobs)(
                delayed(runs_of)(key, kind, options.seed + number, number < options.sitters)
                for number in range(options.people)
            )
            for kind in KINDS
        ]
        print(shipped(key).id)
        report(registry.battery(key), by_kind)


if __name__ == "__main__":
    main()
