"""Geometry on a page: finds the boxes of words, and joins them into lines, columns and blocks."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from reticent.records.documents import Document, Page, Span, WordBox


class Box(NamedTuple):
    """A rectangle in the page's own units."""

    x: float
    y: float
    width: float
    height: float


def words_in(document: Document, span: Span | Page) -> Sequence[WordBox]:
    """Return the boxes of the words that overlap a span or a page."""
    first = bisect_right(document.words, span.start, key=attrgetter("end"))
    return document.words[first : bisect_left(document.words, span.end, key=attrgetter("start"))]


def lines_of(words: Iterable[WordBox]) -> tuple[Box, ...]:
    """Join the boxes of neighbours on a line into one, as a marker pen would."""
    lines: list[Box] = []
    for word in words:
        box = Box(word.x, word.y, word.width, word.height)
        if lines and _beside(lines[-1], box):
            box = around([lines.pop(), box])
        lines.append(box)
    return tuple(lines)


def columns_of(words: Iterable[WordBox]) -> list[list[WordBox]]:
    """Divide words wherever the text jumps up the page or far down it, as it does to another column."""
    columns: list[list[WordBox]] = []
    for word in words:
        last = columns[-1][-1] if columns else word
        line = max(last.height, word.height)
        if not columns or not -2 * line <= word.y - last.y <= 5 * line:
            columns.append([])
        columns[-1].append(word)
    return columns


def blocks_of(words: Iterable[WordBox]) -> list[Box]:
    """Return a box around each column of those words. A headline that is wider gets a box of its own."""
    blocks = []
    for lines in map(lines_of, columns_of(words)):
        usual = sorted(line.width for line in lines)[len(lines) * 2 // 3]
        runs = groupby(((line.width > 1.4 * usual, line) for line in lines), itemgetter(0))
        blocks += [around(line for _, line in run) for _, run in runs]
    return blocks


def overlap(a: Box, b: Box) -> Box | None:
    """Return what two boxes have in common, if anything."""
    left, top = max(a.x, b.x), max(a.y, b.y)
    right, bottom = min(a.x + a.width, b.x + b.width), min(a.y + a.height, b.y + b.height)
    return Box(left, top, right - left, bottom - top) if left < right and top < bottom else None


def around(boxes: Iterable[Box]) -> Box:
    """Return the smallest box that holds them all."""
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def _beside(line: Box, box: Box) -> bool:
    """Say whether a box continues a line: it is level with the line, and close to it."""
    both = around([line, box])
    level = both.height < max(line.height, box.height) + min(line.height, box.height) / 2
    return level and both.width - line.width - box.width < 2 * both.height
