"""Makes a document's new version from the readings that were chosen."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import regex

from reticent.ingest.rereading.choosing import Choice
from reticent.ingest.rereading.differences import HYPHENS, Difference
from reticent.records.boxes import Box, around
from reticent.records.documents import Dispute, Document, Span, WordBox, moved
from reticent.store.patches import patched

_JOINT = rf"(?:[{HYPHENS}] ?\n|[{HYPHENS}.:«»])(?=\p{{Ll}})|(?<=\d)(?:\. |[:/'’])(?=\d)"
_IN_PIECES = regex.compile(rf"\b\w++(?:(?:{_JOINT})\w++)+")
"""Matches a word that a line's end or a stray mark divides, and a number such as `8. 50` or `3/4`."""


def rewritten(document: Document, choices: Sequence[Choice]) -> Document:
    """Return the document with the second reading wherever it won, and a dispute for each difference.

    Pages, word boxes, stories and the disputes of an earlier rereading move with the text.
    """
    taken = sorted((one.difference for one in choices if one.takes_second), key=lambda one: one.span)
    text, shifted = patched(document.text, [(*one.span, one.other) for one in taken]), _Shift(taken)
    disputes = [
        Dispute(*shifted(*span), document.text[slice(*span)], round(1 - probability, 3))
        if takes_second
        else Dispute(*shifted(*span), " ".join(other.split()), round(probability, 3))
        for (_, _, span, other), probability, takes_second in choices
    ]
    renewed = {at for choice in choices for at in range(*choice.difference.span)}
    earlier = (one for one in document.disputes if renewed.isdisjoint(range(one.start, one.end)))
    disputes += [Dispute(*shifted(one.start, one.end), one.other, one.doubt) for one in earlier]
    starts = [shifted(story.start, story.end).start for story in document.stories or ()]
    return replace(
        document,
        text=text,
        pages=tuple(replace(page, **shifted(page.start, page.end)._asdict()) for page in document.pages),
        words=tuple(_boxes(document.words, taken, shifted)),
        cuts=document.cuts and tuple(shifted(*cut) for cut in document.cuts),
        stories=document.stories and moved(document.stories, starts, text),
        disputes=tuple(_widened(text, sorted(disputes))),
    )


class _Shift:
    """Carries a span from the old text to the new. One that an edit touches takes in all of that edit."""

    def __init__(self, edits: Sequence[Difference]) -> None:
        self._starts, self._ends = [one.span.start for one in edits], [one.span.end for one in edits]
        self._growth = list(accumulate((len(one.other) - len(range(*one.span)) for one in edits), initial=0))

    def __call__(self, start: int, end: int) -> Span:
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first < last:
            start, end = min(start, self._starts[first]), max(end, self._ends[last - 1])
        return Span(start + self._growth[first], end + self._growth[last])


def _widened(text: str, disputes: Sequence[Dispute]) -> Iterator[Dispute]:
    """Let a dispute about one piece of a word or number take in the other pieces, if they have none.

    The end of a name would otherwise pass for a word in lower case, and its beginning for undisputed.
    """
    whole = {at: found.span() for found in _IN_PIECES.finditer(text) for at in range(*found.span())}
    for at, one in enumerate(disputes):
        start, end = whole.get(one.start, one)[0], whole.get(one.end - 1, one)[1]
        if not one.other or (at and start < disputes[at - 1].end):
            start = one.start
        if not one.other or any(following.start < end for following in disputes[at + 1 : at + 2]):
            end = one.end
        yield Dispute(start, end, text[start : one.start] + one.other + text[one.end : end], one.doubt)


def _boxes(words: Sequence[WordBox], edits: Sequence[Difference], shifted: _Shift) -> Iterator[WordBox]:
    """Give the new text's boxes. Joined words share one, and a word is split where the engine saw a gap."""
    gaps = []
    for _, second, span, _ in edits:
        offset, read = shifted(*span).start - second[0].start, [word.box for word in second if word.box]
        gaps += [
            (offset + one.end, min(one.x + one.width, following.x), following.x)
            for one, following in pairwise(dict.fromkeys(read))
        ]
    for box in _merged([word._replace(**shifted(word.start, word.end)._asdict()) for word in words]):
        for at, left, right in gaps[bisect_left(gaps, (box.start,)) : bisect_left(gaps, (box.end,))]:
            if box.x < left <= right < box.x + box.width:
                yield box._replace(end=at, width=left - box.x)
                box = box._replace(start=at + 1, x=right, width=box.x + box.width - right)
        yield box


def _merged(boxes: Sequence[WordBox]) -> list[WordBox]:
    merged: list[WordBox] = []
    for box in boxes:
        if merged and box.start < merged[-1].end:
            last = merged.pop()
            box = WordBox(last.start, max(last.end, box.end), *around([Box(*last[2:6]), Box(*box[2:6])]))
        merged.append(box)
    return merged
