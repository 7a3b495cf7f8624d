"""Threads for work that releases the interpreter's lock, one to a core."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@cache
def cores(work: str) -> ThreadPoolExecutor:
    """Each kind of work has its own, so that a quick look-up never waits behind a model.

    A task must not wait for another of its kind.
    """
    return ThreadPoolExecutor(core_count(), work)


if sys.platform != "win32":
    # A forked process inherits the pools without their threads, and would wait for ever.
    os.register_at_fork(after_in_child=cores.cache_clear)
