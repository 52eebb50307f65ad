"""Evaluation beside a plain nested loop, a large cohort, rescoring and loading.

`python -m tests.bench.training [leave_one_out|large|rescoring|real_children]`; ten minutes in all.
"""

import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import psutil
from joblib import Parallel, delayed, parallel_config
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from kiosk.engine import models, registry
from kiosk.engine.cohort import simulated
from kiosk.engine.feature_table import read_features
from kiosk.engine.rescoring import rescore
from kiosk.engine.simulation import simulate
from kiosk.engine.study import take_in
from scoring.jobs import quietly
from scoring.recipe import FOREST
from scoring.training.cohort import from_visits
from scoring.training.metrics import auc_estimate
from scoring.training.nested import Protocol, evaluate
from store.records import Person
from store.store import open_practice
from tests.conftest import SHARED_DATA
from tests.training.cohorts import AMBLYOPIA, DAY, people_and_rows, screened

CORES = 2
TRIALS = 86
PLAIN_TREES = 500
TIMED_FOLDS = 2
PLAIN_SPLITS = 4  # with 50 children, one split's AUC is off by 0.02 either way


@dataclass
class Cost:
    wall_s: float = 0
    cpu_s: float = 0
    peak_mb: float = 0

    def __str__(self):
        return f"{self.wall_s:.1f} s, {self.cpu_s:.1f} CPU s, {self.peak_mb:.0f} MB"


@contextmanager
def costing():
    """Of this process and its workers together."""
    cost, done, first, last = Cost(), threading.Event(), {}, {}

    def sample(cpu_s):
        memory = 0
        for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                cpu_s[process.pid] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
        cost.peak_mb = max(cost.peak_mb, memory / 1e6)

    def watch():
        while not done.wait(0.25):
            sample(last)

    sample(first)
    watcher, start_s = threading.Thread(target=watch, daemon=True), time.perf_counter()
    watcher.start()
    yield cost
    cost.wall_s = time.perf_counter() - start_s
    done.set()
    watcher.join()
    sample(last)
    cost.cpu_s = sum(cpu_s - first.get(pid, 0) for pid, cpu_s in last.items())


def plain_fold(cohort, person, calibrated):
    """The paper's steps for one person left out, as scikit-learn's manual would have them, without tuning."""
    forest = make_pipeline(
        SimpleImputer(strategy="median"),
        StandardScaler(),
        RandomForestClassifier(PLAIN_TREES, class_weight="balanced", random_state=person),
    )
    others = cohort.row_person != person
    rows, groups = cohort.rows[others], cohort.row_person[others]
    labels = cohort.labels[groups]
    raw = forest.fit(rows, labels).predict_proba(cohort.rows[~others])[:, 1]
    if not calibrated:
        return np.median(raw)
    inner = cross_val_predict(
        forest, rows, labels, groups=groups, cv=StratifiedGroupKFold(5), method="predict_proba"
    )
    calibration = IsotonicRegression(out_of_bounds="clip").fit(inner[:, 1], labels)
    return np.median(calibration.predict(raw))


def children(people):
    first = take_in(AMBLYOPIA, simulated(AMBLYOPIA, people // 2, seed=1), quietly).first

    def stretched(each):
        rows = np.resize(each.rows, (TRIALS, len(each.names)))
        return [replace(each, rows=rows, row_eyes=each.row_eyes[:1] * TRIALS)]

    return from_visits(
        [each.sitting.participant for each in first], [stretched(each.measurements) for each in first], False
    )


def leave_one_out():
    cohort = children(70)
    people = len(cohort.people)
    with costing() as ours:
        held_out = evaluate(cohort, FOREST, Protocol(leave_one_out=True))
    with costing() as plain:
        Parallel()(delayed(plain_fold)(cohort, person, calibrated=True) for person in range(TIMED_FOLDS))
    plain_cpu_s = plain.cpu_s * people / TIMED_FOLDS
    # Like ours, this AUC is of the scores before calibration, so it needs no inner folds.
    scores = Parallel()(delayed(plain_fold)(cohort, person, calibrated=False) for person in range(people))
    print(f"Leave-one-out, {people} simulated children by {TRIALS} trials by {len(cohort.names)} features")
    print(f"  ours   {ours}; AUC {auc_estimate(held_out).value:.3f}")
    print(
        f"  plain  {plain_cpu_s / 60:.0f} CPU minutes, from {TIMED_FOLDS} folds: "
        f"{plain_cpu_s / ours.cpu_s:.0f} times ours; AUC {roc_auc_score(cohort.labels, scores):.3f}"
    )


def real_children():
    cohort = read_features(SHARED_DATA / "labelled" / "adhd-pupil.csv").cohort
    with costing() as ours:
        held_out = evaluate(cohort, FOREST, Protocol())
    with costing() as plain:
        aucs = Parallel()(delayed(plain_auc)(cohort, seed) for seed in range(PLAIN_SPLITS))
    print(f"adhd-pupil.csv, ours, nested: {ours}; AUC {auc_estimate(held_out).value:.3f}")
    print(f"  a plain grouped forest: {plain}; AUC {np.mean(aucs):.3f}, the mean of {np.round(aucs, 3)}")


def plain_auc(cohort, seed):
    shares = cross_val_predict(
        RandomForestClassifier(random_state=seed),
        cohort.rows,
        cohort.labels[cohort.row_person],
        groups=cohort.row_person,
        cv=StratifiedGroupKFold(10, shuffle=True, random_state=seed),
        method="predict_proba",
    )
    return roc_auc_score(cohort.labels, cohort.scores(shares[:, 1]))


def large():
    cohort = people_and_rows(people=700, rows=TRIALS, features=30, effect=1, informative=6)
    with costing() as cost:
        held_out = evaluate(cohort, FOREST, Protocol())
    print(
        f"Grouped folds, 700 people by {TRIALS} trials by 30 features: {cost}; AUC "
        f"{auc_estimate(held_out).value:.3f}"
    )


def rescoring():
    for battery in registry.batteries().values():
        rescoring_of(battery)


def rescoring_of(battery, sessions=300):
    start_s = time.process_time()
    model = models.model_for(battery, simulated=True)
    print(f"Loading the shipped {battery.key} model: {(time.process_time() - start_s) * 1000:.0f} CPU ms")
    recordings = [simulate(battery, kind, seed) for kind in ("typical", "affected") for seed in range(5)]
    born = DAY.replace(year=DAY.year - battery.ages_years[0] - 1)
    with tempfile.TemporaryDirectory() as home, open_practice(Path(home)) as store:
        with store.atomic():
            for number in range(sessions):
                person = store.people.add(Person(f"Person {number}", born))
                store.people.record_consent(person.id, screening=True, training=True, contact=False)
                screened(store, recordings[number % len(recordings)], None, person=person)
        with costing() as cost:
            graded = rescore(store, battery, model, battery.prevalence).graded
    print(
        f"Rescoring {graded} sessions: {cost}; {graded / cost.wall_s:.0f} a second, "
        f"{graded / cost.cpu_s:.0f} a CPU second"
    )


def main():
    parts = {part.__name__: part for part in (rescoring, real_children, large, leave_one_out)}
    with parallel_config(n_jobs=CORES):
        for name in sys.argv[1:] or parts:
            parts[name]()


if __name__ == "__main__":
    main()
