"""Carrying edits and layout from one version of a text to another."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby

import regex
from rapidfuzz.distance import Levenshtein

from reticent.core.documents import Document, Span

_TOKEN = regex.compile(r"[\p{L}\p{N}\p{M}]+|\s+|.", regex.DOTALL)
_SAME_WORDS = 0.6
"""The similarity from which a stretch counts as another reading of the same words."""
_CONTEXT = 20


class Difference:
    """Two texts aligned word by word."""

    def __init__(self, old: str, new: str) -> None:
        tokens = _TOKEN.findall(old), _TOKEN.findall(new)
        self._old, self._new = ([0, *accumulate(map(len, side))] for side in tokens)
        self._steps = Levenshtein.opcodes(*tokens, score_hint=64).as_list()
        self._starts: list[int] = []
        self._pairs: list[tuple[Span, Span, bool]] = []
        for tag, i, last_i, j, last_j in self._steps:
            if tag == "replace":
                for step in range(last_i - i):
                    self._pair(i + step, i + step + 1, j + step, j + step + 1, same=False)
            elif tag != "insert":
                self._pair(i, last_i, j, last_j, same=tag == "equal")
        self._lengths = len(old), len(new)

    def edits(self) -> Iterator[tuple[Span, Span]]:
        """What differs. An edit that only adds or removes takes in a word on each side, to have a place."""
        found: list[list[int]] = []
        for same, run in groupby(self._steps, lambda step: step[0] == "equal"):
            if not same:
                steps = list(run)
                edit = [steps[0][1], steps[-1][2], steps[0][3], steps[-1][4]]
                reach = 0 if all(step[0] == "replace" for step in steps) else 2
                edit = [edit[0] - reach, edit[1] + reach, edit[2] - reach, edit[3] + reach]
                while found and edit[0] < found[-1][1]:
                    earlier = found.pop()
                    edit = [min(earlier[0], edit[0]), edit[1], min(earlier[2], edit[2]), edit[3]]
                found.append(edit)
        for i, last_i, j, last_j in found:
            yield _span(self._old, i, last_i), _span(self._new, j, last_j)

    def carry(self, start: int, end: int) -> Span:
        """Where a span of the old text stands in the new. The ends of the text stay its ends."""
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

    def _pair(self, i: int, last_i: int, j: int, last_j: int, *, same: bool) -> None:
        self._starts.append(self._old[i])
        self._pairs.append((_span(self._old, i, last_i), _span(self._new, j, last_j), same))


def _span(offsets: list[int], first: int, last: int) -> Span:
    return Span(offsets[max(first, 0)], offsets[min(last, len(offsets) - 1)])


def merge(before: str, after: str, text: str, *, reread: bool = False) -> str | None:
    """`text` with the edits that turn `before` into `after`, or None if it has changed at their places.

    With `reread`, `text` is new OCR output, and an edit also replaces another misreading of its words.
    """
    if text == before:
        return after
    drift = Difference(before, text)
    pieces: list[str] = []
    done = 0
    for old, new in Difference(before, after).edits():
        start, end = drift.carry(*old)
        found, was, wanted = text[start:end], before[old.start : old.end], after[new.start : new.end]
        if start < done or not (
            found in (was, wanted) or (reread and _same_place(before, old, text, Span(start, end)))
        ):
            return None
        pieces += text[done:start], wanted
        done = end
    return "".join([*pieces, text[done:]])


def _same_place(old: str, was: Span, new: str, found: Span) -> bool:
    """The words resemble those that were corrected, and so does what stands around them."""
    return all(
        Levenshtein.normalized_similarity(
            old[max(was.start - reach, 0) : was.end + reach],
            new[max(found.start - reach, 0) : found.end + reach],
        )
        >= _SAME_WORDS
        for reach in (1, _CONTEXT)
    )


def with_text(document: Document, text: str, version: int) -> Document:
    """The document with another text, and its pages, word boxes and cuts moved to fit."""
    changed = replace(document, text=text, version=version)
    if not (document.pages or document.words or document.cuts) or text == document.text:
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
    return replace(
        changed,
        pages=tuple(replace(page, start=start, end=end) for page, (start, end) in pages),
        words=tuple(word for word in words if word.start < word.end),
        cuts=None if document.cuts is None else tuple(cut for cut in cuts if cut.start < cut.end),
    )
