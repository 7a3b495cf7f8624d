"""Reads PAGE XML from 2010 on, which Transkribus, OCR-D and most ground truth use."""

import re
from collections.abc import Iterable, Iterator

from reticent.ingest.files import File
from reticent.ingest.files.markup import Element, name_of, number, numbers, parse_xml, whole_number
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, Box, PageText, box_around, scaled_confidence
from reticent.runtime.errors import InputError

_REGIONS = ("{*}TextRegion", "{*}TableCell")
_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{[^}]*?index:\s*(\d+)")


def _pages(file: File) -> list[PageText]:
    root = parse_xml(file)
    element = root.find("{*}Page")
    if element is None:
        raise InputError(f"{file} is PAGE without a Page. Export it again.")
    page = PageText(1, *numbers(element, "imageWidth", "imageHeight"))
    page.image_name = element.get("imageFilename")
    if (transkribus := root.find("{*}Metadata/{*}TranskribusMetadata")) is not None:
        page.number = whole_number(transkribus.get("pageNr")) or 1
    for region in _by_index(element):
        _region(region, page)
    order = [id for group in element.iterfind("{*}ReadingOrder") for id in _references(group)]
    page.order = [page.spans[id] for id in order if id in page.spans]
    return [page]


def _references(group: Element) -> Iterator[str]:
    """Yield the ids of the regions in a reading order, whose groups may be nested."""
    for member in _by_index(group):
        yield from _references(member)
    if id := group.get("regionRef"):
        yield id


def _region(region: Element, page: PageText) -> None:
    """Add a region's lines to the page, then its table cells by row, then its other regions."""
    if not name_of(region).endswith(("Region", "TableCell")):
        return
    start, row = len(page.words), -1
    page.gap(BLOCK)
    lines = [(line, _line_text(line)) for line in _by_index(region.iterchildren("{*}TextLine"))]
    own = _reading(region)[0]
    finer = "".join(text for _, text in lines)
    nested = any(_line_text(inner) for inner in region.iterdescendants(*_REGIONS))
    # A region repeats its lines' text. Its own is used only if some lines lack theirs and it is longer.
    gaps = not lines or not all(text for _, text in lines)
    if gaps and not nested and _size(own) > _size(finer):
        for text in own.splitlines():
            page.add(text, _box(region))
            page.gap(LINE)
    else:
        for line, text in lines:
            _line(line, text, page)
    cells = {inner: place for inner in region if (place := _cell_place(inner))}
    others = [inner for inner in _by_index(region) if inner not in cells]
    for inner in [*sorted(cells, key=cells.__getitem__), *others]:
        first = len(page.words)
        _region(inner, page)
        if inner in cells and start < first < len(page.words):
            page.words[first] = (SPACE if cells[inner][0] == row else LINE, *page.words[first][1:])
        row = cells[inner][0] if inner in cells and first < len(page.words) else row
    # A reading order may list a table's cells by column, so each stands for the whole table.
    for part in region, *cells:
        page.spans[part.get("id")] = start, len(page.words)


def _cell_place(region: Element) -> tuple[int, int] | None:
    """Return a table cell's row and column, as either PAGE or Transkribus gives them."""
    role = region.find("{*}Roles/{*}TableCellRole")
    cell, names = (region, ("row", "col")) if role is None else (role, ("rowIndex", "columnIndex"))
    row, column = (whole_number(cell.get(name)) for name in names)
    return None if row is None or column is None else (row, column)


def _line(line: Element, text: str, page: PageText) -> None:
    """Add a line word by word if its words agree with its `text`, and otherwise as a whole."""
    start = len(page.words)
    words = [(word, piece) for word in line.iterchildren("{*}Word") if (piece := _word_text(word))]
    if words and "".join(piece for _, piece in words).replace(" ", "") == text.replace(" ", ""):
        for word, piece in words:
            # Punctuation is often a Word of its own, and only the line knows where the spaces are.
            if len(page.words) > start and not text.startswith(" "):
                page.pending = ""
            page.add(piece, _box(word))
            text = text.lstrip()[len(piece) :]
    else:
        page.add(text, _box(line))
    page.spans[line.get("id")] = start, len(page.words)
    page.gap(LINE)


def _line_text(line: Element) -> str:
    """Return the text of a line or region: its own, or else that of its words or lines."""
    words = (_word_text(word) for word in line.iter("{*}Word"))
    lines = (_reading(inner)[0] for inner in line.iterchildren("{*}TextLine"))
    return _reading(line)[0] or " ".join(filter(None, words)) or " ".join(filter(None, lines))


def _word_text(word: Element) -> str:
    return _reading(word)[0] or "".join(_reading(glyph)[0] for glyph in word.iterchildren("{*}Glyph"))


def _reading(element: Element) -> tuple[str, float | None]:
    """Return an element's text and confidence. Of several readings, that with the lowest index counts."""
    for reading in _by_index(element.iterchildren("{*}TextEquiv")):
        text = reading.findtext("{*}Unicode") or reading.findtext("{*}PlainText") or ""
        return text.strip(), scaled_confidence(number(reading.get("conf")))
    return "", None


def _box(element: Element) -> Box | None:
    outline = element.find("{*}Coords")
    if outline is None:
        return None
    points = [point.split(",") for point in outline.get("points", "").split()]
    points += [[point.get("x"), point.get("y")] for point in outline]
    return box_around((list(map(number, point)) * 2 for point in points), _reading(element)[1])


def _by_index(elements: Iterable[Element]) -> list[Element]:
    """Sort elements by the index that PAGE or Transkribus gives them. Those without one come last."""

    def index(element: Element) -> tuple[bool, int]:
        custom = _CUSTOM_INDEX.search(element.get("custom", ""))
        stated = whole_number(element.get("index") or (custom[1] if custom else None))
        return stated is None, stated or 0

    return sorted(elements, key=index)


def _size(text: str) -> int:
    return len("".join(text.split()))


FORMAT = FileFormat(roots=("pcgts",), pages=_pages)
