"""Whole documents, since a question's words may be spread over several passages."""

from collections.abc import Mapping

from reticent.index.index import Ranking
from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.query import Query
from reticent.retrieval.retriever import Retriever, Searches

_LONG_DOCUMENT = 40
"""Passages. That a longer document matches says too little about each of them to bring them all up."""


class Document(Retriever):
    def search(self) -> Searches:
        return [self.query.start(in_documents, self.query, self.query.grams)]

    def features(self, pool: Pool) -> Features:
        scores = self.query.index.document_scores(self.query.grams, pool.ids)
        return {"document": scores / self.query.attainable(self.query.grams)}


def in_documents(query: Query, grams: Mapping[str, float]) -> Ranking:
    """The passages of the best few documents."""
    scores = dict(query.index.documents(grams, max(query.few // 3, 1), query.filters))
    held = query.index.passages_of(scores).items()
    return [(id, scores[name]) for name, ids in held if len(ids) <= _LONG_DOCUMENT for id in ids]
