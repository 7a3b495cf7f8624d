"""Locks between processes and threads. The system lifts them when their holder dies."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

_log = logging.getLogger(__name__)
_SILENT_SECONDS = 2
_GUARD = threading.Lock()
_OF_THREADS: WeakValueDictionary[Path, threading.Lock] = WeakValueDictionary()
"""Threads queue here first, so that an ingest does not report that it waits for its own embedding."""


@contextmanager
def locked(path: Path, holder: str) -> Iterator[None]:
    """Hold the lock at `path`. If another process keeps it for long, say that we wait for `holder`."""
    with _GUARD:
        in_this_process = _OF_THREADS.setdefault(path, threading.Lock())
    with in_this_process:
        lock = FileLock(path)
        try:
            lock.acquire(timeout=_SILENT_SECONDS, poll_interval=0.01)
        except Timeout:
            _log.info("Waiting for %s to finish.", holder)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def is_locked(path: Path) -> bool:
    """Say whether a process holds the lock now."""
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True
