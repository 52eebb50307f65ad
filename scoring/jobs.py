"""Long work, spread over as many cores as the caller's `joblib.parallel_config` allows."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from joblib import Parallel, delayed

from store.types.messages import Message

T = TypeVar("T")
Tick = Callable[[int, int], object]  # told how many jobs are done, and of how many
Progress = Callable[[Message, int, int], object]  # the same, after the name of the stage


def quietly(*_: object) -> None:
    """The tick, or the progress, of work that nobody watches."""


def in_parallel(jobs: Sequence[Callable[[], T]], tick: Tick = quietly) -> Iterator[T]:
    """Results in the order of the jobs, so that they never depend on the number of cores."""
    tick(0, len(jobs))
    for done, result in enumerate(Parallel(return_as="generator")(delayed(job)() for job in jobs), start=1):
        tick(done, len(jobs))
        yield result
