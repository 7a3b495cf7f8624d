"""Lexical retrieval by character n-grams, most of which survive a misread letter."""

from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.retriever import Retriever, Searches


class Ngrams(Retriever):
    """Finds passages by BM25 over n-grams. Its feature is that score, as a share of a full match."""

    def search(self) -> Searches:
        return [self.query.lexical(self.query.grams, self.query.depth)]

    def features(self, pool: Pool) -> Features:
        scores = self.query.index.lexical_scores(self.query.grams, pool.ids)
        return pool.with_around("ngrams", scores / self.query.full_match_score(self.query.grams))
