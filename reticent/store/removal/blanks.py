"""Finds removed words in a document and puts blanks in their place.

A text keeps its length, so every offset stays true.
"""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import regex
from rapidfuzz.distance import LCSseq, Levenshtein

from reticent.records.documents import Dispute, Document, Span
from reticent.store.layout import Difference
from reticent.store.patches import patched, trimmed
from reticent.text.alignment import Alignment, align
from reticent.text.letters import BLANK, count_letters, letters, nearest_words, whole_words
from reticent.text.resemblance import LONGEST_ALIGNED, overlap
from reticent.text.views import UNSPACED

_ON_A_LINE = regex.compile(r"[^\n\r\f]")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_LETTERS_A_MISREADING = 8
"""Words are still found with one misread letter for every so many, and with two at most."""
_NEAR = 60
"""The characters on each side of a span within which its neighbours are looked for."""
_WINDOW = 2000
"""The characters on each side of a span that are aligned, in a text that is too long to align whole."""
_BESIDE = 5
"""The most characters of punctuation and space that may part a word from its neighbour."""
_OWN_FIELDS = "kind", "date_source"
"""The fields that Reticent writes itself. They hold no words of the document."""


def merged(spans: Iterable[Span]) -> list[Span]:
    """Return the spans in order, with those that overlap or touch joined."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def blanked_text(text: str, spans: Iterable[Span]) -> str:
    """Return a text with those spans blanked.

    Spaces go too, since the lengths of words would help to guess them.
    """
    return patched(text, ((*span, _ON_A_LINE.sub(BLANK, text[slice(*span)])) for span in merged(spans)))


def blanked(document: Document, spans: Iterable[Span], words: Iterable[str] = ()) -> Document:
    """Return the document without those spans and their boxes. Their words, and `words`, leave its details
    too.

    Disputes go as well, on and beside the spans, since another reading may have run two words together.
    """
    spans = merged(spans)
    removed = list(dict.fromkeys([*words, *(document.text[slice(*span)] for span in spans)]))
    if not removed:
        return document
    ends = [span.end for span in spans]

    def stays(start: int, end: int) -> bool:
        at = bisect_right(ends, start)
        return at == len(spans) or end <= spans[at].start

    def is_harmless(dispute: Dispute) -> bool:
        apart = stays(dispute.start - _BESIDE, dispute.end + _BESIDE)
        return apart and without(dispute.other, phrases) == dispute.other

    # A long passage's words recur elsewhere, where they are as public as the text around them.
    phrases = [one for one in removed if len(one) <= _NEAR and count_letters(one)]
    return replace(
        document,
        text=blanked_text(document.text, spans),
        disputes=tuple(filter(is_harmless, document.disputes)),
        title=without(document.title, removed),
        extra={
            name: value if name in _OWN_FIELDS else without(value, removed)
            for name, value in document.extra.items()
        },
        words=tuple(word for word in document.words if stays(word.start, word.end)),
        stories=document.stories
        and tuple(story._replace(headline=without(story.headline, removed)) for story in document.stories),
    )


def details_text(document: Document) -> str:
    """Join a document's title and other fields into one text, in which redacted words have offsets."""
    return json.dumps([document.title, dict(document.extra)], ensure_ascii=False).replace("\\n", " ")


def without(value: Any, removed: Sequence[str]) -> Any:
    """Return a JSON value with the removed texts blanked in it.

    A string that is a part of one is blanked whole.
    """
    if isinstance(value, list | tuple):
        return [without(one, removed) for one in value]
    if isinstance(value, dict):
        return {name: without(one, removed) for name, one in value.items()}
    if not isinstance(value, str):
        return value
    if count_letters(value) >= _LETTERS_A_MISREADING and any(occurrences(one, value) for one in removed):
        return blanked_text(value, [Span(0, len(value))])
    return blanked_text(value, (span for one in removed for span in occurrences(value, one)))


