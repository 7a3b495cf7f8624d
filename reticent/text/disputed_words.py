"""Picks out the disputes that can change a fact: those about a name or a number."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from reticent.records.citations import stable_link
from reticent.records.disputes import DisputedWord
from reticent.records.documents import Document, Span
from reticent.text.numbers import numbers
from reticent.text.quality import is_common
from reticent.text.views import fold


def disputed_words(document: Document, span: Span | None = None, home: str = "") -> tuple[DisputedWord, ...]:
    """Give the disputed names and numbers of a document, or those that overlap `span`, in their order.

    `home` is the address of the reading room, for their links.
    """
    first, last = span or (0, len(document.text))
    disputes, found = document.disputes, []
    within = slice(bisect_right(disputes, first, key=attrgetter("end")), bisect_left(disputes, (last,)))
    for start, end, other, doubt in disputes[within]:
        text = document.text[start:end]
        if _matters(text, other, document.language):
            link = stable_link(home, document.id, document.version, start, end)
            found.append(DisputedWord(start, end, text, other, doubt, link))
    return tuple(found)


def _matters(text: str, other: str, language: str | None) -> bool:
    """Say whether either reading may be a name or a number. Nothing tells a German noun from a name."""
    if fold(text) == fold(other) or (text.isalpha() and is_common(text, [language])):
        return False
    # A word that does not begin in lower case has a capital, or is in a script that has none.
    return any(
        numbers(reading) or any(not word[0].islower() for word in reading.split())
        for reading in (text, other)
    )
