"""Makes a document's new version from the readings that were chosen."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from reticent.ingest.rereading.choosing import Choice
from reticent.ingest.rereading.differences import Difference
from reticent.records.boxes import Box, around
from reticent.records.documents import Dispute, Document, Span, WordBox, moved
from reticent.store.patches import Patch, patched


def rewritten(document: Document, choices: Sequence[Choice]) -> Document:
    """Return the document with the second reading wherever it won, and a dispute for each difference.

    Pages, word boxes, stories and the disputes of an earlier rereading move with the text.
    """
    taken = sorted((choice for choice in choices if choice.takes_second), key=lambda one: one.difference.span)
    patches = [_patch(document.text, choice.difference) for choice in taken]
    text, shift = patched(document.text, patches), _Shift(patches)
    edits, disputes = [], []
    for (difference, probability, _), (start, end, words), growth in zip(
        taken, patches, shift.growth, strict=False
    ):
        edits.append((at := start + growth + words.index(difference.other), difference))
        disputes.append(Dispute(at, at + len(difference.other), document.text[start:end], 1 - probability))
    for (first, _, span, other), probability, takes_second in choices:
        if first and not takes_second:
            disputes.append(Dispute(*shift.span(*span), " ".join(other.split()), probability))
    renewed = {at for choice in choices for at in range(*choice.difference.span)}
    earlier = (one for one in document.disputes if renewed.isdisjoint(range(one.start, one.end)))
    disputes += [one._replace(**shift.span(one.start, one.end)._asdict()) for one in earlier]
    starts = [shift.span(story.start, story.end).start for story in document.stories or ()]
    return replace(
        document,
        text=text,
        pages=tuple(replace(page, **shift.part(page.start, page.end)._asdict()) for page in document.pages),
        words=tuple(_boxes(document.words, edits, shift)),
        cuts=document.cuts and tuple(shift.part(*cut) for cut in document.cuts),
        stories=document.stories and moved(document.stories, starts, text),
        disputes=tuple(sorted(one._replace(doubt=round(one.doubt, 3)) for one in disputes)),
    )


def _patch(text: str, difference: Difference) -> Patch:
    """An added word brings a space with it, on the side of its neighbour."""
    first, _, (start, end), other = difference
    return start, end, other if first else f"{other} " if text[start - 1].isspace() else f" {other}"


class _Shift:
    """Carries offsets from the old text to the new. A span that an edit touches takes in all of it."""

    def __init__(self, patches: Sequence[Patch]) -> None:
        self._starts, self._ends = [patch[0] for patch in patches], [patch[1] for patch in patches]
        self.growth = list(accumulate((len(new) - (end - start) for start, end, new in patches), initial=0))

    def span(self, start: int, end: int) -> Span:
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first < last:
            start, end = min(start, self._starts[first]), max(end, self._ends[last - 1])
        return Span(start + self.growth[first], end + self.growth[last])

    def part(self, start: int, end: int) -> Span:
        """Like `span`, for a page or a passage, which also takes in the words that were added at its ends."""
        first, last = bisect_left(self._starts, start), bisect_right(self._ends, end)
        return Span(start + self.growth[first], end + self.growth[last])


def _boxes(
    words: Sequence[WordBox], edits: Sequence[tuple[int, Difference]], shift: _Shift
) -> Iterator[WordBox]:
    """Words that were joined share one box. Where a word was split or added, the engine says where.

    `edits` are the differences that the second reading won, each with its offset in the new text.
    """
    boxes = [word._replace(**shift.span(word.start, word.end)._asdict()) for word in words]
    gaps = []
    for at, (first, second, _, other) in edits:
        read = [word.box for word in second if word.box]
        if not first:
            boxes.append(WordBox(at, at + len(other), *around(Box(*box[2:6]) for box in read)))
        gaps += [
            (at + one.end - second[0].start, min(one.x + one.width, following.x), following.x)
            for one, following in pairwise(dict.fromkeys(read))
        ]
    for box in _merged(boxes):
        for at, left, right in gaps[bisect_left(gaps, (box.start,)) : bisect_left(gaps, (box.end,))]:
            if box.x < left <= right < box.x + box.width:
                yield box._replace(end=at, width=left - box.x)
                box = box._replace(start=at + 1, x=right, width=box.x + box.width - right)
        yield box


def _merged(boxes: Sequence[WordBox]) -> list[WordBox]:
    merged: list[WordBox] = []
    for box in sorted(boxes, key=lambda one: one[:2]):
        if merged and box.start < merged[-1].end:
            last = merged.pop()
            box = WordBox(last.start, max(last.end, box.end), *around([Box(*last[2:6]), Box(*box[2:6])]))
        merged.append(box)
    return merged
