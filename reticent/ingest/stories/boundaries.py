"""Chooses where stories begin.

When in doubt it does not cut, since that could part a name from its verdict.
"""

from bisect import bisect_left

from reticent.ingest.stories.headings import headed_openings
from reticent.ingest.stories.headlines import breaks, headline
from reticent.ingest.stories.lines import LARGE, measured_lines
from reticent.ingest.stories.openings import Opening, Sign
from reticent.ingest.stories.unheaded import spaced_openings, unheaded_openings
from reticent.records.documents import Document, Story
from reticent.text.running_text import capitals, is_prose, shared

_SHORTEST = 80
"""A story has at least this many characters after its heading."""
_DECKS = 250
"""Decks and credits too garbled to be recognised may take this many characters before a dateline."""
_MOST_SHARED: dict[Sign, float] = {
    "display": 1.0,
    "case": 1.0,
    "headed dateline": 0.5,
    "block heading": 0.25,
    "run-in": 0.2,
    "heading": 0.12,
    "dateline": 0.12,
    "dash": 0.1,
    "space": 0.2,
}
"""The weaker the sign, the fewer of its words a new story may share with the last one.

These were set by reading the cuts on American, British, French and German pages of 1821 to 1918.
"""


def stories(document: Document) -> list[Story]:
    """Divide a document's text into stories, which follow each other without gaps."""
    text, lines = document.text, measured_lines(document)
    openings = [*headed_openings(lines), *unheaded_openings(lines, text), *spaced_openings(lines, text)]
    kept = _chosen(sorted(openings, key=lambda opening: opening.start), text)
    possible_starts = breaks(lines, openings)
    result = []
    for opening, end in zip(kept, [*(opening.start for opening in kept[1:]), len(text)], strict=True):
        inner = possible_starts[
            bisect_left(possible_starts, opening.body + _SHORTEST) : bisect_left(possible_starts, end)
        ]
        result.append(Story(opening.start, end, headline(opening, end, inner, text, document.publication)))
    return result if text else []


def _chosen(openings: list[Opening], text: str) -> list[Opening]:
    """Keep the openings that are far enough apart, and whose text differs enough from the story before."""
    kept = [Opening(0, 0, "start")]
    for opening in openings:
        last = kept[-1]
        since = opening.start - last.body
        if since < _SHORTEST:
            if last.sign == "start":
                kept[-1] = opening._replace(start=0)
        elif since < _DECKS and _adds_dateline(opening, last, text):
            kept[-1] = last._replace(body=opening.body, dated=True)
        elif len(text) - opening.body >= _SHORTEST and _begins_story(opening, last, text):
            kept.append(opening)
    return kept


def _adds_dateline(opening: Opening, last: Opening, text: str) -> bool:
    """Say whether an opening holds the dateline that the headings before it still lack."""
    waiting = last.heading is not None and not last.dated
    decks = last.sign == "display" and capitals(text[last.body : opening.start]) > 0.08
    return waiting and opening.dated and (opening.sign == "dateline" or decks)


def _begins_story(opening: Opening, last: Opening, text: str) -> bool:
    """Say whether an opening is followed by prose on another matter than the `last` story's."""
    if opening.sign == "heading" and _is_subheading(opening, last):
        return False
    if opening.sign == "case" and opening.start - last.body < 150:
        return False  # The verdict that it follows stands before the last heading.
    if opening.sign != "display" and not is_prose(text[opening.body : opening.body + 200]):
        return False
    before = text[max(last.start, opening.start - 1500) : opening.start]
    return shared(before, text[opening.start : opening.body + 400]) < _MOST_SHARED[opening.sign]


def _is_subheading(opening: Opening, last: Opening) -> bool:
    """Say whether a heading is of lower rank than the one that opened the story."""
    own, other = opening.heading, last.heading
    if own is None or other is None or own.size >= LARGE or opening.apart:
        return False
    smaller = other.size > 1.25 * own.size or capitals(other.text) > capitals(own.text) + 0.5
    return smaller or last.sign == "display"
