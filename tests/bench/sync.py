"""Sessions out of a laptop and into a hospital: `python -m tests.bench.sync [SESSIONS ...]`.

Each side runs in a fresh process, as `kiosk sync` does. The sessions are full simulated amblyopia
recordings. The peer is the least that any such exchange could cost: the `age` command on the same bytes.
"""

import multiprocessing
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import median

from kiosk.engine import exchange, registry
from kiosk.engine.grading import grade
from kiosk.engine.simulation import simulate
from kiosk.settings import Settings
from scoring.jobs import quietly
from store import codec
from store.folders import real_folder
from store.store import Store
from store.types.result import ACUITY, Verdict
from tests.sync.computers import programme, result


def peak_mb():
    """Of this process alone: `getrusage` would carry over the parent's peak."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text("ascii").splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def timed_sync(home, key, drop):
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    with Store(real_folder(home), key) as store:
        tally = exchange.sync(store, Settings(sync=drop), "", quietly).tally
    return time.perf_counter() - wall_s, time.process_time() - cpu_s, peak_mb(), tally


def in_a_fresh_process(computer):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(timed_sync, computer.home, computer.store.db.key, computer.drop).result()


def screener(van):
    battery = registry.battery("amblyopia")
    recording = replace(simulate(battery, "typical", 1), simulated=False)
    results = [result(ACUITY, Verdict.PASS), grade(battery, recording, None, 8, battery.prevalence)]
    trials = [(trial.number, codec.encode_trial(trial)) for trial in recording.trials]

    def screen(sessions):
        with van.store.atomic():
            for number in range(sessions):
                person = van.screen(f"Child {number}", results, replace(recording, trials=()))
                (session,) = van.store.sessions.of(van.store.visits.of(person.id)[0].id)
                for place, body in trials:
                    van.store.journal.put_trial(session.id, place, body)

    return screen


def one_more_ms(van, screen):
    """Median wall and CPU time to send one new session."""
    times = []
    for _again in range(9):
        screen(1)
        *seconds, _peak_mb, tally = timed_sync(van.home, van.store.db.key, van.drop)
        assert tally.sent.sessions == 1
        times.append(seconds)
    return "{:.1f} ms ({:.1f} ms CPU)".format(*(1000 * median(each) for each in zip(*times, strict=True)))


def age_alone_s(hospital, folder):
    (folder / "identity").write_text(hospital.site.keys.identity, encoding="ascii")
    start_s = time.perf_counter()
    for bundle in hospital.tray.iterdir():
        plain = subprocess.check_output(["age", "--decrypt", "-i", folder / "identity", bundle])
        subprocess.run(
            ["age", "-r", hospital.card.recipient, "-o", folder / "again"], input=plain, check=True
        )
    return time.perf_counter() - start_s


def run(sessions, folder):
    hospital, van = programme(folder, 1)
    screen = screener(van)
    print(f"{sessions} sessions\n  one new session, none before: {one_more_ms(van, screen)}")
    hospital.sync(), van.sync()
    screen(sessions)
    out = in_a_fresh_process(van)
    megabytes = sum(bundle.stat().st_size for bundle in hospital.tray.iterdir()) / 1e6
    if shutil.which("age"):
        print(f"  age alone, both ways, on {megabytes:.0f} MB: {age_alone_s(hospital, folder):.1f} s")
    print(f"  one new session, all unreceipted: {one_more_ms(van, screen)}")
    into, receipts = in_a_fresh_process(hospital), in_a_fresh_process(van)
    assert out[3].sent.sessions == into[3].received.sessions - 9 == sessions
    assert receipts[3].unreceipted.bundles == 0
    for name, (wall_s, cpu_s, peak, _tally) in {"out": out, "in": into, "receipts": receipts}.items():
        print(f"  {name}: {wall_s:.1f} s ({cpu_s:.1f} s CPU), peak {peak:.0f} MB")
    print(f"  one new session, all receipted: {one_more_ms(van, screen)}")
    return [out[column] + into[column] + receipts[column] for column in (0, 1)]


def main():
    first = None
    for sessions in map(int, sys.argv[1:] or (1000, 10_000)):
        with tempfile.TemporaryDirectory() as folder:
            wall_s, cpu_s = run(sessions, Path(folder))
        first = first or (wall_s, cpu_s)
        ratios = f"{wall_s / first[0]:.1f}x ({cpu_s / first[1]:.1f}x) the first"
        print(f"  in all: {wall_s:.1f} s ({cpu_s:.1f} s CPU); {ratios}")


if __name__ == "__main__":
    main()
