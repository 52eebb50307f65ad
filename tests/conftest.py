import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """The workers already fill the cores."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")


def pytest_collection_finish():
    """With every library loaded in one process, looking for garbage took a tenth of the run."""
    gc.freeze()
    gc.set_threshold(50_000)


def missing(reason):
    """Skip on a developer's machine. In CI nothing may skip."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not installed; .ci/run installs it")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("KIOSK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        missing("the public recordings are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def virtual_display():
    """The name of a 1920x1080 Xvfb display."""
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1920x1080x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def display(virtual_display, monkeypatch):
    monkeypatch.setenv("DISPLAY", virtual_display)
    return virtual_display


@pytest.fixture
def kiosk():
    """Run the real command line."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "kiosk", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run
