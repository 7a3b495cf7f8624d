"""The same work here or on a Dask cluster."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from reticent.core.errors import ReticentError, UsageError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_CONNECT_SECONDS = 10
_TASKS_A_THREAD = 3

copies: dict[Path, Path] = {}
"""On a worker: where each folder that was sent to it lies."""


def spread(
    function: Callable[[_Item], _Result],
    items: Iterable[_Item],
    scheduler: str | None,
    *,
    send: Sequence[Path] = (),
) -> Iterator[_Result]:
    """`map(function, items)`, in order, with only a few items under way at a time.

    On a cluster, `function` must be module-level or a partial of one. Models are kept per process, so a
    worker loads each once, and the scheduler gives a dead worker's items to the others. Every worker gets a
    copy of the folders in `send`, which `function` finds with `here`: machines need share no disk.
    """
    if scheduler is None:
        yield from map(function, items)
        return
    waiting = iter(items)
    with connected(scheduler) as client:
        from distributed import KilledWorker

        from reticent.indexing.parcels import sent

        running: deque[Any] = deque()
        with sent(client, send):
            while True:
                room = _TASKS_A_THREAD * max(sum(client.nthreads().values()), 1) - len(running)
                for item in itertools.islice(waiting, max(room, 0)):
                    running.append(client.submit(function, item, pure=False))
                if not running:
                    return
                try:
                    yield running.popleft().result()
                except KilledWorker as error:
                    raise ReticentError(
                        "The same task killed several workers. Give them more memory, and run this again."
                    ) from error


def here(folder: Path) -> Path:
    """A folder that was named in `send`, or on a worker its copy."""
    return copies.get(folder, folder)


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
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
