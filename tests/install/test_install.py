"""The kiosk installed as its users install it, and run outside the checkout."""

import json
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from itertools import product

import pytest
from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

from kiosk.batteries import KEYS
from kiosk.offline import building, install
from kiosk.offline.systems import Python, System, wheel_platforms
from tests.conftest import program

THIS_PYTHON = ".".join(platform.python_version_tuple()[:2])


def run(*command, check=True, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert not (check and done.returncode), done.stderr
    return done


def unplugged(*command, **options):
    """In a network namespace of its own, which has no way out. Bytecode would take longer than the rest."""
    return run(program("unshare"), "-rn", *command, env=os.environ | {"PIP_COMPILE": "0"}, **options)


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def stick(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "USB stick"
    program("uv")
    run(sys.executable, "-m", "kiosk", "installer", folder, "--python", THIS_PYTHON)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def locked():
    program("uv")
    return building.locked_requirements()


def packages(locked, system, python):
    needed = (Requirement(line.partition("--hash")[0]) for line in building.needed(locked, system, python))
    return {(each.name, str(each.specifier).removeprefix("==")) for each in needed}


def test_the_folder_installs_and_runs_the_demo_with_no_network(stick, tmp_path):
    interfaces = unplugged(sys.executable, "-c", "import socket; print(socket.if_nameindex())").stdout
    assert "'lo'" in interfaces and "eth" not in interfaces
    said = unplugged(sys._base_executable, "-S", stick / "install.py", "kiosk é", cwd=tmp_path).stdout
    command = said.rpartition("with: ")[2].strip()
    for key in KEYS:
        demo = unplugged(command, "demo", "--headless", "--json", "--battery", key, cwd=tmp_path)
        assert json.loads(demo.stdout)["probability"] is not None
    (site,) = (tmp_path / "kiosk é").glob("lib/*/site-packages")
    for package in ("kiosk", "tasks"):  # models, styles, translations and pictures
        assert files_in(building.CHECKOUT / package) == files_in(site / package)
    assert "clone" in run(command, "installer", "again", cwd=tmp_path, check=False).stderr

    damaged = tmp_path / "damaged"
    shutil.copytree(stick, damaged, copy_function=os.link)
    (wheel,) = (damaged / install.WHEELS).glob("segno-*")
    content = wheel.read_bytes()
    wheel.unlink()
    wheel.write_bytes(content[:-1] + b"!")
    refused = unplugged(sys.executable, damaged / "install.py", "kiosk é", cwd=tmp_path, check=False)
    assert refused.returncode and "copy the folder again" in refused.stderr
    assert "PRACTICE" in unplugged(command, "demo", "--headless", cwd=tmp_path).stdout
    shutil.rmtree(tmp_path / "kiosk é")


def test_a_wrong_laptop_or_a_folder_in_use_is_refused_untouched(tmp_path, kiosk):
    stick, papers = tmp_path / "stick", tmp_path / "papers"
    for folder in stick, papers:
        folder.mkdir()
    shutil.copy(building.SCRIPT, stick)
    (papers / "requirements.txt").write_text("mine")

    def refusal():
        return run(sys.executable, stick / "install.py", papers, check=False).stderr

    assert "incomplete" in refusal()
    (stick / install.CONTENTS).write_text(install.describe("Darwin", "arm64", "3.9"))
    assert "the folder is for Python 3.9 on macOS (arm64)" in refusal()
    (stick / install.CONTENTS).write_text(
        install.describe(platform.system(), platform.machine(), THIS_PYTHON)
    )
    assert "other files" in refusal()
    assert "other files" in kiosk("installer", papers).stderr
    assert [path.read_text() for path in papers.iterdir()] == ["mine"]
    (papers / "pyvenv.cfg").write_text("version = 3.9.1")
    assert "another Python" in refusal()


def test_each_laptop_gets_its_own_packages_whoever_builds(locked):
    names = {system: dict(packages(locked, system, Python.V3_11)).keys() for system in System}
    assert names[System.WINDOWS] - names[System.LINUX] == {"colorama"}
    assert "pyobjc-core" in names[System.MACOS] - names[System.LINUX]
    assert not {"pytest", "cheshm", "opencv-python"} & names[System.LINUX]


def test_the_lock_has_a_wheel_of_every_package_for_every_laptop(locked):
    lock = tomllib.loads((building.CHECKOUT / "uv.lock").read_text(encoding="utf-8"))
    built = {
        (package["name"], package["version"]): {
            tag
            for wheel in package.get("wheels", [])
            for tag in parse_wheel_filename(wheel["url"].rpartition("/")[2])[3]
        }
        for package in lock["package"]
    }
    for system, python in product(System, Python):
        version, platforms = tuple(map(int, python.split("."))), wheel_platforms(system)
        if system is System.MACOS:
            platforms = list(tags.mac_platforms((13, 0), "arm64"))
        abi = "cp" + python.replace(".", "")
        usable = {
            *tags.cpython_tags(version, [abi], platforms),
            *tags.compatible_tags(version, abi, platforms),
        }
        assert [each for each in packages(locked, system, python) if not built[each] & usable] == []


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_installed_from(source, locked, tmp_path):
    uv, git, clone = program("uv"), program("git"), tmp_path / "clone"
    if source == "wheel":
        run(uv, "build", "--wheel", "--out-dir", tmp_path, building.CHECKOUT)
        (package,) = tmp_path.glob("*.whl")
    else:  # a repository of the files as they are now, committed or not
        run(git, "init", "--bare", clone)
        there = git, "--git-dir", clone, "--work-tree", building.CHECKOUT
        run(*there, "add", "--all")
        run(*there, "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Test")
        package = f"git+{clone.as_uri()}"
    pins = tmp_path / "pins.txt"  # so that nothing is fetched that the checkout does not already have
    pins.write_text("\n".join(line.partition("--hash")[0] for line in locked))
    run(uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(uv, "pip", "install", "--python", "env", "--constraints", pins, package, cwd=tmp_path)
    demo = run(tmp_path / "env" / "bin" / "kiosk", "demo", "--headless", "--json", cwd=tmp_path)
    assert json.loads(demo.stdout)["verdict"] == "pass"
    shutil.rmtree(tmp_path / "env")
