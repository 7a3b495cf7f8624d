"""Lexical retrieval by whole words, as in most search engines. The preset `baseline` uses it."""

from reticent.retrieval.retriever import Searches
from reticent.retrieval.retrievers.ngrams import Ngrams
from reticent.text.terms import plain_words


class Words(Ngrams):
    """Finds passages by BM25 over whole words, and has the same feature as `Ngrams`."""

    def search(self) -> Searches:
        query = self.query
        return [query.start(query.index.words, plain_words(query.question.text), query.depth, query.filters)]
