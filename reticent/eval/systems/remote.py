"""Readers that run elsewhere: behind an HTTP address, or on a file of requests."""

import json
import os
from pathlib import Path
from typing import Any

import urllib3

from reticent.core.errors import InputError, ModelError, UsageError
from reticent.core.hashing import key
from reticent.ingest.tables import read_rows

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

    def __call__(self, question: str, passages: list[str]) -> Any:
        (timeout, retries), token = self._limits, os.environ.get("RETICENT_READER_KEY", "").strip()
        with urllib3.PoolManager(timeout=timeout) as pool:
            response = pool.request(
                "POST",
                self.__name__,
                json={"question": question, "passages": passages},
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


class Requests:
    """Notes each distinct call, and declines it."""

    def __init__(self) -> None:
        self.calls: dict[str, dict[str, Any]] = {}

    def __call__(self, question: str, passages: list[str]) -> None:
        id = _id(question, passages)
        self.calls[id] = {"id": id, "question": question, "passages": passages}


class Replies:
    """Answers from a file with a row for each request: its `id`, and the fields of a reply."""

    def __init__(self, path: Path) -> None:
        self._path, self._replies = path, dict[str, dict[str, Any]]()
        for place, row in read_rows(path, ("id", "answer")):
            if "answer" not in row and "error" not in row:
                raise InputError(f'{place} has no "answer". Give one, or null for a refusal.')
            fields = ("answer", "confidence", "quotes", "error")
            reply = {name: None if row.get(name) == "" else row.get(name) for name in fields}
            if isinstance(reply["confidence"], str):
                reply["confidence"] = reply["confidence"].replace(",", ".")
            known = self._replies.setdefault(id := str(row.get("id")).strip(), reply)
            if known["error"]:
                self._replies[id] = reply
            elif known != reply and not reply["error"]:
                raise InputError(f'{place} is a second, different reply to "{id}". Keep only one.')

    def __call__(self, question: str, passages: list[str]) -> dict[str, Any]:
        reply = dict(self._replies.get(id := _id(question, passages), {"error": "It has no row of that id."}))
        if error := reply.pop("error"):
            raise ModelError(f'{self._path} has no reply to request "{id}". {error}')
        return reply


def _id(question: str, passages: list[str]) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "r" + key(json.dumps([question, passages]))[:16]
