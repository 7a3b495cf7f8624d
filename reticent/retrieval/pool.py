"""Passages under consideration, each beside its neighbours in its story."""

import itertools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from reticent.index.index import Index
from reticent.records.documents import Passage, Span

Features = dict[str, np.ndarray]
"""The features by name. Each is an array with one value for each passage of a pool."""


class Ranked(NamedTuple):
    """A passage with its id in the index and its score."""

    id: int
    passage: Passage
    score: float


class Pool:
    """A set of passages to be ranked, which knows which of them are neighbours in a story.

    They are kept in the order of document and offset, so that nothing depends on the order of ingest.
    """

    def __init__(self, passages: Mapping[int, Passage], *, neighbours: bool) -> None:
        self.ids = sorted(passages, key=lambda id: (passages[id].document, passages[id].start))
        self.passages = [passages[id] for id in self.ids]
        self._neighbours = neighbours
        pairs = enumerate(itertools.pairwise(self.ids)) if neighbours else ()
        joined = (row for row, (a, b) in pairs if b == a + 1 and _source(passages[a]) == _source(passages[b]))
        self._joints = np.fromiter(joined, int)

    @classmethod
    def of(cls, ids: Iterable[int], index: Index, *, neighbours: bool) -> "Pool":
        """Load those passages and, with `neighbours`, the ones before and after each in its story."""
        chosen = set(ids)
        known = dict(zip(chosen, index.passages(chosen), strict=True))
        if neighbours:
            beside = {
                id + step for id in chosen for step in (-1, 1) if 0 <= id + step < index.mark.passages
            } - chosen
            for id, passage in zip(beside, index.passages(beside), strict=True):
                if any(
                    other in chosen and _source(known[other]) == _source(passage)
                    for other in (id - 1, id + 1)
                ):
                    known[id] = passage
        return cls(known, neighbours=neighbours)

    def narrowed(self, ids: Iterable[int]) -> tuple["Pool", np.ndarray]:
        """Return a pool of these passages and their neighbours, and the rows that they have in this one."""
        rows = np.flatnonzero(self.around(np.isin(self.ids, list(ids))))
        return Pool({self.ids[row]: self.passages[row] for row in rows}, neighbours=self._neighbours), rows

    def around(self, values: np.ndarray) -> np.ndarray:
        """Return, for each passage, the greatest of its own value and its neighbours' values."""
        greatest = values.copy()
        for here, there in ((self._joints, self._joints + 1), (self._joints + 1, self._joints)):
            greatest[here] = np.maximum(greatest[here], values[there])
        return greatest

    def with_around(self, name: str, values: np.ndarray) -> Features:
        """Return a feature under its name, and its greatest value among neighbours as `NAME_around`."""
        return {name: values, f"{name}_around": self.around(values)}

    def ordered(self, scores: np.ndarray) -> list[Ranked]:
        """Rank the passages by one score for each, best first."""
        # Lexical scores are 32-bit sums whose last digit depends on the order of the index's segments.
        scores = scores.round(5)
        order = np.argsort(-scores, kind="stable")
        return [Ranked(self.ids[at], self.passages[at], float(scores[at])) for at in order]


def below(first: list[Ranked], rest: list[Ranked]) -> list[Ranked]:
    """Join two rankings. `rest` was scored on another scale, so its scores are moved below `first`."""
    if not first:
        return rest
    return first + [row._replace(score=row.score - rest[0].score + first[-1].score - 1) for row in rest]


def _source(passage: Passage) -> tuple[str, int, Span | None]:
    return passage.document, passage.version, passage.story
