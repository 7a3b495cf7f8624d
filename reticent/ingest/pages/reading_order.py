"""Puts words that have only positions into reading order: down each column, then across.

Words are joined into lines and lines into blocks. The blocks are then ordered by a recursive XY-cut, which
splits the page into columns and horizontal bands in turn.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, Box, PageText

# Distances are in line heights, unless another unit is given.
_GUTTER = 0.7
_NARROWEST_COLUMN = 6
"""Anything narrower is a column of a table, which is read across."""
_PARAGRAPH_GAP = 0.7
_RETURN = 1.5
"""A step up the page of this much starts another column."""
_SPANNING = 1.5
"""A line this many times as wide as the one below it may be a headline over several columns."""
_SHORTEST_GUTTER = 3
"""Gaps in this many rows, one below another, make a gutter between columns."""
_MOST_COLUMNS = 12
_DEEPEST = 12
_HYPHENS = ("-", "¬", "\u00ad")


@dataclass(slots=True)
class TextBox:
    """The rectangle of a word, or of a line or block with its `parts`. `top` is less than `bottom`."""

    left: float
    top: float
    right: float
    bottom: float
    text: str = ""
    parts: list["TextBox"] = field(default_factory=list)
    confidence: float | None = None

    @classmethod
    def around(cls, part: "TextBox") -> "TextBox":
        """Start a group with one part, to which `join` adds more."""
        return cls(part.left, part.top, part.right, part.bottom, parts=[part])

    @classmethod
    def of(cls, box: Box, text: str = "") -> "TextBox":
        return cls(box[0], box[1], box[0] + box[2], box[1] + box[3], text, confidence=box[4])

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def box(self) -> Box:
        left, top, width, height = (round(side, 2) for side in (self.left, self.top, self.width, self.height))
        return left, top, width, height, self.confidence

    def join(self, part: "TextBox") -> None:
        self.left, self.top = min(self.left, part.left), min(self.top, part.top)
        self.right, self.bottom = max(self.right, part.right), max(self.bottom, part.bottom)
        self.parts.append(part)

    def is_level(self, other: "TextBox") -> bool:
        """Say whether two boxes overlap vertically enough to stand on one line."""
        return min(self.bottom, other.bottom) - max(self.top, other.top) >= min(self.height, other.height) / 2

    def distance(self, other: "TextBox") -> float:
        """Return the horizontal gap between two boxes, which is negative if one is above the other."""
        return max(self.left, other.left) - min(self.right, other.right)

    def turned(self, size: tuple[float, ...], turns: int) -> "TextBox":
        """Return where the box stands after a page of this size is given quarter turns clockwise."""
        left, top, right, bottom = self.left, self.top, self.right, self.bottom
        width, height = size
        for _ in range(turns):
            left, top, right, bottom = height - bottom, left, height - top, right
            width, height = height, width
        corners = min(left, right), min(top, bottom), max(left, right), max(top, bottom)
        return TextBox(*corners, confidence=self.confidence)


def turn_words(page: PageText, size: tuple[float, ...], turns: int) -> None:
    """Move the words' boxes as a page of this size is given quarter turns clockwise."""
    for index, (gap, word, box) in enumerate(page.words):
        if box:
            page.words[index] = gap, word, TextBox.of(box).turned(size, turns).box


def lay_out(words: Sequence[TextBox], page: PageText) -> None:
    """Add words to a page in reading order.

    As scans are skewed, only a clear gutter overrules their order.
    """
    if not words:
        return
    height = median(word.height for word in words) or 1.0
    lines = _lines(words)
    blocks = list(map(TextBox.around, lines)) if _is_drawn_by_row(lines, height) else _blocks(lines, height)
    letters = [unicodedata.bidirectional(word.text[0]) for word in words]
    rtl = letters.count("R") + letters.count("AL") > letters.count("L")
    last = None
    for block in _ordered(blocks, height, rtl, 0):
        for line in block.parts:
            if last:
                apart = line.top - last.bottom > _PARAGRAPH_GAP * height or line.bottom < last.top
                page.gap(SPACE if line.is_level(last) else BLOCK if apart else LINE)
            for word in line.parts:
                page.add(word.text, word.box)
            last = line


def by_row(cells: Iterable[TextBox]) -> list[list[TextBox]]:
    """Group a table's cells into rows from the top, each ordered from the left."""
    rows = _grouped(sorted(cells, key=lambda cell: cell.top), lambda row, cell: row.parts[0].is_level(cell))
    return [sorted(row.parts, key=lambda cell: cell.left) for row in rows]


def _lines(words: Iterable[TextBox]) -> list[TextBox]:
    """Join words into lines, which end wherever a gap is wide enough to be a gutter."""
    lines: list[TextBox] = []
    for word in words:
        if lines and _continues(lines[-1], word, _GUTTER):
            lines[-1].join(word)
        elif not _rejoin_mark(word, lines[-3:]):
            lines.append(TextBox.around(word))
    return lines


