"""Processes for the drills to kill. They fork from one that has done the importing, so they start at once."""

import multiprocessing

from tests.conftest import missing

# There is one fork server for all tests, so whichever starts it must load what the others need too.
LOADED = ["tests.day.laptop", "tests.sync.killed", "kiosk.batteries.amblyopia", "paramiko", "s3fs"]


def processes():
    if "forkserver" not in multiprocessing.get_all_start_methods():
        missing("the drills need POSIX")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(LOADED)
    return context
