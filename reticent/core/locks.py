"""Locks between processes and threads. The system lifts them when their holder dies."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

_log = logging.getLogger(__name__)
_SILENT_SECONDS = 2


@contextmanager
def locked(path: Path, holder: str) -> Iterator[None]:
    """Wait for the lock, and say for whom if that takes long."""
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
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True
