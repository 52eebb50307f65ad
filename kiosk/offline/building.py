"""Fills a folder with the kiosk, the wheels that uv.lock names and the script that installs them."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

from kiosk.offline import install
from kiosk.offline.systems import PLATFORMS, Python, System, marker_values, wheel_platforms
from store.types.messages import UserError

CHECKOUT = Path(__file__).parents[2]
SCRIPT = Path(install.__file__)


def build(
    folder: Path, systems: Sequence[System], pythons: Sequence[Python], tell: Callable[[System, Python], None]
) -> None:
    """Wheels that an earlier build left in the folder are not fetched again."""
    present = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if present and not present >= {install.WHEELS, SCRIPT.name}:
        raise UserError("{folder} already holds other files; name a new folder.", folder=str(folder))
    locked = locked_requirements()
    (folder / install.WHEELS).mkdir(parents=True, exist_ok=True)
    shutil.copyfile(SCRIPT, folder / SCRIPT.name)
    (folder / install.CONTENTS).unlink(missing_ok=True)  # written last, so that half a build installs nothing
    laptops = list(product(systems, pythons))
    for system, python in laptops:
        tell(system, python)
        _fetch(needed(locked, system, python), system, python, folder / install.WHEELS)
    own = _build_own_wheel(folder / install.WHEELS)
    (folder / install.REQUIREMENTS).write_text("\n".join([*locked, own, ""]), encoding="utf-8")
    contents = [
        install.describe(PLATFORMS[system].platform_system, PLATFORMS[system].platform_machine, python)
        for system, python in laptops
    ]
    (folder / install.CONTENTS).write_text("\n".join([*contents, ""]), encoding="utf-8")


def locked_requirements() -> list[str]:
    """A line for each package that any system needs, with its version, marker and hashes."""
    options = "--frozen --all-extras --no-dev --no-emit-project --no-header --no-annotate"
    return _run(_uv(), "export", *options.split()).replace("\\\n", "").splitlines()


def needed(locked: Sequence[str], system: System, python: Python) -> list[str]:
    """Those for one laptop, without markers: pip would judge them by this computer, whatever it is told."""
    lines = []
    for line in locked:
        text, flag, hashes = line.partition("--hash")
        package = Requirement(text)
        if not package.marker or package.marker.evaluate(marker_values(system, python)):
            lines.append(f"{package.name}{package.specifier} {flag}{hashes}")
    return lines


def _fetch(requirements: Sequence[str], system: System, python: Python, wheels: Path) -> None:
    with TemporaryDirectory() as scratch:
        listed = Path(scratch) / install.REQUIREMENTS
        listed.write_text("\n".join(requirements), encoding="utf-8")
        _run(
            *(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"),
            *(f"--requirement={listed}", f"--dest={wheels.resolve()}", f"--python-version={python}"),
            *(f"--platform={tag}" for tag in wheel_platforms(system)),
        )


def _build_own_wheel(wheels: Path) -> str:
    """Returns its requirement."""
    with TemporaryDirectory() as scratch:
        _run(_uv(), "build", "--wheel", f"--out-dir={scratch}")
        (wheel,) = Path(scratch).glob("*.whl")
        shutil.copyfile(wheel, wheels / wheel.name)
        name, version, *_tags = wheel.name.split("-")
        return f"{name}=={version} --hash=sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}"


def _uv() -> str:
    found = os.environ.get("UV") or shutil.which("uv")
    if found and (CHECKOUT / "uv.lock").is_file():
        return found
    raise UserError("An installer is built from the source; run this with uv run in a clone of it.")


def _run(*command: str) -> str:
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise UserError(
            "The installer is unfinished ({cause}); check the network and the free space, and try again.",
            cause=done.stderr.strip().rpartition("\n")[2],
        )
    return done.stdout
