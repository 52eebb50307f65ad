"""Search and the queue with 100,000 people stored, and the size and speed of a session."""

import random
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from kiosk.engine import day_queue, registry
from kiosk.engine.simulation import simulate
from store.records import Person
from store.store import Store, open_practice
from store.types.messages import say
from store.types.recording import Recording
from store.types.result import ACUITY, RED_FLAGS, Result, Verdict
from tests.store.making import DAY, recording, trial, visit

PEOPLE = 100_000
A_DAY = 100
DAYS = 50
SYLLABLES = ["a", "mi", "na", "yu", "suf", "jo", "sé", "li", "wei", "ra", "ko", "to", "shar", "ma", "el"]


def cpu_ms(work: Callable[[], object]) -> float:
    start_s = time.process_time()
    work()
    return 1000 * (time.process_time() - start_s)


def fill(store: Store) -> Person:
    """Everyone is registered; the last fifty days also have their queues, visits and results."""
    rng = random.Random(0)
    with store.atomic():
        for number in range(PEOPLE):
            name = " ".join("".join(rng.choices(SYLLABLES, k=3)).title() for _ in range(2))
            born, day = date(2012, 1, 1) + timedelta(rng.randrange(3000)), DAY - timedelta(number // A_DAY)
            if number >= DAYS * A_DAY:
                person = store.people.add(Person(name, born))
                continue
            seen = visit(store, name, born, day)
            store.bookings.book(seen.person_id, day)
            for test in (RED_FLAGS, ACUITY):
                store.results.add(seen.id, Result(test, Verdict.PASS, say("A reason.")))
            store.visits.finish(seen.id)
    return person


def time_lookups(home: Path, person: Person) -> None:
    lookups: dict[str, Callable[[Store], object]] = {
        "search, one letter": lambda store: store.people.search("a"),
        "search, whole name": lambda store: store.people.search(person.name),
        "search, no match": lambda store: store.people.search("zzz"),
        "search, short ID": lambda store: store.people.search(person.code),
        "near-duplicates": lambda store: store.people.near_duplicates(person),
        f"queue of {A_DAY}": lambda store: day_queue.lines(store, DAY),
    }
    print(f"CPU ms with {PEOPLE:,} people   first    later")
    for title, lookup in lookups.items():
        with open_practice(home) as store:  # afresh, so that the first has to decrypt what it reads
            first, *later = (cpu_ms(partial(lookup, store)) for _ in range(6))
        print(f"{title:<27}{first:7.1f}{median(later):9.1f}")


def weigh(store: Store, title: str, whole: Recording) -> None:
    session = store.sessions.begin(visit(store).id, recording())
    before, start_s = store.db.path.stat().st_size, time.perf_counter()
    for each in whole.trials:
        store.sessions.add_trial(session.id, each)
    commit_ms = 1000 * (time.perf_counter() - start_s) / len(whole.trials)
    size_kb = (store.db.path.stat().st_size - before) / 1000
    minutes = sum(each.duration_s for each in whole.trials) / 60
    load_ms = cpu_ms(lambda: store.sessions.recording(session.id))
    print(f"{title:<27}{minutes:7.1f}{size_kb:7.0f}{commit_ms:11.1f}{load_ms:9.1f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with open_practice(Path(folder)) as store:
            print(f"{'Session':<27}minutes     KB  commit ms  load ms")
            for key, battery in registry.batteries().items():
                weigh(store, f"{key}, {battery.simulated_rate_hz:.0f} Hz", simulate(battery, "typical", 0))
            for rate_hz in (30, 120):
                weigh(
                    store, f"0.15° noise, {rate_hz} Hz", recording(trial(n, 6.0, rate_hz) for n in range(100))
                )
            person = fill(store)
        time_lookups(Path(folder), person)


if __name__ == "__main__":
    main()
