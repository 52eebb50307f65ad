"""The `kiosk` command."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    # Our matrices are small. NumPy's idle threads would only take time from the cameras and the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # collecting garbage on the way out takes a sixth of a short command
    for stream in sys.stdout, sys.stderr:  # a pipe on Windows could not otherwise carry most names
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The TUI and the commands each import only what they need, which keeps the first screen quick.
    if len(sys.argv) == 1:
        from kiosk.tui.app import run
    else:
        from kiosk.cli import run
    from kiosk.failures import plain_failures

    with plain_failures():
        run()


if __name__ == "__main__":
    main()
