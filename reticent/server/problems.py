"""Requests that cannot be met."""

from typing import Any


class Problem(Exception):
    """Ends a request with that HTTP status, and a sentence that says what to do.

    `name` is the sentence's key in the table `problem` of `locales/`, and `values` fill it in.
    """

    def __init__(self, status: int, name: str, *, retry_after: int | None = None, **values: Any) -> None:
        super().__init__(name)
        self.status = status
        self.name = name
        self.values = values
        self.headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
