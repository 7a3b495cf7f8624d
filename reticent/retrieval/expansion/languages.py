"""The nearest passages in each language, which those in the question's own would crowd out."""

from dataclasses import replace

import numpy as np

from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.retriever import Retriever, Searches


class Languages(Retriever):
    def search(self) -> Searches:
        query = self.query
        if query.settings.retrieval.dense and len(query.languages) > 1:
            for language in query.languages:
                yield query.nearest_within(replace(query.filters, languages=(language,)), 2 * query.few)

    def features(self, pool: Pool) -> Features:
        return {"same_language": np.array([float(p.language == self.query.language) for p in pool.passages])}
