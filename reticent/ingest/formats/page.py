"""PAGE XML, from 2010 on."""

import re
from collections.abc import Iterable, Iterator

from reticent.core.errors import InputError
from reticent.ingest.files import File
from reticent.ingest.formats.markup import Element, name_of, parse_xml
from reticent.ingest.sheets import BLOCK, LINE, Box, Sheet, box_around, number, share, whole_number

_REGIONS = ("{*}TextRegion", "{*}TableCell")
_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{[^}]*?index:\s*(\d+)")


def read(file: File) -> list[Sheet]:
    root = parse_xml(file)
    page = root.find("{*}Page")
    if page is None:
        raise InputError(f"{file} is PAGE without a Page. Export it again.")
    sheet = Sheet(1, number(page.get("imageWidth")), number(page.get("imageHeight")))
    sheet.image_name = page.get("imageFilename")
    if (transkribus := root.find("{*}Metadata/{*}TranskribusMetadata")) is not None:
        sheet.number = whole_number(transkribus.get("pageNr")) or 1
    for region in _by_index(page):
        _region(region, sheet)
    order = [id for group in page.iterfind("{*}ReadingOrder") for id in _references(group)]
    sheet.order = [sheet.spans[id] for id in order if id in sheet.spans]
    return [sheet]


def _references(group: Element) -> Iterator[str]:
    for member in _by_index(group):
        yield from _references(member)
    if id := group.get("regionRef"):
        yield id


def _region(region: Element, sheet: Sheet) -> None:
    if not name_of(region).endswith(("Region", "TableCell")):
        return
    start = len(sheet.words)
    sheet.gap(BLOCK)
    lines = [(line, _line_text(line)) for line in _by_index(region.iterchildren("{*}TextLine"))]
    own = _reading(region)[0]
    finer = "".join(text for _, text in lines)
    nested = any(_line_text(inner) for inner in region.iterdescendants(*_REGIONS))
    # The same text repeats at each level. The finest is taken, unless it has gaps that the region's has not.
    if (
        own
        and not nested
        and not all(text for _, text in lines or [(None, "")])
        and _size(own) > _size(finer)
    ):
        for text in own.splitlines():
            sheet.add(text, _box(region))
            sheet.gap(LINE)
    else:
        for line, text in lines:
            _line(line, text, sheet)
    for inner in _by_index(region):
        _region(inner, sheet)
    sheet.spans[region.get("id")] = start, len(sheet.words)


def _line(line: Element, text: str, sheet: Sheet) -> None:
    start = len(sheet.words)
    words = [(word, piece) for word in line.iterchildren("{*}Word") if (piece := _word_text(word))]
    if words and "".join(piece for _, piece in words).replace(" ", "") == text.replace(" ", ""):
        for word, piece in words:
            # Punctuation is often a Word of its own, and only the line knows where the spaces are.
            if len(sheet.words) > start and not text.startswith(" "):
                sheet.pending = ""
            sheet.add(piece, _box(word))
            text = text.lstrip()[len(piece) :]
    else:
        sheet.add(text, _box(line))
    sheet.spans[line.get("id")] = start, len(sheet.words)
    sheet.gap(LINE)


def _line_text(line: Element) -> str:
    words = (_word_text(word) for word in line.iter("{*}Word"))
    lines = (_reading(inner)[0] for inner in line.iterchildren("{*}TextLine"))
    return _reading(line)[0] or " ".join(filter(None, words)) or " ".join(filter(None, lines))


def _word_text(word: Element) -> str:
    return _reading(word)[0] or "".join(_reading(glyph)[0] for glyph in word.iterchildren("{*}Glyph"))


def _reading(element: Element) -> tuple[str, float | None]:
    """Of several readings, the one with the lowest index is the text."""
    for reading in _by_index(element.iterchildren("{*}TextEquiv")):
        text = reading.findtext("{*}Unicode") or reading.findtext("{*}PlainText") or ""
        return text.strip(), share(number(reading.get("conf")))
    return "", None


def _box(element: Element) -> Box | None:
    outline = element.find("{*}Coords")
    if outline is None:
        return None
    points = [point.split(",") for point in outline.get("points", "").split()]
    points += [[point.get("x"), point.get("y")] for point in outline]
    return box_around((list(map(number, point)) * 2 for point in points), _reading(element)[1])


def _by_index(elements: Iterable[Element]) -> list[Element]:
    def index(element: Element) -> tuple[bool, int]:
        custom = _CUSTOM_INDEX.search(element.get("custom", ""))
        stated = whole_number(element.get("index") or (custom[1] if custom else None))
        return stated is None, stated or 0

    return sorted(elements, key=index)


def _size(text: str) -> int:
    return len("".join(text.split()))
