"""A question's dates against a document's own. They are evidence, never a filter: papers also look back."""

from dataclasses import replace

import numpy as np

from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.retriever import Retriever, Searches
from reticent.text.mentions import months, years


class Dates(Retriever):
    def search(self) -> Searches:
        """Among what was printed in the question's years or the next."""
        query, filters = self.query, self.query.filters
        if not (named := years(query.question)):
            return
        first = max(str(named[0]), filters.date_from or "")
        last = min(f"{named[-1] + 1}-12-31", f"{filters.date_to or '9999'}~").rstrip("~")
        if first[: len(last)] <= last:
            then = replace(filters, date_from=first, date_to=last)
            if query.grams and query.settings.retrieval.lexical == "ngrams":
                yield query.start(query.index.lexical, query.grams, query.few, then)
            if query.settings.retrieval.dense:
                yield query.nearest_within(then, query.few)

    def features(self, pool: Pool) -> Features:
        if not (named := years(self.query.question)):
            return {}
        seasons = months(self.query.question, self.query.language)
        printed = np.array([int((passage.date or "0")[:4]) for passage in pool.passages])
        month = np.array([int((passage.date or "")[5:7] or 0) for passage in pool.passages])
        apart = np.abs(printed[:, None] - named).min(axis=1)
        return {
            "year": (apart == 0) + 0.5 * (apart == 1),
            "month": (apart == 0) * np.isin(month, seasons) * 1.0,
            "too_early": ((printed > 0) & (printed < named[0] - 1)) * 1.0,
        }
