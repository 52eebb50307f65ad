"""A program in a real pseudo-terminal, timed from a key to the text that answers it."""

import os
import pty
import re
import select
import sys
import termios
import time

import psutil

from tests.bench.timing import Cost, resident_mb

ENTER, DOWN, F1 = "\r", "\x1b[B", "\x1bOP"
ESCAPE = "\x1b[27u"  # a bare Esc would be held back, in case more follows
CONTROLS = re.compile(r"\x1b\[[\d;?<>=$ ]*[a-zA-Z]")
GIVE_UP_S = 40
QUIET_S = 0.1


class Terminal:
    def __init__(self, *arguments):
        self._pty, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        self._written, self._start_s, self._start_cpu_s = b"", time.perf_counter(), 0.0
        self.process = psutil.Popen(
            [sys.executable, *arguments],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm-256color"},
            start_new_session=True,
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._pty)

    @property
    def shown(self):
        """The text written since the last key."""
        return CONTROLS.sub("", self._written.decode(errors="replace"))

    def read(self, wait_s):
        """Whether anything came."""
        if ready := bool(select.select([self._pty], [], [], wait_s)[0]):
            self._written += os.read(self._pty, 1 << 16)
        return ready

    def see(self, pattern):
        """The cost since the last key. Memory is this process's, at that moment."""
        while not re.search(pattern, self.shown):
            assert time.perf_counter() < self._start_s + GIVE_UP_S, (pattern, " ".join(self.shown.split()))
            self.read(QUIET_S)
        wall_s = time.perf_counter() - self._start_s
        return Cost(wall_s, self._cpu_s() - self._start_cpu_s, resident_mb([self.process]))

    def press(self, keys, pattern):
        """Let the page settle, as a person would, then press and wait for the answer."""
        give_up_s = time.perf_counter() + 5 * QUIET_S  # a live page never settles
        while self.read(QUIET_S) and time.perf_counter() < give_up_s:
            pass
        self._written, self._start_cpu_s, self._start_s = b"", self._cpu_s(), time.perf_counter()
        os.write(self._pty, keys.encode())
        return self.see(pattern)

    def _cpu_s(self):
        return sum(self.process.cpu_times()[:2])
