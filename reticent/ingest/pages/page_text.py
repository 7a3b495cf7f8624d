"""The one form in which every format writes a page, and the documents that are composed from such pages.

A reader walks its file, and calls `add` or `write` for each piece of text and `gap` at each line or block.
Articles then `take` ranges of the words, and `compose` joins ranges into a document with offsets, pages and
word boxes.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise
from typing import Any, Literal, NamedTuple

from reticent.records.documents import Document, ImageService, Page, WordBox

Box = tuple[float, float, float, float, float | None]
"""A word's left, top, width and height, and the OCR engine's confidence in it."""
Word = tuple[str, str, Box | None]
"""The gap before a word, its text and its box. A line counts as one word if the file has no finer boxes."""

SPACE, LINE, BLOCK = " ", "\n", "\n\n"
_GAPS = ["", SPACE, LINE, BLOCK]
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufefc]")
_LATIN = re.compile("[A-Za-z]")
_SAMPLED = 400
"""About this many of a page's words are checked for right-to-left letters."""


@dataclass(slots=True, eq=False)
class PageText:
    """The words of a page in the order in which they were read, with the page's size and image."""

    number: int = 1
    width: float | None = None
    height: float | None = None
    unit: Literal["pixel", "mm10", "inch1200", "point"] = "pixel"
    image_name: str | None = None
    """The name that the file gives for the page's image. `image` is where that was found."""
    image: str | None = None
    service: ImageService | None = None
    source: str | None = None
    """The path of the page's own file, relative to the manifest that lists it."""
    words: list[Word] = field(default_factory=list)
    spans: dict[str | None, tuple[int, int]] = field(default_factory=dict)
    """The range of words within each element of the file, by the element's id."""
    order: list[tuple[int, int]] = field(default_factory=list)
    """Ranges of words to put first, where the file states a reading order of its own."""
    pending: str = BLOCK
    """The gap before the next word."""
    _taken: bytearray | None = None

    def gap(self, gap: str) -> None:
        """Ask for a gap before the next word. Of the gaps that are asked for, the widest is used."""
        self.pending = max(self.pending, gap, key=_GAPS.index)

    def add(self, text: str | None, box: Box | None = None) -> None:
        """Add a word or a line, to be followed by at least a space. Blank text is ignored."""
        if text and (text := text.strip()):
            self.words.append((self.pending, text, box))
            self.pending = SPACE

    def write(self, text: str | None, box: Box | None = None) -> None:
        """Add running text. Its white space is collapsed, and the next text may continue its last word."""
        if text:
            if text[0].isspace():
                self.gap(SPACE)
            if pieces := text.split():
                self.words.append((self.pending, " ".join(pieces), box))
                self.pending = SPACE if text[-1].isspace() else ""

    def write_lines(self, text: str, box: Box | None = None) -> None:
        """Add running text as `write` does, but keep its line breaks."""
        for index, line in enumerate(text.split("\n")):
            self.gap(LINE if index else "")
            self.write(line, box)

    def text(self) -> str:
        return "".join(gap + text for gap, text, _ in self.words).strip()

    def put_in_logical_order(self) -> None:
        """Reverse the right-to-left lines whose words the engine listed from the left."""
        words = self.words
        if not any(map(_RIGHT_TO_LEFT.search, (word[1] for word in words[:: 1 + len(words) // _SAMPLED]))):
            return
        starts = [at for at, word in enumerate(words) if at == 0 or word[0] in (LINE, BLOCK)]
        for start, end in pairwise([*starts, len(words)]):
            line = words[start:end]
            lefts = [box[0] for _, text, box in line if box and _RIGHT_TO_LEFT.search(text)]
            rightwards = sum(one < other for one, other in pairwise(lefts))
            if len(lefts) >= len(line) / 2 and rightwards > (len(lefts) - 1) / 2 > 0:
                # A run of Latin words in it keeps its own direction.
                runs = [list(run) for _, run in groupby(line, lambda word: bool(_LATIN.search(word[1])))]
                runs = [run if _LATIN.search(run[0][1]) else run[::-1] for run in reversed(runs)]
                ordered = chain.from_iterable(runs)
                words[start:end] = [(old[0], *new[1:]) for old, new in zip(line, ordered, strict=True)]

    def take(self, start: int, end: int) -> Iterator["WordRange"]:
        """Yield the parts of a range that no document has taken yet, and mark them as taken."""
        if self._taken is None:
            self._taken = bytearray(len(self.words))
        while (start := self._taken.find(0, start, end)) >= 0:
            stop = self._taken.find(1, start, end)
            stop = end if stop < 0 else stop
            self._taken[start:stop] = b"\1" * (stop - start)
            yield WordRange(self, start, stop)

    def rest(self) -> list["WordRange"]:
        """Take all the words that are left, in reading order."""
        return [left for span in [*self.order, (0, len(self.words))] for left in self.take(*span)]


class WordRange(NamedTuple):
    """The words of a page from the index `start` up to, but not including, `end`."""

    page: PageText
    start: int
    end: int


def compose(id: str, ranges: Iterable[WordRange], extra: dict[str, Any], **details: str | None) -> Document:
    """Join ranges of words into a document, with a box for each word and the bounds of each page.

    `details` are fields of the document, such as its date. Empty `extra` fields are dropped, and images that
    were named but not found are listed in the field `images`.
    """
    pieces: list[str] = []
    boxes: list[WordBox] = []
    bounds: list[Page] = []
    missing_images: dict[str, None] = {}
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
        size = page.width, page.height, page.unit
        bounds.append(Page(page.number, begin, length, *size, page.image, page.service))
        last = page
        if page.image_name and not page.image:
            missing_images[page.image_name] = None
    extra = {name: value for name, value in (extra | {"images": list(missing_images)}).items() if value}
    return Document(id, "".join(pieces), extra=extra, pages=tuple(bounds), words=tuple(boxes), **details)  # type: ignore[arg-type]


def raised_number(text: str | None) -> str | None:
    """Bracket a superscript number, so that note 2 does not turn 1887 into 18872. Other text is None."""
    return f"[{text.strip()}]" if text and re.fullmatch(r"\s*\d[\d,\s–-]*", text) else None


def scaled_confidence(value: float | None, full: float = 1) -> float | None:
    """Scale a confidence out of `full` to one from 0 to 1. Engines write -1 or 255 for none."""
    return round(value / full, 3) if value is not None and 0 <= value <= full else None


def box_around(corners: Iterable[Iterable[float | None]], confidence: float | None = None) -> Box | None:
    """Return the box around some parts, each given as left, top, right and bottom, or None if none is."""
    parts = [part for part in map(tuple, corners) if len(part) == 4 and None not in part]
    if not parts:
        return None
    xs: list[Any] = [x for part in parts for x in part[::2]]
    ys: list[Any] = [y for part in parts for y in part[1::2]]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys), confidence
