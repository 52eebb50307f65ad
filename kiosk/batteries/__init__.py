"""One registry entry for each battery: a module named after its key, which defines `BATTERY`."""

import pkgutil

# Known without importing any of them, so that settings can be checked before the first screen.
KEYS = tuple(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))
