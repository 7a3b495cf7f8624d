"""The queue in front of slow work."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

from reticent.server.problems import Problem

T = TypeVar("T")


class Workers:
    """Does `workers` jobs at once, lets `queue` more wait in order, and turns the rest away.

    Its threads are its own, so a full queue holds up no other page.
    """

    def __init__(self, workers: int, queue: int) -> None:
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="worker")
        self._turn = asyncio.Semaphore(workers)
        self._workers = workers
        self._places = workers + queue
        self._present = 0
        self._seconds_a_job = 1.0

    async def do(self, job: Callable[[], T], request: Request) -> T:
        """Run a job in its turn and return its result, unless the client has left or the queue is full."""
        if self._present >= self._places:
            half_the_queue = self._seconds_a_job * self._places / self._workers / 2
            raise Problem(503, "busy", retry_after=max(1, math.ceil(half_the_queue)))
        self._present += 1
        try:
            async with self._turn:
                if await request.is_disconnected():
                    raise ClientDisconnect
                began = time.monotonic()
                result = await asyncio.wrap_future(self._threads.submit(job))
                self._seconds_a_job += (time.monotonic() - began - self._seconds_a_job) / 10
                return result
        finally:
            self._present -= 1

    def present(self) -> int:
        """Return how many jobs are waiting or running."""
        return self._present

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
