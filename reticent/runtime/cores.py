"""Pools of threads, one thread to a core, for work that releases the interpreter's lock."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache


def core_count() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@cache
def cores(work: str) -> ThreadPoolExecutor:
    """Return the pool of threads for a kind of work.

    Each kind has its own, so a quick look-up never waits behind a model. A task must not wait for another
    task in its own pool.
    """
    return ThreadPoolExecutor(core_count(), work)


if sys.platform != "win32":
    # A forked process inherits the pools without their threads, and would wait for ever.
    os.register_at_fork(after_in_child=cores.cache_clear)
