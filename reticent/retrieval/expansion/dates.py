"""Compares a question's dates with a document's. They never filter, since papers also look back."""

from dataclasses import replace

import numpy as np

from reticent.records.dates import date_parts, date_range
from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.retriever import Retriever, Searches


class Dates(Retriever):
    """Favours documents that were printed in the years, and the months, that the question names."""

    def search(self) -> Searches:
        """Search again among what was printed from the question's first year to the one after its last."""
        query, filters = self.query, self.query.filters
        if not (named := query.question.years):
            return
        first = max(str(named[0]), date_parts(filters.date_from or "").first or "")
        until = date_parts(filters.date_to or "").last or "9999"
        last = min(f"{named[-1] + 1}-12-31", f"{until}~").rstrip("~")
        if first[: len(last)] <= last:
            then = replace(filters, date_from=first, date_to=last)
            if query.grams and query.settings.retrieval.lexical == "ngrams":
                yield query.start(query.index.lexical, query.grams, query.expansion_depth, then)
            if query.settings.retrieval.dense:
                yield query.nearest_within(then, query.expansion_depth)

    def features(self, pool: Pool) -> Features:
        if not (named := self.query.question.years):
            return {}
        seasons = self.query.question.months
        days = np.array([date_range(one.date) if one.date else (0, 0) for one in pool.passages]).reshape(
            -1, 2
        )
        first, last = days[:, :1] // 10000, days[:, 1:] // 10000
        month = np.where(days[:, 0] // 100 == days[:, 1] // 100, days[:, 0] // 100 % 100, 0)
        apart = np.maximum(first - named, named - last).clip(min=0).min(axis=1)
        return {
            "year": (apart == 0) + 0.5 * (apart == 1),
            "month": (apart == 0) * np.isin(month, seasons) * 1.0,
            "too_early": ((last > 0) & (last < named[0] - 1))[:, 0] * 1.0,
        }
