"""A child process on a pair of pipes, which ends when its parent does.

`multiprocessing` cannot start a child under a running Textual app, hence `subprocess`.
Both ends are this program, so what they exchange is pickled.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

EXIT_WAIT_S = 2.0


class Closed:
    """The last message from a pipe whose other end has gone."""


class Link:
    """Sends and receives without ever blocking on the other side."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes], on_close: Callable[[], object]) -> None:
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, args=(writer,), daemon=True)
        self._writer.start()
        threading.Thread(target=self._read, args=(reader, on_close), daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def receive(self, wait_s: float = 0.0) -> list[Any]:
        """Everything that has arrived, waiting up to `wait_s` for the first."""
        messages = []
        if wait_s:
            with suppress(queue.Empty):
                messages.append(self._inbox.get(timeout=wait_s))
        while not self._inbox.empty():
            messages.append(self._inbox.get())
        return messages

    def close(self) -> None:
        """Deliver what was sent, then hang up."""
        self._outbox.put(None)
        self._writer.join(EXIT_WAIT_S)

    def _read(self, reader: IO[bytes], on_close: Callable[[], object]) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), reader:
            while True:
                self._inbox.put(pickle.load(reader))
        self._inbox.put(Closed())
        on_close()

    def _write(self, writer: IO[bytes]) -> None:
        with suppress(OSError), writer:
            while (data := self._outbox.get()) is not None:
                writer.write(data)
                writer.flush()


class Child(Link):
    """Runs `python -m module`, whose first act is `parent()`."""

    def __init__(self, module: str) -> None:
        # -P keeps a folder named like one of our packages, where the user happens to be, off the path.
        # Camera and graphics drivers write to standard error, which would garble the TUI.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdout and self.process.stdin
        super().__init__(self.process.stdout, self.process.stdin, on_close=lambda: None)

    def close(self) -> None:
        super().close()
        try:
            self.process.wait(EXIT_WAIT_S)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


def parent() -> Link:
    """The child's end. The process exits when the parent hangs up or dies, even from inside a driver."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading SciPy hangs while a thread waits on a pipe that is also standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a library's stray print must not land among the messages
    return Link(reader, writer, on_close=lambda: os._exit(0))
