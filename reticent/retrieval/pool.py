"""Passages under consideration, each beside its neighbours in the text."""

import itertools
from collections.abc import Iterable, Mapping

import numpy as np

from reticent.core.documents import Passage
from reticent.index.index import Index


class Pool:
    """In the order of document and offset, so that nothing depends on the order of ingest."""

    def __init__(self, passages: Mapping[int, Passage], *, neighbours: bool) -> None:
        self.ids = sorted(passages, key=lambda id: (passages[id].document, passages[id].start))
        self.passages = [passages[id] for id in self.ids]
        self._neighbours = neighbours
        pairs = enumerate(itertools.pairwise(self.ids)) if neighbours else ()
        joined = (row for row, (a, b) in pairs if b == a + 1 and _source(passages[a]) == _source(passages[b]))
        self._joints = np.fromiter(joined, int)

    @classmethod
    def of(cls, ids: Iterable[int], index: Index, *, neighbours: bool) -> "Pool":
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
        """A pool of these and their neighbours, and the rows that they have in this one."""
        rows = np.flatnonzero(self.around(np.isin(self.ids, list(ids))))
        return Pool({self.ids[row]: self.passages[row] for row in rows}, neighbours=self._neighbours), rows

    def around(self, values: np.ndarray) -> np.ndarray:
        """For each passage, the greatest of its own row and its neighbours'."""
        greatest = values.copy()
        for here, there in ((self._joints, self._joints + 1), (self._joints + 1, self._joints)):
            greatest[here] = np.maximum(greatest[here], values[there])
        return greatest


def _source(passage: Passage) -> tuple[str, int]:
    return passage.document, passage.version
