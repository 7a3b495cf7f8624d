"""A reader behind an HTTP address."""

import json
import os
from typing import Any

import urllib3

from reticent.runtime.errors import ModelError, UsageError

_MAX_REPLY = 1_000_000
_BUSY = 408, 429, 500, 502, 503, 504


class HttpReader:
    def __init__(self, address: str, timeout: float, retries: int) -> None:
        if "@" in address or "?" in address:
            raise UsageError(
                "The reader's address is written into the results, so it may hold no password or query. "
                "Put a bearer token in RETICENT_READER_KEY."
            )
        self.__name__, self._limits = address, (timeout, retries)

    def __call__(self, question: str, passages: list[str], seed: int | None = None) -> Any:
        (timeout, retries), token = self._limits, os.environ.get("RETICENT_READER_KEY", "").strip()
        with urllib3.PoolManager(timeout=timeout) as pool:
            response = pool.request(
                "POST",
                self.__name__,
                json={"question": question, "passages": passages} | ({} if seed is None else {"seed": seed}),
                headers={"Authorization": f"Bearer {token}"} if token else {},
                retries=urllib3.Retry(
                    retries,
                    allowed_methods=None,
                    status_forcelist=_BUSY,
                    backoff_factor=0.5,
                    retry_after_max=60,
                ),
                redirect=False,
                preload_content=False,
            )
            body = response.read(_MAX_REPLY + 1)
        if response.status != 200 or len(body) > _MAX_REPLY:
            raise ModelError(
                f"{self.__name__} answered with status {response.status} and {body[:200]!r}. "
                "Expected status 200 and at most 1 MB of JSON."
            )
        try:
            return json.loads(body)
        except ValueError as error:
            raise ModelError(f"{self.__name__} answered {body[:200]!r}. Expected JSON.") from error
