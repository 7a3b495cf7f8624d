"""Progress of long work, on standard error. The library is silent until `show()` is called."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

_SECONDS_BETWEEN_LINES = 10
_console: Console | None = None


def show() -> None:
    """Turn on the display of progress, as the command line does."""
    global _console
    _console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the number of steps just done."""
    if _console is None:
        yield lambda steps: None
    elif _console.is_terminal:
        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        with Progress(
            *columns, TimeRemainingColumn(), console=_console, transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(description, total=total)
            yield lambda steps: bar.advance(task, steps)
    else:
        yield _lines(_console, description, total)


def _lines(console: Console, description: str, total: int | None) -> Callable[[int], None]:
    """Report progress in a line now and then, which suits a log file better than a bar."""
    began = printed = time.monotonic()
    done = first = 0

    def advance(steps: int) -> None:
        nonlocal began, done, first, printed
        done += steps
        now = time.monotonic()
        if not first:
            # The first step also loads the models, so it says little about the rest.
            began, first = now, done
        if done and now - printed >= _SECONDS_BETWEEN_LINES:
            printed = now
            line = f"{description}: {done:,}"
            if total:
                line += f" of {total:,}"
            if total and done > first:
                left = timedelta(seconds=round((now - began) * max(total - done, 0) / (done - first)))
                line += f", {left} left"
            console.print(line)

    return advance
