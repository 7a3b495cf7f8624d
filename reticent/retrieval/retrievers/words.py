"""BM25 over whole words, as most search engines have it."""

from reticent.retrieval.retriever import Searches
from reticent.retrieval.retrievers.ngrams import Ngrams
from reticent.text.terms import plain_words


class Words(Ngrams):
    def search(self) -> Searches:
        query = self.query
        return [query.start(query.index.words, plain_words(query.question.text), query.depth, query.filters)]
