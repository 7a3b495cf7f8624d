"""Passages whose vectors are near the question's, in any language."""

import numpy as np

from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.retriever import Retriever, Searches


class Embeddings(Retriever):
    def search(self) -> Searches:
        return [self.query.nearest]

    def features(self, pool: Pool) -> Features:
        cosines = (self.query.index.vectors(pool.ids) * self.query.vector).sum(axis=1)
        # A passage that awaits its vector must not lose to every passage that has one.
        waiting = np.array(pool.ids) >= self.query.index.embedded
        usual = 0 if waiting.all() else cosines[~waiting].mean()
        return pool.with_around("embeddings", np.where(waiting, usual, cosines))
