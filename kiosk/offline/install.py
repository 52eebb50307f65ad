"""Installs Fieldgaze from the folder that holds this script, with no network."""

# Runs on the laptop's own Python before anything is installed, so it uses the standard library alone.
import argparse
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

WHEELS = "wheels"
REQUIREMENTS = "requirements.txt"
CONTENTS = "built-for.txt"


def describe(system: str, machine: str, python: str) -> str:
    return f"Python {python} on {system.replace('Darwin', 'macOS')} ({machine})"


def check(stick: Path, destination: Path) -> None:
    if not (stick / CONTENTS).is_file():
        sys.exit("This folder is incomplete; build or copy it again.")
    built_for = (stick / CONTENTS).read_text(encoding="utf-8").splitlines()
    python = ".".join(platform.python_version_tuple()[:2])
    laptop = describe(platform.system(), platform.machine(), python)
    if laptop not in built_for:
        sys.exit(
            f"This is {laptop}, and the folder is for {', '.join(built_for)}; use one of those, or build "
            "the folder again with --system and --python."
        )
    earlier = destination / "pyvenv.cfg"
    if earlier.is_file():
        if f"version = {python}." not in earlier.read_text(encoding="utf-8"):
            sys.exit(f"{destination} was made by another Python; delete it, or name a new folder.")
    elif destination.exists() and any(destination.iterdir()):
        sys.exit(f"{destination} already holds other files; name a new folder after install.py.")


def install(stick: Path, destination: Path) -> Path:
    """Returns the command. pip checks every wheel's hash before it changes an earlier installation."""
    # The stick's own pip is used, since Debian's Python comes without one.
    venv.create(destination, symlinks=os.name != "nt")
    scripts = destination / ("Scripts" if os.name == "nt" else "bin")
    pip = max((stick / WHEELS).glob("pip-*.whl"), default=stick / WHEELS / "pip.whl") / "pip"
    options = "--quiet --no-index --no-deps --require-hashes --force-reinstall --no-warn-script-location"
    command = [str(scripts / "python"), str(pip), "install", *options.split()]
    if subprocess.call([*command, "--find-links", WHEELS, "--requirement", REQUIREMENTS], cwd=stick):
        sys.exit("Fieldgaze was not installed; check the free space, or copy the folder again.")
    return scripts / "kiosk"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path.home() / "fieldgaze-kiosk"
    parser.add_argument("folder", nargs="?", type=Path, default=default, help="default: %(default)s")
    stick, destination = Path(__file__).resolve().parent, parser.parse_args().folder.resolve()
    try:
        check(stick, destination)
        print("Installing. This takes a minute or two.")
        command = install(stick, destination)
    except OSError as error:
        sys.exit(f"Could not use {error.filename} ({error.strerror}); check it and try again.")
    print(f"Installed. Start the kiosk with: {command}")


if __name__ == "__main__":
    main()
