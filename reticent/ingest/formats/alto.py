"""ALTO 1 to 4."""

import re
from collections.abc import Iterator
from functools import lru_cache

from reticent.ingest.files.delivered import File
from reticent.ingest.files.markup import (
    LARGEST_NUMBER,
    Element,
    name_of,
    number,
    parse_xml,
    text_of,
    whole_number,
)
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, Box, PageText, scaled_confidence
from reticent.ingest.pages.reading_order import TextBox, by_row
from reticent.runtime.errors import InputError

_HYPHENS = ("-", "¬", "⸗", "\u00ad", "‐", "‑", "=")
_TENTHS_BY_DEFAULT = re.compile(r"ns-v2|ccs-gmbh|alto-(?:v?[12])[-.]", re.IGNORECASE)
"""Versions 1 and 2 measure in tenths of a millimetre unless they say otherwise."""
_SIDES = ("HPOS", "VPOS", "WIDTH", "HEIGHT")


@lru_cache(maxsize=4096)
def _confidence(text: str | None) -> float | None:
    """The standard says 0 to 1, and some engines write per cent. A page has few distinct ones."""
    value = number(text)
    return scaled_confidence(value, 100 if value and value > 1 else 1)


def _pages(file: File) -> list[PageText]:
    return pages_in(parse_xml(file, keep_space=False), file)


def pages_in(root: Element, file: File) -> list[PageText]:
    unit = (text_of(root.find("{*}Description/{*}MeasurementUnit")) or "").lower()
    if unit not in ("pixel", "mm10", "inch1200"):
        schema = " ".join([root.tag, *root.values()])
        unit = "mm10" if not unit and _TENTHS_BY_DEFAULT.search(schema) else "pixel"
    elements = root.findall("{*}Layout/{*}Page") or root.findall(".//{*}Page")
    if not elements and root.find(".//{*}String") is not None:
        elements = [root]
    if not elements:
        raise InputError(f"{file} is ALTO without a Page. Export it again.")
    image = text_of(root.find("{*}Description/{*}sourceImageInformation/{*}fileName"))
    pages = []
    for position, element in enumerate(elements, 1):
        page = PageText(position, number(element.get("WIDTH")), number(element.get("HEIGHT")), unit)  # type: ignore[arg-type]
        page.image_name = image if len(elements) == 1 else None
        reader = _Reader(page, element.tag.removesuffix(name_of(element)))
        reader.block(element)
        ids = [reference.get("REF", "") for reference in root.iterfind("{*}ReadingOrder//{*}ElementRef")]
        order = " ".join(ids).split() or _chained(reader.following)
        page.order = [page.spans[id] for id in order if id in page.spans]
        pages.append(page)
    stated = [whole_number(element.get("PHYSICAL_IMG_NR")) or 0 for element in elements]
    if min(stated) > 0 and len(set(stated)) == len(stated):
        for page, position in zip(pages, stated, strict=True):
            page.number = position
    return pages


