"""Dense retrieval, which finds passages by meaning and across languages."""

import numpy as np

from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.retriever import Retriever, Searches


class Embeddings(Retriever):
    """Finds the passages whose vectors are nearest to the question's. Its feature is their cosine."""

    def search(self) -> Searches:
        return [self.query.nearest]

    def features(self, pool: Pool) -> Features:
        cosines = (self.query.index.vectors(pool.ids) * self.query.vector).sum(axis=1)
        # A passage that awaits its vector must not lose to every passage that has one.
        waiting = np.array(pool.ids) >= self.query.index.embedded
        usual = 0 if waiting.all() else cosines[~waiting].mean()
        return pool.with_around("embeddings", np.where(waiting, usual, cosines))
