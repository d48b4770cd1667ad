"""Progress with the time remaining: a bar on a terminal, a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_display(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the amount done and the total. Until then nothing shows."""
    with ExitStack() as stack:
        show: Callable[[int, int], None] | None = None

        def update(done: int, total: int) -> None:
            nonlocal show
            show = show or (_bar(label, stack) if sys.stderr.isatty() else _lines(label))
            show(done, total)

        yield update


def _bar(label: str, stack: ExitStack) -> Callable[[int, int], None]:
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    bar = Progress(
        TimeElapsedColumn(),
        *Progress.get_default_columns(),
        "left",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        speed_estimate_period=300,
    )
    task = stack.enter_context(bar).add_task(label)
    return lambda done, total: bar.update(task, completed=done, total=total)


def _lines(label: str) -> Callable[[int, int], None]:
    shown = 0.0
    # The pace counts from the first step, since start-up says nothing about it.
    first: tuple[float, int] | None = None

    def show(done: int, total: int) -> None:
        nonlocal shown, first
        now = time.monotonic()
        if done and not first:
            first, shown = (now, done), now
        if first and first[1] < done < total and now - shown >= _SECONDS_BETWEEN_LINES:
            left = timedelta(seconds=round((total - done) * (now - first[0]) / (done - first[1])))
            print(f"{label}: {done / total:.0%}, {left} left", file=sys.stderr, flush=True)
            shown = now

    return show
