"""Counts the calls to language models in this process, and their tokens."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

_lock = threading.Lock()
_used = Counter(calls=0, cached_calls=0, prompt=0, completion=0)
_unclaimed = _used.copy()
_meters = 0


def count(**amounts: int) -> None:
    """Add to the counts of `calls`, `cached_calls`, `prompt` tokens and `completion` tokens."""
    with _lock:
        _used.update(amounts)
        if _meters:
            _unclaimed.update(amounts)


def tokens_used() -> dict[str, int]:
    """Return the counts so far. Replies from the cache add no tokens."""
    with _lock:
        return dict(_used)


@contextmanager
def metered() -> Iterator[dict[str, int]]:
    """Yield a dictionary that is filled, when the block ends, with the counts of what was used in it.

    Where several threads meter at once, each call goes to the first block that ends, so the counts add up.
    """
    global _meters
    claimed: dict[str, int] = {}
    with _lock:
        _meters += 1
    try:
        yield claimed
    finally:
        with _lock:
            _meters -= 1
            claimed.update(_unclaimed)
            _unclaimed.subtract(claimed)


def described(used: Mapping[str, int]) -> str | None:
    """Put the counts in a sentence, or return None if no model was asked."""
    if not (used["calls"] or used["cached_calls"]):
        return None
    cached = f" Replies taken from the cache: {used['cached_calls']:,}." if used["cached_calls"] else ""
    return (
        f"Calls to the language model: {used['calls']:,}. "
        f"Tokens: {used['prompt']:,} read, {used['completion']:,} written.{cached}"
    )
