"""Every module of `kiosk.batteries` is one entry. Menus, commands, training and tests iterate these."""

from importlib import import_module

from kiosk.batteries import KEYS
from kiosk.engine.battery import Battery
from store.types.messages import UserError


def battery(key: str) -> Battery:
    if key not in KEYS:
        raise UserError(
            "There is no battery called {key}; choose one of {known}.", key=key, known=", ".join(KEYS)
        )
    entry: Battery = import_module(f"kiosk.batteries.{key.replace('-', '_')}").BATTERY
    return entry


def batteries() -> dict[str, Battery]:
    return {key: battery(key) for key in KEYS}
