"""The nearest passages in each language, which those in the question's own would crowd out."""

from dataclasses import replace

from reticent.retrieval.retriever import Retriever, Searches


class Languages(Retriever):
    def search(self) -> Searches:
        query = self.query
        if query.settings.retrieval.dense and len(query.languages) > 1:
            for language in query.languages:
                yield query.nearest_within(replace(query.filters, languages=(language,)), 2 * query.few)
