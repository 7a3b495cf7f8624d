"""Tells a text that repeats what has been read, in another format or from another OCR run."""

from collections.abc import Iterable

import numpy as np

from reticent.text.views import fold, tokens

_SHARED = 0.5
"""Of its runs of three words. With one word in six misread, more than that are left."""
_LONGEST_NEW = 30
"""Words in a row. More than that would be a paragraph of its own, which must not be lost."""
_FEW, _PART = 20, 1 << 20


class KnownText:
    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = np.unique(np.concatenate([np.zeros(1, np.int64), *map(_runs, texts)]))

    def holds(self, text: str) -> bool:
        runs = _runs(text)
        known = self._runs[np.searchsorted(self._runs, runs).clip(max=len(self._runs) - 1)] == runs
        if len(runs) < _FEW:
            return bool(len(runs) and known.all())
        gaps = np.diff(np.flatnonzero(known), prepend=-1, append=len(runs))
        return bool(known.mean() >= _SHARED and gaps.max() <= _LONGEST_NEW)


def _runs(text: str) -> np.ndarray:
    parts = (tokens(fold(text[start : start + _PART])) for start in range(0, len(text), _PART))
    words = np.fromiter((hash(word) for part in parts for word in part), np.int64)
    return words[:-2] * 961 + words[1:-1] * 31 + words[2:]
