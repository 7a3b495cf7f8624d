"""Whole stories, since a question's words may be spread over several passages."""

from collections.abc import Mapping

from reticent.index.index import Ranking
from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.query import Query
from reticent.retrieval.retriever import Retriever, Searches

_LONG_STORY = 40
"""Passages. That a longer story matches says too little about each of them to bring them all up."""


class Document(Retriever):
    def search(self) -> Searches:
        return [self.query.start(in_stories, self.query, self.query.grams)]

    def features(self, pool: Pool) -> Features:
        scores = self.query.index.story_scores(self.query.grams, pool.ids)
        return {"document": scores / self.query.attainable(self.query.grams)}


def in_stories(query: Query, grams: Mapping[str, float]) -> Ranking:
    """The passages of the best few stories."""
    best = query.index.stories(grams, max(query.few // 3, 1), query.filters)
    return [(id, score) for ids, score in best if len(ids) <= _LONG_STORY for id in ids]
