"""The words of a page, and documents put together from ranges of them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple

from reticent.records.documents import Document, ImageService, Page, WordBox

Box = tuple[float, float, float, float, float | None]
"""Left, top, width, height, and the engine's confidence."""
Word = tuple[str, str, Box | None]
"""The space before it, its text, and its box. A whole line is one word where the file has no finer boxes."""

SPACE, LINE, BLOCK = " ", "\n", "\n\n"
_GAPS = ["", SPACE, LINE, BLOCK]
_LEFTWARDS, _LATIN = (
    re.compile("[\u05d0-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufefc]"),
    re.compile("[A-Za-z]"),
)
_SAMPLED = 400


@dataclass(slots=True, eq=False)
class PageText:
    """A page while it is being read."""

    number: int = 1
    width: float | None = None
    height: float | None = None
    unit: Literal["pixel", "mm10", "inch1200", "point"] = "pixel"
    image_name: str | None = None
    """As the file gives it."""
    image: str | None = None
    service: ImageService | None = None
    source: str | None = None
    """The page's own file, from the folder of the issue that names it."""
    words: list[Word] = field(default_factory=list)
    spans: dict[str | None, tuple[int, int]] = field(default_factory=dict)
    """The words of each element, by its id."""
    order: list[tuple[int, int]] = field(default_factory=list)
    """Words to be read first, where the reading order is not that of `words`."""
    pending: str = BLOCK
    """The gap before the next word."""
    _taken: bytearray | None = None

    def gap(self, gap: str) -> None:
        """The widest gap asked for comes before the next word."""
        self.pending = max(self.pending, gap, key=_GAPS.index)

    def add(self, text: str | None, box: Box | None = None) -> None:
        if text and (text := text.strip()):
            self.words.append((self.pending, text, box))
            self.pending = SPACE

    def write(self, text: str | None, box: Box | None = None) -> None:
        """Running text, in which white space only parts words."""
        if text:
            if text[0].isspace():
                self.gap(SPACE)
            if pieces := text.split():
                self.words.append((self.pending, " ".join(pieces), box))
                self.pending = SPACE if text[-1].isspace() else ""

    def write_lines(self, text: str, box: Box | None = None) -> None:
        """Running text whose line breaks count."""
        for index, line in enumerate(text.split("\n")):
            self.gap(LINE if index else "")
            self.write(line, box)

    def text(self) -> str:
        return "".join(gap + text for gap, text, _ in self.words).strip()

    def put_in_logical_order(self) -> None:
        """Some engines list the words of a right-to-left line from the left."""
        words = self.words
        if not any(map(_LEFTWARDS.search, (word[1] for word in words[:: 1 + len(words) // _SAMPLED]))):
            return
        starts = [at for at, word in enumerate(words) if at == 0 or word[0] in (LINE, BLOCK)]
        for start, end in pairwise([*starts, len(words)]):
            line = words[start:end]
            lefts = [box[0] for _, text, box in line if box and _LEFTWARDS.search(text)]
            rightwards = sum(one < other for one, other in pairwise(lefts))
            if len(lefts) >= len(line) / 2 and rightwards > (len(lefts) - 1) / 2 > 0:
                # A run of Latin words in it keeps its own direction.
                runs = [list(run) for _, run in groupby(line, lambda word: bool(_LATIN.search(word[1])))]
                ordered = (
                    word for run in runs[::-1] for word in (run if _LATIN.search(run[0][1]) else run[::-1])
                )
                words[start:end] = [(old[0], *new[1:]) for old, new in zip(line, ordered, strict=True)]

    def take(self, start: int, end: int) -> Iterator["WordRange"]:
        """Those of these words that no document has yet, so that none is doubled."""
        if self._taken is None:
            self._taken = bytearray(len(self.words))
        while (start := self._taken.find(0, start, end)) >= 0:
            stop = self._taken.find(1, start, end)
            stop = end if stop < 0 else stop
            self._taken[start:stop] = b"\1" * (stop - start)
            yield WordRange(self, start, stop)

    def rest(self) -> list["WordRange"]:
        return [left for span in [*self.order, (0, len(self.words))] for left in self.take(*span)]


class WordRange(NamedTuple):
    page: PageText
    start: int
    end: int


def compose(id: str, ranges: Iterable[WordRange], extra: dict[str, Any], **details: str | None) -> Document:
    pieces: list[str] = []
    boxes: list[WordBox] = []
    bounds: list[Page] = []
    unseen: dict[str, None] = {}
    length, last = 0, None
    new = tuple.__new__  # Twice as fast as calling WordBox, on every word of a delivery.
    for page, first, stop in ranges:
        words = page.words[first:stop]
        if words and not pieces:
            words[0] = ("", *words[0][1:])
        begin = bounds.pop().start if page is last else length + len(words[0][0]) if words else length
        for gap, text, box in words:
            start = length + len(gap)
            length = start + len(text)
            pieces += gap, text
            if box:
                boxes.append(new(WordBox, (start, length, *box)))
        bounds.append(
            Page(page.number, begin, length, page.width, page.height, page.unit, page.image, page.service)
        )
        last = page
        if page.image_name and not page.image:
            unseen[page.image_name] = None
    extra = {name: value for name, value in (extra | {"images": list(unseen)}).items() if value}
    return Document(id, "".join(pieces), extra=extra, pages=tuple(bounds), words=tuple(boxes), **details)  # type: ignore[arg-type]


def raised_number(text: str | None) -> str | None:
    """In brackets, so that the mark of note 2 does not turn 1887 into 18872. None unless it is a number."""
    return f"[{text.strip()}]" if text and re.fullmatch(r"\s*\d[\d,\s–-]*", text) else None


def scaled_confidence(value: float | None, full: float = 1) -> float | None:
    """A confidence from 0 to 1. Engines write -1 or 255 where they have none."""
    return round(value / full, 3) if value is not None and 0 <= value <= full else None


def box_around(corners: Iterable[Iterable[float | None]], confidence: float | None = None) -> Box | None:
    """`corners` are left, top, right and bottom of each part."""
    parts = [part for part in map(tuple, corners) if len(part) == 4 and None not in part]
    if not parts:
        return None
    xs: list[Any] = [x for part in parts for x in part[::2]]
    ys: list[Any] = [y for part in parts for y in part[1::2]]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys), confidence
