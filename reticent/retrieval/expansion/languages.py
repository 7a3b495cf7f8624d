"""Searches each language apart, since passages in the question's own would crowd out the others."""

from dataclasses import replace

from reticent.retrieval.retriever import Retriever, Searches


class Languages(Retriever):
    """Brings up the nearest passages, by their vectors, in each of the archive's main languages."""

    def search(self) -> Searches:
        query = self.query
        if query.settings.retrieval.dense and len(query.languages) > 1:
            for language in query.languages:
                yield query.nearest_within(
                    replace(query.filters, languages=(language,)), 2 * query.expansion_depth
                )
