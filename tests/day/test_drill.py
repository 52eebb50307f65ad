import random
import time
from collections import Counter, defaultdict
from zlib import crc32

import pytest

from kiosk.engine import day_queue
from kiosk.engine.day_queue import Standing
from kiosk.engine.triage import headline
from store.database import is_sound
from store.store import open_practice
from store.types.result import Verdict
from tests.day import forking, laptop
from tests.store.making import DAY

CHILDREN = [f"Child {number}" for number in range(100)]
STAY_AWAY = ["Absent 1", "Absent 2", "Refused 1"]
KILLS = 24
FAULTS = {5: "disk", 9: "clock", 10: "clock", 17: "disk"}


def run(processes, home, roster, fault=None, kill_after=None, delay_s=0.0):
    """What the laptop reported before it ended, or was killed a moment after so many reports."""
    ours, theirs = processes.Pipe(duplex=False)
    process = processes.Process(target=laptop.work, args=(home, roster, fault, theirs))
    process.start()
    theirs.close()
    reports = []
    try:
        while True:
            reports.append(ours.recv())
            if len(reports) == kill_after:
                time.sleep(delay_s)
                process.kill()
    except EOFError:
        process.join()
    assert process.exitcode == (-9 if kill_after else 0)
    return reports


@pytest.mark.drill
@pytest.mark.timeout(900)
def test_day_of_100_children_with_kills_a_full_disk_and_a_clock_set_back(home, tmp_path):
    processes = forking.processes()
    rng = random.Random(7)
    names = rng.sample(CHILDREN + STAY_AWAY, 103)
    roster = tmp_path / "class.csv"
    rows = (f"{name};{13 + place % 15}/{1 + place % 12}/2018" for place, name in enumerate(names))
    roster.write_text("\n".join(["Hill School", "Name;Date of birth", *rows]), encoding="utf-8-sig")

    reports = run(processes, home, roster, kill_after=1, delay_s=0.02)  # while the list is coming in
    for life in range(KILLS + 1):
        fault = FAULTS.get(life)
        if fault == "disk":
            told = run(processes, home, roster, fault)
            assert told[-1][0] == "refused" and "disk is full" in told[-1][1]
        else:
            told = run(processes, home, roster, fault, rng.randint(2, 300), rng.uniform(0, 0.03))
        assert told[0] == ("started", fault == "clock")
        reports += told
    reports += run(processes, home, roster)
    assert reports[-1] == ("done",)

    played = defaultdict(set)
    for _kind, name, number, fingerprint in (each for each in reports if each[0] == "played"):
        played[name, number].add(fingerprint)
    with open_practice(home) as store:
        assert is_sound(store.db.path, store.db.key)
        queue, stored, verdicts = day_queue.lines(store, DAY), set(), Counter()
        assert sorted(line.person.name for line in queue) == sorted(names)
        for line in (each for each in queue if each.person.name in CHILDREN):
            (visit,) = store.visits.of(line.person.id)
            (session,) = store.sessions.of(visit.id)
            recording = store.sessions.recording(session.id)
            assert visit.finished and session.finished and not recording.abandoned
            assert recording.seed == crc32(line.person.name.encode())
            assert len(store.results.history(visit.id)) == 3
            for trial in recording.trials:
                assert laptop.fingerprint(trial) in played[line.person.name, trial.number]
                stored.add((line.person.name, trial.number))
            verdicts[headline(store.results.current(visit.id))] += 1
    assert {each[1:] for each in reports if each[0] == "saved"} <= stored
    assert verdicts[Verdict.PASS] > verdicts[Verdict.REFER] > 0
    assert day_queue.tally(queue) == Counter(
        {
            Verdict.PASS: verdicts[Verdict.PASS],
            Verdict.REFER: verdicts[Verdict.REFER],
            Standing.RETEST: 100 - verdicts[Verdict.PASS] - verdicts[Verdict.REFER],
            Standing.ABSENT: 2,
            Standing.REFUSED: 1,
        }
    )
