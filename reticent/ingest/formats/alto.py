"""Reads ALTO, versions 1 to 4, in which most libraries deliver the OCR of a page."""

import re
from collections.abc import Iterator
from functools import lru_cache

from reticent.ingest.files import File, markup
from reticent.ingest.files.markup import LARGEST_NUMBER, Element, name_of, number, numbers, text_of
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, Box, PageText, scaled_confidence
from reticent.ingest.pages.reading_order import TextBox, by_row
from reticent.runtime.errors import InputError

_HYPHENS = ("-", "¬", "⸗", "\u00ad", "‐", "‑", "=")
_TENTHS_BY_DEFAULT = re.compile(r"ns-v2|ccs-gmbh|alto-(?:v?[12])[-.]", re.IGNORECASE)
"""Versions 1 and 2 measure in tenths of a millimetre unless they say otherwise."""


@lru_cache(maxsize=4096)
def _confidence(text: str | None) -> float | None:
    """Read a word's confidence. The standard says 0 to 1, but some engines write a percentage."""
    value = number(text)
    return scaled_confidence(value, 100 if value and value > 1 else 1)


def _pages(file: File) -> list[PageText]:
    return pages_in(markup.parse_xml(file, keep_space=False), file)


def pages_in(root: Element, file: File) -> list[PageText]:
    """Return the pages under an ALTO root element, which may also be embedded in a METS."""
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
        width, height = numbers(element, "WIDTH", "HEIGHT")
        page = PageText(position, width, height, unit)  # type: ignore[arg-type]
        page.image_name = image if len(elements) == 1 else None
        reader = _PageReader(page, element.tag.removesuffix(name_of(element)))
        reader.block(element)
        ids = [reference.get("REF", "") for reference in root.iterfind("{*}ReadingOrder//{*}ElementRef")]
        order = " ".join(ids).split() or _chained(reader.following)
        page.order = [page.spans[id] for id in order if id in page.spans]
        pages.append(page)
    stated = [markup.whole_number(element.get("PHYSICAL_IMG_NR")) or 0 for element in elements]
    if min(stated) > 0 and len(set(stated)) == len(stated):
        for page, position in zip(pages, stated, strict=True):
            page.number = position
    return pages


class _PageReader:
    """Adds the words of one ALTO page to a `PageText`, and notes which words each element holds."""

    def __init__(self, page: PageText, namespace: str) -> None:
        self._words, self._spans = page.words, page.spans
        self._block, self._line, self._string, self._hyphen = (
            namespace + name for name in ("TextBlock", "TextLine", "String", "HYP")
        )
        self._gap = BLOCK
        self._whole_word: str | None = None
        self._first_half = ""
        self.following: dict[str, str | None] = {}

    def block(self, element: Element) -> None:
        """Read an element that holds lines or further blocks."""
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
        """Read a table row by row, and say whether its blocks or its lines formed a grid."""
        for tag in self._block, self._line:
            parts = list(table.iter(tag))
            boxes = [box for part in parts if (box := _box(part, None))]
            rows = by_row(TextBox.of(box, str(at)) for at, box in enumerate(boxes))
            if len(boxes) == len(parts) and len(rows) > 1 and max(map(len, rows)) > 1:
                for row in rows:
                    for at, cell in enumerate(row):
                        self._gap = SPACE if at and self._gap == LINE else self._gap
                        for line in parts[int(cell.text)].iter(self._line):
                            self._read_line(line)
                return True
        return False

    def _read_line(self, line: Element) -> None:
        """Add a line's words. This is the hottest loop, and lxml finds names faster as bytes."""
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
                text = self._printed_text(text, half, get("SUBS_CONTENT"), element)
            first = count
            if text:
                try:
                    x, y = float(get(b"HPOS")), float(get(b"VPOS"))
                    width, height = float(get(b"WIDTH")), float(get(b"HEIGHT"))
                    valid = abs(x) + abs(y) + abs(width) + abs(height) < LARGEST_NUMBER
                except (TypeError, ValueError):
                    valid = False
                confidence = _confidence(get(b"WC"))
                if valid:
                    box: Box | None = x, y, width, height, confidence
                else:
                    box = _box(element, confidence) or _box(line, confidence)
                if "\u3000" <= text < "\ua000" and gap == SPACE and _unspaced(element, words[-1][1]):
                    gap = ""
                words.append((gap, text, box))
                gap = SPACE
                count += 1
            spans[get(b"ID")] = first, count
        spans[line.get("ID")] = start, count
        if count > start:
            self._gap = LINE

    def _printed_text(self, text: str, half: str | None, whole: str | None, element: Element) -> str:
        """Return the text of half a hyphenated word as printed, or of a word given as glyphs."""
        if half == "HypPart1" and text:
            self._whole_word = whole if text == whole else None
            self._first_half = text.rstrip("".join(_HYPHENS))
            mark = element.getnext()
            marked = text.endswith(_HYPHENS) or (mark is not None and mark.tag == self._hyphen)
            return text if marked or self._whole_word else f"{text}-"
        if half == "HypPart2":
            # Some producers put the whole word on one half, or on both.
            if self._whole_word and whole in (None, self._whole_word) and self._whole_word.endswith(text):
                text = ""
            elif text == whole:
                text = text.removeprefix(self._first_half)
            self._whole_word, self._first_half = None, ""
            return text
        return text or "".join(glyph.get("CONTENT", "") for glyph in element.iterchildren("{*}Glyph")).strip()

    def _hyphenate(self, mark: str) -> None:
        """Add the hyphen of a HYP element to the last word, unless it has one or is whole."""
        gap, text, box = self._words[-1]
        if not text.endswith(_HYPHENS) and text != self._whole_word:
            self._words[-1] = gap, text + (mark if mark in _HYPHENS else "-"), box


def _box(element: Element, confidence: float | None) -> Box | None:
    sides = numbers(element, "HPOS", "VPOS", "WIDTH", "HEIGHT")
    return None if None in sides else (*sides, confidence)  # type: ignore[return-value]


def _unspaced(string: Element, before: str) -> bool:
    """Say whether a Chinese or Japanese character joins the last one, as it does with no SP between them."""
    return "\u3000" <= before[-1] < "\ua000" and name_of(string.getprevious()) != "SP"


def _chained(following: dict[str, str | None]) -> Iterator[str]:
    """Yield the blocks' ids in the order that their IDNEXT attributes give."""
    later = set(following.values())
    for first in [id for id in following if id not in later] if later - {None} else []:
        id: str | None = first
        while id is not None and id in following:
            yield id
            id = following.pop(id)


FORMAT = FileFormat(roots=("alto",), pages=_pages)
