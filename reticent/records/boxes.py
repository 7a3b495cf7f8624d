"""Boxes on a page, and the lines that words' boxes make."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from reticent.records.documents import Document, Page, Span, WordBox


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def words_in(document: Document, span: Span | Page) -> Sequence[WordBox]:
    first = bisect_right(document.words, span.start, key=attrgetter("end"))
    return document.words[first : bisect_left(document.words, span.end, key=attrgetter("start"))]


def lines_of(words: Iterable[WordBox]) -> tuple[Box, ...]:
    """Neighbours on a line make one box, as a marker pen would."""
    lines: list[Box] = []
    for word in words:
        box = Box(word.x, word.y, word.width, word.height)
        if lines and _beside(lines[-1], box):
            box = around([lines.pop(), box])
        lines.append(box)
    return tuple(lines)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def _beside(line: Box, box: Box) -> bool:
    both = around([line, box])
    level = both.height < max(line.height, box.height) + min(line.height, box.height) / 2
    return level and both.width - line.width - box.width < 2 * both.height
