"""Finds the vectors nearest to a query.

Compressed blocks are searched approximately, and the remaining rows exactly. Every score is exact.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import faiss
import numpy as np

from reticent.index.vectors import Vectors

_TIES = 32
"""The candidates beyond those asked for where nothing is compressed. They show ties with the last one."""
_ROUGH_SPARE = 64
"""The most candidates beyond those asked for in a rough search."""
_SURVEYED = 512
"""The rows that a question's first pass keeps of each part."""


class _Part(NamedTuple):
    """A stretch of rows that is searched at once."""

    start: int
    end: int
    rows: Any
    """A compressed faiss index, or an array of the vectors themselves."""


class _Found(NamedTuple):
    """The rows that a search of vectors found, with their scores."""

    ids: np.ndarray
    scores: np.ndarray


class Dense:
    """Searches the vectors as they stood when this was made, up to row `limit`.

    `spare` more candidates than were asked for are scored exactly, to make up for the error of compression.
    """

    def __init__(self, vectors: Vectors, limit: int, spare: int) -> None:
        self._vectors = vectors
        rows, self.dimensions = vectors.shape()
        self.rows = min(rows, limit)
        blocks = [block for block in vectors.blocks() if block[1] <= self.rows]
        self._spare = spare if blocks else _TIES
        self._parts = parts = [_Part(*block, vectors.open_block(*block)) for block in blocks]
        if (rest := blocks[-1][1] if blocks else 0) < self.rows:
            parts.append(_Part(rest, self.rows, vectors.mapped(rest, self.rows)))
        # A question is searched under several filters, and one pass without any settles most of them.
        self._survey = lru_cache(16)(
            lambda query: [_nearest(part, np.frombuffer(query, np.float32), _SURVEYED) for part in parts]
        )

    def read(self, ids: Sequence[int]) -> np.ndarray:
        return self._vectors.read(ids, self.rows, self.dimensions)

    def best(self, vector: np.ndarray, n: int, allowed: np.ndarray, rough: bool) -> list[tuple[int, float]]:
        """Return at least the `n` best of the rows that `allowed` marks, and all that tie with the last."""
        query = np.ascontiguousarray(vector, np.float32).ravel()
        k = n + (min(self._spare, _ROUGH_SPARE) if rough else self._spare)
        while self._parts:
            ids = self._candidates(query, k, allowed).tolist()
            # Row by row, so that a score does not depend on the rows beside it.
            scores = (self.read(ids) * query).sum(axis=1)
            found = sorted(zip(ids, scores.tolist(), strict=True), key=lambda row: -row[1])
            if len(found) < k or found[-1][1] < found[n - 1][1]:
                return [row for row in found if len(found) < n or row[1] >= found[n - 1][1]]
            k *= 4
        return []

    def _candidates(self, query: np.ndarray, k: int, allowed: np.ndarray) -> np.ndarray:
        """Return the ids of about the `k` nearest allowed rows.

        A part is searched again under the filter only if the unfiltered first pass may have missed some of
        them.
        """
        surveyed = self._survey(query.tobytes())
        found = [_Found(ids[allowed[ids]], scores[allowed[ids]]) for ids, scores in surveyed]
        best = _best(found, k)
        needed = best.scores[-1] if len(best.ids) == k else -np.inf
        for at, (part, first) in enumerate(zip(self._parts, surveyed, strict=True)):
            unseen_may_count = len(first.ids) == _SURVEYED and first.scores[-1] > needed
            if unseen_may_count and len(found[at].ids) < k and (mask := allowed[part.start : part.end]).any():
                found[at] = _nearest(part, query, k, mask)
        return _best(found, k).ids


def _best(found: Sequence[_Found], k: int) -> _Found:
    ids, scores = (np.concatenate(column) for column in zip(*found, strict=True))
    rows = np.flatnonzero(scores >= np.partition(scores, -k)[-k]) if len(ids) > k else np.arange(len(ids))
    rows = rows[np.argsort(-scores[rows], kind="stable")[:k]]
    return _Found(ids[rows], scores[rows])


@contextmanager
def _one_thread() -> Iterator[None]:
    """Keep faiss to the calling thread. One query gives OpenMP nothing to share, and idle threads spin."""
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(threads)


@_one_thread()
def _nearest(part: _Part, query: np.ndarray, k: int, allowed: np.ndarray | None = None) -> _Found:
    """Return a part's `k` nearest rows, best first.

    Every allowed row is compared, so a filter loses nothing.
    """
    selector = None if allowed is None else faiss.IDSelectorBitmap(np.packbits(allowed, bitorder="little"))
    if isinstance(part.rows, np.ndarray):
        scores, rows = np.empty(k, np.float32), np.empty(k, np.int64)
        given, among, *results = map(faiss.swig_ptr, (query, part.rows, scores, rows))
        faiss.knn_inner_product(given, among, len(query), 1, len(part.rows), k, *results, selector)
    else:
        scores, rows = part.rows.search(query[None], k, params=faiss.SearchParameters(sel=selector))
    return _Found(rows[rows >= 0] + part.start, scores[rows >= 0])
