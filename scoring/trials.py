"""What every battery does with its trials: score each once, and see that there are enough."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from scoring.quality import INCOMPLETE, TOO_MUCH_LOST
from store.types.messages import Message
from store.types.recording import Recording, Trial

Scored = TypeVar("Scored")
MIN_KEPT_SHARE = 0.5


def once_a_trial(score: Callable[..., Scored]) -> Callable[..., Scored]:
    """A recording is scored again after every round, and its trials never change."""
    known: WeakKeyDictionary[Trial, dict[Hashable, Scored]] = WeakKeyDictionary()

    def remembered(trial: Trial, *settings: Hashable) -> Scored:
        by_settings = known.setdefault(trial, {})
        if settings not in by_settings:
            by_settings[settings] = score(trial, *settings)
        return by_settings[settings]

    return remembered


class Count(NamedTuple):
    """Of the trials of one kind."""

    planned: int  # in all rounds together
    played: int
    kept: int


def shortfall(recording: Recording, counts: Sequence[Count], rounds: int = 1) -> Message | None:
    """A recording that the stopping rule ended is whole if each round that it began is whole."""
    begun = 1 + max((trial.round for trial in recording.scored()), default=0)
    due = min(begun, rounds) if recording.stopped_early else rounds
    if any(count.played < count.planned * due // rounds for count in counts):
        return INCOMPLETE
    return TOO_MUCH_LOST if any(count.kept < MIN_KEPT_SHARE * count.played for count in counts) else None
