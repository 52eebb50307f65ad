"""The laptops for which every locked package has a wheel."""

import platform
from enum import StrEnum
from typing import NamedTuple

from store.types.messages import UserError


class Python(StrEnum):
    V3_11 = "3.11"
    V3_12 = "3.12"
    V3_13 = "3.13"


class System(StrEnum):
    WINDOWS = "windows"
    MACOS = "macos"
    LINUX = "linux"
    LINUX_ARM = "linux-arm"


class Platform(NamedTuple):
    """Named as in environment markers."""

    os_name: str
    sys_platform: str
    platform_system: str
    platform_machine: str


PLATFORMS = {
    System.WINDOWS: Platform("nt", "win32", "Windows", "AMD64"),
    System.MACOS: Platform("posix", "darwin", "Darwin", "arm64"),
    System.LINUX: Platform("posix", "linux", "Linux", "x86_64"),
    System.LINUX_ARM: Platform("posix", "linux", "Linux", "aarch64"),
}


def this_system() -> System:
    for system, known in PLATFORMS.items():
        if (known.platform_system, known.platform_machine) == (platform.system(), platform.machine()):
            return system
    raise UserError("Name the laptop's system with --system, as one of {known}.", known=", ".join(System))


def marker_values(system: System, python: Python) -> dict[str, str]:
    return {**PLATFORMS[system]._asdict(), "python_version": python, "python_full_version": f"{python}.0"}


def wheel_platforms(system: System) -> list[str]:
    """Tags that macOS 13 and glibc 2.28 accept. pip adds the older ones, except for numbered manylinux."""
    machine = PLATFORMS[system].platform_machine.lower()
    if system is System.WINDOWS:
        return [f"win_{machine}"]
    if system is System.MACOS:
        return [f"macosx_13_0_{machine}"]
    return [*(f"manylinux_2_{minor}_{machine}" for minor in range(28, 4, -1)), f"manylinux2014_{machine}"]
