"""Nearest vectors: approximate in compressed blocks, exact in the rest. Scores are always exact."""

import math
from collections.abc import Sequence

import faiss
import numpy as np

from reticent.retrieval.vectors import Vectors

_SPARE = 32
"""Candidates beyond those asked for, against the error of compression and for ties."""
_FEW = 4096
"""A filter that leaves no more rows than this in the compressed blocks has them all compared exactly."""


class Dense:
    """The vectors as they stood when this was made, up to row `limit`."""

    def __init__(self, vectors: Vectors, limit: int, probes: int) -> None:
        self._vectors = vectors
        self._probes = probes
        rows, self.dimensions = vectors.shape()
        self.rows = min(rows, limit)
        self._blocks = [
            (start, end, vectors.open_block(start, end))
            for start, end in vectors.blocks()
            if end <= self.rows
        ]
        self._compressed = self._blocks[-1][1] if self._blocks else 0
        self._rest = vectors.mapped(self._compressed, self.rows) if self._compressed < self.rows else None

    def read(self, ids: Sequence[int]) -> np.ndarray:
        return self._vectors.read(ids, self.rows, self.dimensions)

    def best(self, vector: np.ndarray, n: int, allowed: np.ndarray) -> list[tuple[int, float]]:
        """At least the `n` best of the rows that `allowed` marks, and all that tie with the last."""
        query = np.ascontiguousarray(vector, np.float32).reshape(1, -1)
        k = n + _SPARE
        while True:
            ids = self._candidates(query, k, allowed)
            # Row by row, so that a score does not depend on the rows beside it.
            scores = (self.read(ids) * query).sum(axis=1) if ids else np.zeros(0)
            found = sorted(zip(ids, scores.tolist(), strict=True), key=lambda row: -row[1])
            if len(found) < k or found[k - 1][1] < found[n - 1][1]:
                return found[:k]
            k *= 4

    def _candidates(self, query: np.ndarray, k: int, allowed: np.ndarray) -> list[int]:
        few = np.count_nonzero(allowed[: self._compressed]) <= _FEW
        ids = np.flatnonzero(allowed[: self._compressed]).tolist() if few else []
        found = (
            []
            if few
            else [
                self._in_block(query, k, allowed[start:end], start, index)
                for start, end, index in self._blocks
            ]
        )
        if self._rest is not None:
            found.append(self._in_rest(query, k, allowed[self._compressed : self.rows], self._rest))
        if found:
            rows, scores = (np.concatenate(column) for column in zip(*found, strict=True))
            ids += rows[np.argsort(-scores, kind="stable")[:k]].tolist()
        return ids

    def _in_block(
        self, query: np.ndarray, k: int, allowed: np.ndarray, start: int, index: faiss.Index
    ) -> tuple[np.ndarray, np.ndarray]:
        share = np.count_nonzero(allowed) / len(allowed)
        if not share:
            return np.zeros(0, np.int64), np.zeros(0, np.float32)
        # The less a filter leaves, the further the search must look to meet as many rows.
        probes = min(index.nlist, math.ceil(max(self._probes, index.nlist * 4 * k / len(allowed)) / share))
        selector = None if share == 1 else faiss.IDSelectorBitmap(np.packbits(allowed, bitorder="little"))
        scores, rows = index.search(query, k, params=faiss.SearchParametersIVF(nprobe=probes, sel=selector))
        return rows[rows >= 0] + start, scores[rows >= 0]

    def _in_rest(
        self, query: np.ndarray, k: int, allowed: np.ndarray, rest: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        scores, rows = np.empty(k, np.float32), np.empty(k, np.int64)
        selector = None if allowed.all() else faiss.IDSelectorBitmap(np.packbits(allowed, bitorder="little"))
        pointer = faiss.swig_ptr
        faiss.knn_inner_product(
            pointer(query),
            pointer(rest),
            self.dimensions,
            1,
            len(rest),
            k,
            pointer(scores),
            pointer(rows),
            selector,
        )
        return rows[rows >= 0] + self._compressed, scores[rows >= 0]
