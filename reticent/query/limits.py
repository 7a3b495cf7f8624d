"""The limits of a query to `find`, and what is said of one that breaks them."""

from reticent.runtime.errors import UsageError

MAX_WORDS, MAX_DEPTH, MAX_DISTANCE, SHORTEST_PREFIX = 32, 8, 30, 3
MAX_READ = 10_000
"""The most documents that are read unasked, to check their punctuation or to count occurrences."""
FAULTS = {
    "empty": "The query has no words. Give some.",
    "quote": "A quotation mark is not closed. Close it, or remove it.",
    "bracket": f"The brackets do not pair up, or lie more than {MAX_DEPTH} deep. Check them.",
    "operator": "OR, AND, NOT and NEAR need words beside them. To find such a word, put it in quotes.",
    "only_not": "NOT only takes documents away. Give words to find beside it.",
    "star": f"A * ends a word, after at least {SHORTEST_PREFIX} letters, as in harb*.",
    "near": f"NEAR joins two single words, at most {MAX_DISTANCE} apart, as in Lilley NEAR/5 guilty.",
    "wide": "Too many words begin so. Give more letters before the *.",
    "common": f"Over {MAX_READ:,} documents would have to be read to check the punctuation, as for 500 in "
    '"12,500". Add a word, narrow the search, or use --count-all and wait.',
    "long": f"The query has more than {MAX_WORDS} words. Shorten it.",
}


class QueryError(UsageError):
    """A query that cannot be run. `fault` is its key in `FAULTS`, by which the reading room translates it."""

    def __init__(self, fault: str) -> None:
        super().__init__(FAULTS[fault])
        self.fault = fault
