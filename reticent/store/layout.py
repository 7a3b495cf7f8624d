"""Carries pages, word boxes, cuts, stories and disputes from a text to its corrected version."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate

import regex
from rapidfuzz.distance import Levenshtein

from reticent.records.documents import Document, Span, moved
from reticent.store.patches import LONG, changes

_TOKEN = regex.compile(r"[\p{L}\p{N}\p{M}]+|\s+|.", regex.DOTALL)
_MARGIN = 60
"""The characters added on each side of a change, so that the words that it touches are aligned whole."""


class Difference:
    """Two versions of a text, aligned word by word, so that a span can be carried from the old to the new."""

    def __init__(self, old: str, new: str) -> None:
        self._pairs: list[tuple[Span, Span, bool]] = []
        self._lengths = len(old), len(new)
        i = j = 0
        for a, b in _regions(old, new):
            self._pair(Span(i, a.start), Span(j, b.start), same=True)
            self._align(old, new, a, b)
            i, j = a.end, b.end
        self._pair(Span(i, len(old)), Span(j, len(new)), same=True)
        self._starts = [pair[0].start for pair in self._pairs]

    def carry(self, start: int, end: int) -> Span:
        """Return where a span of the old text stands in the new. The ends of the text stay its ends."""
        first = self._place(start, bisect_right(self._starts, start) - 1, closing=False) if start else 0
        last = self._place(end, bisect_left(self._starts, end) - 1, closing=True)
        return Span(first, max(first, last))

    def _place(self, offset: int, pair: int, *, closing: bool) -> int:
        if offset >= self._lengths[0]:
            return self._lengths[1]
        if pair < 0:
            return 0
        old, new, same = self._pairs[pair]
        if same:
            return new.start + offset - old.start
        return new.end if closing else new.start

    def _align(self, old: str, new: str, a: Span, b: Span) -> None:
        tokens = _TOKEN.findall(old, *a), _TOKEN.findall(new, *b)
        here, there = (
            list(accumulate(map(len, side), initial=span.start))
            for side, span in zip(tokens, (a, b), strict=True)
        )
        for tag, i, last_i, j, last_j in Levenshtein.opcodes(*tokens, score_hint=64).as_list():
            if tag == "replace":
                for n in range(last_i - i):
                    self._pair(Span(*here[i + n : i + n + 2]), Span(*there[j + n : j + n + 2]), same=False)
            else:
                self._pair(Span(here[i], here[last_i]), Span(there[j], there[last_j]), same=tag == "equal")

    def _pair(self, old: Span, new: Span, *, same: bool) -> None:
        if old.start < old.end:
            self._pairs.append((old, new, same))


def _regions(old: str, new: str) -> list[tuple[Span, Span]]:
    """Find the pairs of stretches to align: all of a short text, or the changed parts of a long one."""
    if len(old) < LONG:
        return [(Span(0, len(old)), Span(0, len(new)))]
    found: list[tuple[Span, Span]] = []
    for a, b in changes(old, new):
        if found and a.start - _MARGIN < found[-1][0].end:
            i, j = (span.start for span in found.pop())
        else:
            i, j = (span.start - min(_MARGIN, a.start) for span in (a, b))
        reach = min(_MARGIN, len(old) - a.end)
        found.append((Span(i, a.end + reach), Span(j, b.end + reach)))
    return found


def with_text(document: Document, text: str, version: int) -> Document:
    """Return the document with another text, and its pages, word boxes, cuts, stories and disputes moved to
    fit.

    A dispute ends when its word is changed.
    """
    changed = replace(document, text=text, version=version)
    parts = document.pages, document.words, document.cuts, document.stories, document.disputes
    if not any(parts) or text == document.text:
        return changed
    carry = Difference(document.text, text).carry

    def grown(start: int, end: int) -> Span:
        # Words added at a bound belong to the part before it, so that none falls between two parts.
        following = end + len(regex.match(r"\s*", document.text, pos=end)[0])
        first, last = carry(start, end)
        reach = carry(following, len(document.text)).start
        return Span(first, last + len(text[last:reach].rstrip()))

    pages = ((page, grown(page.start, page.end)) for page in document.pages)
    words = (word._replace(**carry(word.start, word.end)._asdict()) for word in document.words)
    cuts = (grown(*cut) for cut in document.cuts or ())
    disputes = ((one, carry(one.start, one.end)) for one in document.disputes)
    return replace(
        changed,
        disputes=tuple(
            one._replace(**now._asdict())
            for one, now in disputes
            if text[slice(*now)] == document.text[one.start : one.end]
        ),
        pages=tuple(replace(page, start=start, end=end) for page, (start, end) in pages),
        words=tuple(word for word in words if word.start < word.end),
        cuts=None if document.cuts is None else tuple(cut for cut in cuts if cut.start < cut.end),
        stories=document.stories
        and moved(
            document.stories, [carry(story.start, story.end).start for story in document.stories], text
        ),
    )