def _continues(line: TextBox, word: TextBox, reach: float) -> bool:
    last = line.parts[-1]
    return last.is_level(word) and line.distance(word) < reach * max(last.height, word.height)


def _rejoin_mark(word: TextBox, recent: Sequence[TextBox]) -> bool:
    """Put a line's last mark back, where the OCR layer drew it after the next line's first word."""
    if len(word.text) > 1 or word.text.isalnum():
        return False
    for line in recent[:-1]:
        if _continues(line, word, 2) and word.left > line.parts[-1].left:
            if not line.parts[-1].text.endswith(_HYPHENS):
                line.join(word)
            return True
    return False


def _is_drawn_by_row(lines: Sequence[TextBox], height: float) -> bool:
    """Say whether the lines alternate between columns, which leaves wide gaps one below another."""
    gaps = [
        TextBox(min(one.right, other.right), one.top, max(one.left, other.left), one.bottom)
        for one, other in pairwise(lines)
        if one.is_level(other) and min(one.width, other.width) >= _NARROWEST_COLUMN * height
    ]
    depths: list[int] = []
    for index, gap in enumerate(gaps):
        above = (
            depths[earlier]
            for earlier in range(max(0, index - _MOST_COLUMNS), index)
            if gap.distance(gaps[earlier]) < -_GUTTER * height
            and 0 < gap.top - gaps[earlier].top < 3 * height
        )
        depths.append(1 + max(above, default=0))
    return len(gaps) > len(lines) / 4 or sum(depth >= _SHORTEST_GUTTER for depth in depths) > len(lines) / 40


def _blocks(lines: Iterable[TextBox], height: float) -> list[TextBox]:
    """Group the lines that are drawn one below another into blocks."""

    def below(block: TextBox, line: TextBox) -> bool:
        last = block.parts[-1]
        # A headline over several columns belongs to none of them.
        heads = last.width > _SPANNING * line.width and line.top - last.bottom > _PARAGRAPH_GAP * height
        return line.top > last.top - _RETURN * height and not heads

    return _grouped(lines, below)


def _grouped(parts: Iterable[TextBox], belongs: Callable[[TextBox, TextBox], bool]) -> list[TextBox]:
    """Group parts in order. Each joins the latest group if it `belongs` there, or starts a new one."""
    groups: list[TextBox] = []
    for part in parts:
        if groups and belongs(groups[-1], part):
            groups[-1].join(part)
        else:
            groups.append(TextBox.around(part))
    return groups


def _ordered(blocks: list[TextBox], height: float, rtl: bool, depth: int) -> Iterator[TextBox]:
    """Yield blocks by column if a gutter runs all the way down, or else by band, and so on within each."""
    pieces = _columns(blocks, height)
    if rtl:
        pieces.reverse()
    if len(pieces) == 1:
        pieces = _bands(blocks, height)
    if len(pieces) == 1 or depth > _DEEPEST:
        yield from blocks
        return
    position = {id(block): index for index, block in enumerate(blocks)}
    for piece in pieces:
        piece.sort(key=lambda block: position[id(block)])
        yield from _ordered(piece, height, rtl, depth + 1)


def _columns(blocks: Sequence[TextBox], height: float) -> list[list[TextBox]]:
    """Split blocks at the gutters that run past all of them."""
    across = sorted(blocks, key=lambda block: block.left)
    strips = _grouped(across, lambda strip, block: block.left - strip.right < _GUTTER * height / 2)
    wide = [strip.width >= _NARROWEST_COLUMN * height for strip in strips]
    # A narrow strip between columns is a page number; narrow strips in any number make a table.
    return [strip.parts for strip in strips] if sum(wide) >= max(2, len(strips) - 1) else [list(blocks)]


def _bands(blocks: Sequence[TextBox], height: float) -> list[list[TextBox]]:
    """Split blocks into horizontal bands, within each of which the columns stay the same."""
    down = sorted(blocks, key=lambda block: block.top)
    rows = _grouped(down, lambda row, block: block.top < row.bottom - height / 2)
    bands: list[list[TextBox]] = []
    outline: list[TextBox] = []
    for row in rows:
        both = _columns([*outline, *row.parts], height)
        alone = _columns(row.parts, height)
        if bands and (len(both) > 1 if outline else len(alone) == 1):
            bands[-1] += row.parts
            columns = both if outline else alone
        else:
            bands.append(list(row.parts))
            columns = alone
        outline = [_outline(column) for column in columns] if len(columns) > 1 else []
    return bands


def _outline(column: Sequence[TextBox]) -> TextBox:
    return TextBox(min(block.left for block in column), 0, max(block.right for block in column), 0)
