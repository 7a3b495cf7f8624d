"""Tries an HTTP request again while its server is busy or cannot be reached."""

import random
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

BUSY = 408, 429, 500, 502, 503, 504, 529
"""The statuses after which another try may succeed."""
_Result = TypeVar("_Result")


class Transient(Exception):
    """A failure that another try may not meet. `wait` is the seconds that the server asked for, if any."""

    def __init__(self, cause: str, headers: Mapping[str, str] | None = None, status: int = 0) -> None:
        super().__init__(cause)
        self.status, self.wait = status, _retry_after(headers or {})


def retried(request: Callable[[], _Result], retries: int, pause: float = 0.5, longest: float = 60) -> _Result:
    """Call `request` until it raises no `Transient`, at most `retries` more times, and return its result.

    Between tries it waits as long as the server asked, or else `pause` seconds, doubled each time. The last
    failure is raised, and so is one that asks for a wait of more than `longest` seconds.
    """
    for attempt in range(retries):
        try:
            return request()
        except Transient as failure:
            if (failure.wait or 0) > longest:
                raise
            backoff = min(pause * 2**attempt, longest) * random.uniform(0.75, 1)
            time.sleep(backoff if failure.wait is None else failure.wait)
    return request()


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Read the wait that a reply asks for: in milliseconds, in seconds, or until a date."""
    for name, unit in ("retry-after-ms", 0.001), ("retry-after", 1):
        with suppress(KeyError, ValueError):
            if (asked := float(headers[name]) * unit) >= 0:
                return asked
    with suppress(KeyError, ValueError, TypeError):
        return max((parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds(), 0)
    return None
