"""Searches for the question as a language model rewords and translates it."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from reticent.models.rewording import reword
from reticent.query.question import ParsedQuestion
from reticent.retrieval.fusion import by_ranks
from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.query import Query
from reticent.retrieval.retriever import Retriever, Searches, retrievers


class Rewordings(Retriever):
    """Runs the retrievers on each rewording. Its feature is the reciprocal rank fusion of their results."""

    # A passage that every rewording puts first becomes about seven times as likely.
    weights: ClassVar = {"rewordings": 120.0}

    def __init__(self, query: Query) -> None:
        super().__init__(query)
        count = query.settings.expansion.rewordings
        self._texts = reword(query.question.text, count, query.languages, query.settings)
        others = (
            Query(ParsedQuestion(text), query.index, query.settings, query.filters) for text in self._texts
        )
        self._searches = [s for other in others for each in retrievers(other).values() for s in each.search()]

    def terms(self) -> Iterable[str]:
        return self._texts

    def search(self) -> Searches:
        return self._searches

    def features(self, pool: Pool) -> Features:
        votes = by_ranks([id for id, _ in search.result()] for search in self._searches)
        return {"rewordings": np.array([votes.get(id, 0) for id in pool.ids]) / max(len(self._searches), 1)}
