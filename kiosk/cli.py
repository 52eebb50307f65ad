"""Gathers the commands. Each module in `kiosk.commands` has an `app`, and imports its work only when run."""

import pkgutil
import sys
from contextlib import suppress
from importlib import import_module

import typer

from kiosk import commands, settings
from kiosk.i18n import set_language
from store.types.messages import UserError


def build() -> typer.Typer:
    app = typer.Typer(
        help="Fieldgaze: eye-movement screening without a network. With no command, opens the kiosk.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def run() -> None:
    with suppress(UserError, OSError):  # a command that depends on the settings reports their mistakes itself
        set_language(settings.load().programme.language)
    try:
        sys.exit(build()(standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as mistake:
        sys.exit(f"{mistake.format_message().rstrip('.')}; see kiosk --help.")
