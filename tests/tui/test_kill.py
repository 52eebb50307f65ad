"""The real kiosk in a real terminal, killed in the middle of a task."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from store.store import open_practice
from tests.conftest import program

NAME = "Zzyzx Qwertyuiop"
# Practice draws a child at random, and some need a second calibration.
SAME_CHILD = "from kiosk.engine import visit; visit.crc32 = lambda _: 0; import kiosk.__main__ as k; k.main()"


class Terminal:
    def __init__(self, socket):
        self._tmux = [program("tmux"), "-S", str(socket)]

    def __call__(self, *arguments):
        return subprocess.run([*self._tmux, *arguments], capture_output=True, encoding="utf-8").stdout

    def answer(self, text, *keys):
        deadline_s = time.monotonic() + 90
        while text not in (shown := self("capture-pane", "-p")):
            assert time.monotonic() < deadline_s, shown
            time.sleep(0.05)
        self("send-keys", *keys)


@pytest.fixture
def terminal(tmp_path_factory):
    tmux = Terminal(tmp_path_factory.mktemp("t") / "s")
    yield tmux
    tmux("kill-server")


@pytest.mark.drill
def test_killing_the_kiosk_loses_at_most_one_trial_and_leaves_no_process(terminal, home, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    home.mkdir()
    (home / "kiosk.toml").write_text("[acuity]\nwall_chart = true")
    # The shell outlives the kiosk, so that no hang-up signal does the children's tidying for them.
    terminal("new", "-d", "-x", "80", "-y", "24", f"'{sys.executable}' -c '{SAME_CHILD}'; sleep 100")
    terminal.answer("Welcome", "Enter")
    terminal.answer("Who will you screen", "Enter")
    terminal.answer("New person", NAME, "Enter")
    terminal.answer("Consent", "a", "Enter")
    for question in ("has there been any", "Shine a torch", "wear glasses"):
        terminal.answer(question, "Enter")
    for eye in ("LEFT", "RIGHT"):
        terminal.answer(f"Cover the {eye}", "6/6", "Enter")
    terminal.answer("The fit is good", "Enter")
    terminal.answer("Count the animals", "Enter")
    terminal.answer(" 1 of ")

    shell = psutil.Process(int(terminal("display", "-p", "#{pane_pid}")))
    (kiosk,) = shell.children()
    children = kiosk.children(recursive=True)
    assert len(children) == 2  # the stimulus process and capture
    os.kill(kiosk.pid, 9)
    _gone, alive = psutil.wait_procs(children, timeout=10)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []

    for path in filter(os.path.isfile, home.rglob("*")):
        assert not any(part.encode() in path.read_bytes() for part in (*NAME.split(), *NAME.lower().split()))
    with open_practice(home) as store:
        (session,) = store.sessions.all()
        assert store.people.get(session.person_id).name == NAME
        recording = store.sessions.recording(session.id)
        assert recording.abandoned and recording.trials[0].number == 0
