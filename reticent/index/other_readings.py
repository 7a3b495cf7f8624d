"""Lets the indexes match a disputed word by the reading that was not taken.

A passage's folded text begins with those readings, each after a marker that places it: `3: edmurd` is another
reading of the third token from the end. They count among its `repeated` words, so whatever reads the text
in order passes over them, and a passage without disputes is stored as it always was.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from reticent.records.documents import Document, Span
from reticent.text.views import fold, located_tokens, tokens

_MARKED = re.compile(r"(\d+): (\S+)")


def marked_readings(document: Document, passage: Span) -> list[str]:
    """Give the markers and tokens that go before the folded text of a passage."""
    disputes = document.disputes[slice(*(bisect_left(document.disputes, (edge,)) for edge in passage))]
    text = document.text[passage.start : passage.end]
    located = located_tokens(text) if disputes else []
    starts, ends = [span.start for _, span in located], [span.end for _, span in located]
    marked = []
    for dispute in disputes:
        start, end = dispute.start - passage.start, dispute.end - passage.start
        if (first := bisect_right(ends, start)) > (last := bisect_left(starts, end) - 1):
            continue
        # A dispute may cover only the half of a word that a line's end divides.
        other = tokens(fold(text[starts[first] : start] + dispute.other + text[end : ends[last]]))
        for place, token in enumerate(other, first):
            if token != located[place := min(place, last)][0]:
                marked += [f"{len(located) - place}:", token]
    return marked


def other_readings(folded: str, end: int = 0) -> Iterator[tuple[int, str]]:
    """Give the other readings in a passage's folded text, with their positions if it ends at token `end`."""
    return ((end - int(back), token) for back, token in (_MARKED.findall(folded) if ":" in folded else ()))


def without_markers(folded: str) -> str:
    """Give a passage's folded words in both readings."""
    return _MARKED.sub(r"\2", folded) if ":" in folded else folded
