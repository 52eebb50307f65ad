"""Keys, named as Textual names them. The operator's never overlap the person's."""

from enum import StrEnum

ARROWS = ("left", "right", "up", "down")
DIGITS = tuple("0123456789")
ANSWER_KEYS = (*ARROWS, *DIGITS, "space")


class Control(StrEnum):
    """The operator's keys. They act on the run loop and never reach a task."""

    GO = "enter"
    PAUSE = "p"
    REPEAT = "r"
    SKIP = "n"
    STOP = "escape"
