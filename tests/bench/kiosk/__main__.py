"""Times every command and screen: `python -m tests.bench.kiosk [commands] [screens] [screening] [window]`.

Inputs are made afresh on each run, at the usual size and at ten times that. It needs Linux and Xvfb.
Use an environment without the peers, since sqlite-utils loads pandas wherever it is installed.
"""

import os
import sys
import tempfile
from pathlib import Path

from tests.bench import timing
from tests.bench.kiosk import commands, screening, screens
from tests.conftest import virtual_display


def window(_folder):
    print(timing.run("-c", "from tests.bench.window import frames; frames()").printed, end="")


PARTS = {"commands": commands.main, "screens": screens.main, "screening": screening.main, "window": window}


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would compile the project again
    timing.run("-m", "compileall", "-q", "kiosk", "tasks", "device", "scoring", "store")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    server = virtual_display.__wrapped__()
    os.environ["DISPLAY"] = next(server)
    try:
        for name in sys.argv[1:] or PARTS:
            with tempfile.TemporaryDirectory() as folder:
                os.environ["KIOSK_HOME"] = str(Path(folder) / "home")
                print()
                PARTS[name](Path(folder))
    finally:
        next(server, None)


if __name__ == "__main__":
    main()
