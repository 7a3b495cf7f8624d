"""A reader behind an HTTP address."""

import json
import os
from typing import Any

import httpx

from reticent.runtime.errors import ModelError, UsageError
from reticent.runtime.retries import BUSY, Transient, retried

_MAX_REPLY = 1_000_000


class HttpReader:
    """Posts each question and its passages to an address, and returns the JSON that comes back."""

    def __init__(self, address: str, timeout: float, retries: int) -> None:
        if "@" in address or "?" in address:
            raise UsageError(
                "The reader's address is written into the results, so it may hold no password or query. "
                "Put a bearer token in RETICENT_READER_KEY."
            )
        self.__name__, self._timeout, self._retries = address, timeout, retries

    def __call__(self, question: str, passages: list[str], seed: int | None = None) -> Any:
        request = {"question": question, "passages": passages} | ({} if seed is None else {"seed": seed})
        try:
            body = retried(lambda: self._post(request), self._retries)
        except Transient as failure:
            raise ModelError(f"{self.__name__} {failure}. Check it, or raise chat.retries.") from None
        try:
            return json.loads(body)
        except ValueError as error:
            raise ModelError(f"{self.__name__} answered {body[:200]!r}. Expected JSON.") from error

    def _post(self, request: dict[str, Any]) -> bytes:
        """Send one request and return the reply's body. Raise `Transient` if another try may succeed."""
        token = os.environ.get("RETICENT_READER_KEY", "").strip()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            with httpx.stream(
                "POST", self.__name__, json=request, headers=headers, timeout=self._timeout
            ) as reply:
                body = next(reply.iter_bytes(_MAX_REPLY + 1), b"")
        except httpx.HTTPError as error:
            raise Transient(f"gave no reply ({type(error).__name__})") from None
        if reply.status_code in BUSY:
            raise Transient(f"answered with status {reply.status_code}", reply.headers)
        if reply.status_code != 200 or len(body) > _MAX_REPLY:
            raise ModelError(
                f"{self.__name__} answered with status {reply.status_code} and {body[:200]!r}. "
                "Expected status 200 and at most 1 MB of JSON."
            )
        return body
