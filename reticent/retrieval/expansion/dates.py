"""A question's dates against a document's own. They are evidence, never a filter: papers also look back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reticent.core.documents import Passage
from reticent.core.evidence import Filters
from reticent.retrieval.query import Query
from reticent.text.mentions import months, years


def period(query: Query, filters: Filters) -> Filters | None:
    """The part of `filters` that was printed in the question's years or the next, if it names any."""
    named = years(query.question)
    if not named:
        return None
    first = max(str(named[0]), filters.date_from or "")
    last = min(f"{named[-1] + 1}-12-31", f"{filters.date_to or '9999'}~").rstrip("~")
    return replace(filters, date_from=first, date_to=last) if first[: len(last)] <= last else None


def date_signals(query: Query, passages: Sequence[Passage]) -> dict[str, np.ndarray]:
    named = years(query.question)
    if not named:
        return {}
    seasons = months(query.question, query.language)
    printed = np.array([int((passage.date or "0")[:4]) for passage in passages])
    month = np.array([int((passage.date or "")[5:7] or 0) for passage in passages])
    apart = np.abs(printed[:, None] - named).min(axis=1)
    return {
        "year": (apart == 0) + 0.5 * (apart == 1),
        "month": (apart == 0) * np.isin(month, seasons) * 1.0,
        "undated": (printed == 0) * 1.0,
        "too_early": ((printed > 0) & (printed < named[0] - 1)) * 1.0,
    }
