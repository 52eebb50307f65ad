"""A sync that loses power. It is apart from the drill, so that its process need not load the training."""

import os
import sys
from itertools import count

import psutil

from kiosk.engine import exchange
from kiosk.settings import Settings
from scoring.jobs import quietly
from store.folders import real_folder
from store.store import Store
from store.sync import outbox

BUNDLE_BYTES = 500_000


def sync_until_killed(home, key, drop, steps):
    """Runs in a process of its own, which dies at that SQL statement or file operation."""
    os.environ["KIOSK_HOME"], outbox.BUNDLE_BYTES = str(home), BUNDLE_BYTES
    store, taken, process = Store(real_folder(home), key), count(1), psutil.Process()

    def step(*_about):
        if next(taken) == steps:
            process.kill()

    store.db.utils.conn.set_trace_callback(lambda sql: sql.startswith("select") or step())
    sys.addaudithook(lambda event, about: event in ("os.rename", "os.remove") and step())
    exchange.sync(store, Settings(sync=drop), "", quietly)
