"""Where the kiosk keeps its files."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    return Path(os.environ.get("KIOSK_HOME") or user_data_path("fieldgaze", appauthor=False))
