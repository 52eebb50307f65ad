"""Opens the records for a command."""

import sys
from getpass import getpass

from kiosk.home import data_folder
from kiosk.i18n import _
from store.folders import real_folder
from store.keyring import read_keyring
from store.store import Store, open_practice, unlock


def ask_secret() -> str:
    """From the terminal, or a line of standard input: never an argument, which other users could see."""
    return getpass(_("Passphrase") + ": ") if sys.stdin.isatty() else sys.stdin.readline()


def open_store(practice: bool) -> Store:
    if practice:
        return open_practice(data_folder())
    read_keyring(real_folder(data_folder()))  # say that there are no records before asking for anything
    return unlock(data_folder(), ask_secret())