class _Reader:
    def __init__(self, page: PageText, space: str) -> None:
        self._words, self._spans = page.words, page.spans
        self._block, self._line, self._string, self._hyphen = (
            space + name for name in ("TextBlock", "TextLine", "String", "HYP")
        )
        self._gap = BLOCK
        self._whole: str | None = None
        self._first = ""
        self.following: dict[str, str | None] = {}

    def block(self, element: Element) -> None:
        start = len(self._words)
        if element.tag == self._block:
            self.following[element.get("ID")] = element.get("IDNEXT")
        elif element.get("TYPE", "").lower() == "table" and self._read_table(element):
            for part in element, *element.iter(self._block):
                self._spans[part.get("ID")] = start, len(self._words)
            return
        for child in element:
            if child.tag == self._line:
                self._read_line(child)
            elif child.tag == self._string:
                self._read_line(element)
                break
            else:
                self._gap = BLOCK
                self.block(child)
        self._spans[element.get("ID")] = start, len(self._words)

    def _read_table(self, table: Element) -> bool:
        """By row, if its parts have places. A block is a cell, unless each is a whole column."""
        for tag in self._block, self._line:
            parts = list(table.iter(tag))
            boxes = [box for part in parts if (box := _box(part, None))]
            rows = by_row(TextBox(x, y, x + w, y + h, str(at)) for at, (x, y, w, h, _) in enumerate(boxes))
            if len(boxes) == len(parts) and len(rows) > 1 and max(map(len, rows)) > 1:
                for row in rows:
                    for at, cell in enumerate(row):
                        self._gap = SPACE if at and self._gap == LINE else self._gap
                        for line in parts[int(cell.text)].iter(self._line):
                            self._read_line(line)
                return True
        return False

    def _read_line(self, line: Element) -> None:
        """Most of a delivery's time is spent here. lxml finds names faster as bytes."""
        words, spans = self._words, self._spans
        start = count = len(words)
        gap = self._gap
        for element in line.iterchildren(self._string, self._hyphen):
            get = element.get
            text = get(b"CONTENT", "").strip()
            if element.tag == self._hyphen:
                if count > start:
                    self._hyphenate(text)
                continue
            if (half := get(b"SUBS_TYPE")) or not text:
                text = self._half(text, half, get("SUBS_CONTENT"), element)
            first = count
            if text:
                try:
                    x, y = float(get(b"HPOS")), float(get(b"VPOS"))
                    width, height = float(get(b"WIDTH")), float(get(b"HEIGHT"))
                    sound = abs(x) + abs(y) + abs(width) + abs(height) < LARGEST_NUMBER
                except (TypeError, ValueError):
                    sound = False
                sure = _confidence(get(b"WC"))
                box = (x, y, width, height, sure) if sound else _box(element, sure) or _box(line, sure)
                if "\u3000" <= text < "\ua000" and gap == SPACE and _unspaced(element, words[-1][1]):
                    gap = ""
                words.append((gap, text, box))
                gap = SPACE
                count += 1
            spans[get(b"ID")] = first, count
        spans[line.get("ID")] = start, count
        if count > start:
            self._gap = LINE

    def _half(self, text: str, half: str | None, whole: str | None, element: Element) -> str:
        """Each half stays as printed, so that the word is there once."""
        if half == "HypPart1" and text:
            self._whole = whole if text == whole else None
            self._first = text.rstrip("".join(_HYPHENS))
            mark = element.getnext()
            marked = text.endswith(_HYPHENS) or (mark is not None and mark.tag == self._hyphen)
            return text if marked or self._whole else f"{text}-"
        if half == "HypPart2":
            # Some producers put the whole word on one half, or on both.
            if self._whole and whole in (None, self._whole) and self._whole.endswith(text):
                text = ""
            elif text == whole:
                text = text.removeprefix(self._first)
            self._whole, self._first = None, ""
            return text
        return text or "".join(glyph.get("CONTENT", "") for glyph in element.iterchildren("{*}Glyph")).strip()

    def _hyphenate(self, mark: str) -> None:
        gap, text, box = self._words[-1]
        if not text.endswith(_HYPHENS) and text != self._whole:
            self._words[-1] = gap, text + (mark if mark in _HYPHENS else "-"), box


def _box(element: Element, confidence: float | None) -> Box | None:
    sides = [number(element.get(name)) for name in _SIDES]
    return None if None in sides else (*sides, confidence)  # type: ignore[return-value]


def _unspaced(string: Element, before: str) -> bool:
    """Chinese and Japanese come a character to a String, and SP is the only sign of a space."""
    return "\u3000" <= before[-1] < "\ua000" and name_of(string.getprevious()) != "SP"


def _chained(following: dict[str, str | None]) -> Iterator[str]:
    """Blocks in the order that IDNEXT gives."""
    later = set(following.values())
    for first in [id for id in following if id not in later] if later - {None} else []:
        id: str | None = first
        while id is not None and id in following:
            yield id
            id = following.pop(id)


FORMAT = FileFormat(roots=("alto",), pages=_pages)
