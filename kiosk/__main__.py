"""The `kiosk` command."""

import sys


def main() -> None:
    # The TUI and the commands each import only what they need, which keeps the first screen quick.
    if len(sys.argv) == 1:
        from kiosk.tui.app import run
    else:
        from kiosk.cli import run
    from kiosk.failures import plain_failures

    with plain_failures():
        run()


if __name__ == "__main__":
    main()
