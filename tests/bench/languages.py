"""Processor time to the first screen in each language: python -m tests.bench.languages"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from kiosk.i18n import LANGUAGES

ROUNDS = 9
START = """
import sys, time
from kiosk.settings import Programme, Settings
from kiosk.tui.app import KioskApp

async def stop(pilot):
    pilot.app.exit(time.process_time())

print(KioskApp(Settings(Programme(language=sys.argv[1]))).run(headless=True, auto_pilot=stop))
"""


def start_s(language, home):
    command = [sys.executable, "-c", START, language]
    return float(subprocess.check_output(command, env=os.environ | {"KIOSK_HOME": home}))


def main():
    times_s = {language: [] for language in LANGUAGES}
    with TemporaryDirectory() as home:
        for _round in range(ROUNDS):
            shutil.rmtree(Path(home) / "languages", ignore_errors=True)
            for language, pairs in times_s.items():
                pairs.append((start_s(language, home), start_s(language, home)))
    for language, pairs in times_s.items():
        first_s, later_s = map(median, zip(*pairs, strict=True))
        print(f"{language}: {later_s:.3f} s, and {first_s:.3f} s at the first start, which compiles")


if __name__ == "__main__":
    main()
