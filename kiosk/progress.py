"""Long work for a command: every core, and a progress bar on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config
from rich.console import Console
from rich.progress import Progress as Bars

from kiosk.i18n import _
from scoring.jobs import Progress
from store.types.messages import Message


@contextmanager
def long_work() -> Iterator[Progress]:
    console = Console(stderr=True)
    with (
        parallel_config(n_jobs=-1),
        Bars(console=console, transient=True, disable=not console.is_terminal) as bars,
    ):
        bar = bars.add_task("", total=None)

        def show(stage: Message, done: int, total: int) -> None:
            if done == 0:
                bars.reset(bar)
            bars.update(bar, description=_(stage), completed=done, total=total)

        yield show
