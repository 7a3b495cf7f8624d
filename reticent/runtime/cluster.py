"""Runs the same work on this machine or on a Dask cluster."""

import itertools
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from reticent.runtime.errors import ReticentError, UsageError

_log = logging.getLogger(__name__)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_CONNECT_SECONDS = 10
_TASKS_A_THREAD = 3

_copies: dict[Path, Path] = {}
"""On a worker, this maps each folder that was sent to the worker's own copy of it."""


def spread(
    function: Callable[[_Item], _Result],
    items: Iterable[_Item],
    scheduler: str | None,
    *,
    send: Sequence[Path] = (),
    threads: int = 1,
) -> Iterator[_Result]:
    """Apply `function` to each item, a few at a time, and yield the results in order.

    Without a `scheduler`, `threads` items are worked on at a time. On a cluster, `function` must be defined
    in a module, or be a partial of such a function. A worker loads each model once, and the scheduler gives a
    dead worker's items to the others. Every worker gets a copy of the folders in `send`, which `function`
    finds with `here`, so the machines need no shared disk.
    """
    if scheduler is None and threads == 1:
        yield from map(function, items)
    elif scheduler is None:
        with ThreadPoolExecutor(threads) as pool:
            yield from _in_order(lambda item: pool.submit(function, item), items, lambda: threads)
    else:
        with connected(scheduler) as client:
            from distributed import KilledWorker
            from distributed.client import ClosedClientError
            from distributed.comm import CommClosedError

            from reticent.runtime.uploads import uploaded

            def room() -> int:
                return _TASKS_A_THREAD * max(sum(client.nthreads().values()), 1)

            if not client.nthreads():
                _log.warning("The scheduler at %s has no workers. Waiting for one.", scheduler)
            try:
                with uploaded(client, send, _arrived):
                    yield from _in_order(partial(client.submit, function, pure=False), items, room)
            except KilledWorker as error:
                raise ReticentError(
                    "The same task killed several workers. Give them more memory, and run this again."
                ) from error
            except (CancelledError, CommClosedError, ClosedClientError) as error:
                raise ReticentError(
                    f"The scheduler at {scheduler} has gone. Start it, and run this again to resume."
                ) from error


def here(folder: Path) -> Path:
    """Return where a folder that was named in `send` lies on this machine: on a worker, that is its copy."""
    return _copies.get(folder, folder)


def _arrived(folder: Path, copy: Path) -> None:
    _copies[folder] = copy


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
    """Yield a Dask client for the scheduler at that address."""
    try:
        from distributed import Client
    except ImportError as error:
        raise UsageError("--scheduler needs Dask. Install it: pip install 'reticent[cluster]'") from error
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ReticentError(
            f"No Dask scheduler answers at {scheduler}. Start one, or check the address."
        ) from error
    with client:
        yield client


def _in_order(
    submit: Callable[[_Item], Any], items: Iterable[_Item], room: Callable[[], int]
) -> Iterator[Any]:
    """Submit the items so that at most `room()` are under way, and yield their results in order."""
    waiting = iter(items)
    running: deque[Any] = deque()
    while True:
        running.extend(map(submit, itertools.islice(waiting, max(room() - len(running), 0))))
        if not running:
            return
        yield running.popleft().result()
