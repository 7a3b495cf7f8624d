"""Searches whole stories, since a question's words may be spread over several passages."""

from collections.abc import Mapping

from reticent.index.index import Ranking
from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.query import Query
from reticent.retrieval.retriever import Retriever, Searches

_LONG_STORY = 40
"""Passages. That a longer story matches says too little about each of them to bring them all up."""


class Document(Retriever):
    """Brings up the passages of the best stories. Its feature is the BM25 score of a passage's story."""

    def search(self) -> Searches:
        return [self.query.start(in_stories, self.query, self.query.grams)]

    def features(self, pool: Pool) -> Features:
        scores = self.query.index.story_scores(self.query.grams, pool.ids)
        return {"document": scores / self.query.full_match_score(self.query.grams)}


def in_stories(query: Query, grams: Mapping[str, float]) -> Ranking:
    """Return the passages of the few stories that match those n-grams best."""
    best = query.index.stories(grams, max(query.expansion_depth // 3, 1), query.filters)
    return [(id, score) for ids, score in best if len(ids) <= _LONG_STORY for id in ids]