def occurrences(text: str, words: str) -> list[Span]:
    """Return where those words stand in a text, in any letter case and across line ends.

    Long words may be slightly misread, unless they hold a digit.
    """
    wanted, found = letters(words.replace(BLANK, "")).string, letters(text)
    string, size = found.string, len(wanted)
    if not 0 < size <= len(string) + 2:
        return []
    if _UNSPACED.search(words):
        return [found.span(*one.span()) for one in regex.finditer(regex.escape(wanted), string)]
    allowed = 0 if any(map(str.isdigit, wanted)) else min(size // _LETTERS_A_MISREADING, 2)
    bounds = [0, *(np.flatnonzero(np.diff(found.places) > 1) + 1).tolist(), len(string)]
    near = [
        (distance, start, end)
        for start in bounds
        for end in bounds[
            bisect_left(bounds, start + size - allowed) : bisect_right(bounds, start + size + allowed)
        ]
        if (distance := Levenshtein.distance(wanted, string[start:end], score_cutoff=allowed)) <= allowed
    ]
    taken, spans = np.zeros(len(string), bool), []
    for _, start, end in sorted(near):
        if not taken[start:end].any():
            taken[start:end] = True
            spans.append(found.span(start, end))
    return sorted(spans)


def in_either_reading(document: Document, words: str) -> list[Span]:
    """Find those words in a document, with each of its disputes read in whichever way fits them."""
    text, wanted = document.text, letters(words).string

    def fit(reading: str) -> int:
        """Return the letters that a reading shares with the words, less those that it does not."""
        own = letters(reading).string
        return 2 * LCSseq.similarity(own, wanted) - len(own)

    better = (one[:3] for one in document.disputes if fit(one.other) > fit(text[one.start : one.end]))
    if (other := patched(text, better)) == text or not (found := occurrences(other, words)):
        return occurrences(text, words)
    carry = Difference(other, text).carry
    return merged([*occurrences(text, words), *(carry(*span) for span in found)])


def carried(old: str, spans: Sequence[Span], new: str) -> list[Span]:
    """Return where those spans of `old` stand in `new`, which is another reading of the same text.

    The spans may hold nothing but blanks, so they are placed by the words around them. Unlike a correction, a
    removal is carried even where its place is in some doubt.
    """
    a, b = trimmed(old, new, Span(0, len(old)), Span(0, len(new)))
    shift = b.end - a.end
    kept = [span for span in spans if span.end <= a.start]
    kept += [Span(start + shift, end + shift) for start, end in spans if start >= a.end and end > a.start]
    found = [whole_words(new, span) or span for span in kept]
    changed = [span for span in spans if a.start < span.end and span.start < a.end]
    if changed and max(len(old), len(new)) > LONGEST_ALIGNED:
        difference = Difference(old, new)
        for start, end in changed:
            first, last = max(start - _WINDOW, 0), min(end + _WINDOW, len(old))
            begin, stop = difference.carry(first, last)
            inner = _aligned(old[first:last], [Span(start - first, end - first)], new[begin:stop])
            found += [Span(begin + one.start, begin + one.end) for one in inner]
    elif changed:
        found += _aligned(old, changed, new)
    return merged(found)


def _aligned(old: str, spans: Sequence[Span], new: str) -> list[Span]:
    if overlap(old, new) < 0.2 and min(len(old), len(new)) > _NEAR:
        return []
    alignment = align(old, new)
    places = (nearest_words(new, place) for span in spans for place in _between_neighbours(alignment, span))
    return [place for place in places if place]


def _between_neighbours(alignment: Alignment, span: Span) -> list[Span]:
    """Place a span by the nearest letters on either side that the two texts share."""
    old, new, size = alignment.a, alignment.b, span.end - span.start

    def shift(offsets: range) -> int | None:
        paired = ((at, int(alignment.partners[at])) for at in offsets)
        return next(
            (to - at for at, to in paired if to >= 0 and old[at] == new[to] and old[at].isalnum()), None
        )

    left = shift(range(span.start - 1, max(span.start - _NEAR, 0) - 1, -1))
    right = shift(range(span.end, min(span.end + _NEAR, len(old))))
    left = 0 if left is None and span.start < _NEAR else left
    right = len(new) - len(old) if right is None and len(old) - span.end < _NEAR else right
    if left is not None and right is not None and -size - _NEAR <= right - left <= size + _NEAR:
        return [Span(max(span.start + left, 0), min(span.end + right, len(new)))]
    beside = [Span(max(span.start + one, 0), span.end + one) for one in (left, right) if one is not None]
    return alignment.pieces(span) or beside[:1]
