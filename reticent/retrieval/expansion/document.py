"""Whole documents, since a question's words may be spread over several passages."""

from collections.abc import Mapping

import numpy as np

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
        query, documents = self.query, [passage.document for passage in pool.passages]
        distinct = list(dict.fromkeys(documents))
        scores = dict(zip(distinct, query.index.document_scores(query.grams, distinct), strict=True))
        return {"document": np.array([scores[name] for name in documents]) / query.attainable(query.grams)}


def in_documents(query: Query, grams: Mapping[str, float]) -> Ranking:
    """The passages of the best few documents."""
    scores = dict(query.index.documents(grams, max(query.few // 3, 1), query.filters))
    held = query.index.passages_of(scores).items()
    return [(id, scores[name]) for name, ids in held if len(ids) <= _LONG_DOCUMENT for id in ids]
