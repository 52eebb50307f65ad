"""What a piece of work, or a whole process, costs."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

WATCH_EVERY_S = 0.005
CHILDREN_EVERY = 40  # looks; finding them means reading every process's status


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float
    printed: str = ""


def timed(work):
    """CPU seconds, and the result."""
    start_s = time.process_time()
    result = work()
    return time.process_time() - start_s, result


def resident_mb(processes):
    """Libraries that they share are counted for each, so this is an upper bound."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def run(*arguments, typed="", **options):
    """A Python process and its children, start-up included."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as printed:
        start_s, peak_mb, looks = time.perf_counter(), 0, 0
        command = [sys.executable, *map(str, arguments)]
        with psutil.Popen(
            command, stdin=subprocess.PIPE, stdout=printed, stderr=printed, **options
        ) as process:
            process.stdin.write(typed.encode())
            process.stdin.close()
            family = [process]
            while process.status() != psutil.STATUS_ZOMBIE:
                if (looks := looks + 1) % CHILDREN_EVERY == 0:
                    family[1:] = process.children(recursive=True)
                peak_mb = max(peak_mb, resident_mb(family))
                time.sleep(WATCH_EVERY_S)
            wall_s, cpu_s = time.perf_counter() - start_s, sum(process.cpu_times()[:4])
        printed.seek(0)
        cost = Cost(wall_s, cpu_s, peak_mb, printed.read())
    assert process.returncode == 0, (arguments, cost.printed)
    return cost
