"""BM25 over character n-grams, most of which survive a misread letter."""

from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.retriever import Retriever, Searches


class Ngrams(Retriever):
    def search(self) -> Searches:
        return [self.query.lexical(self.query.grams, self.query.depth)]

    def features(self, pool: Pool) -> Features:
        scores = self.query.index.lexical_scores(self.query.grams, pool.ids)
        return pool.with_around("ngrams", scores / self.query.attainable(self.query.grams))
