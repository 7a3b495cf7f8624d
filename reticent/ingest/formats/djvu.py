"""Reads DjVu XML, in which the Internet Archive serves OCR."""

from reticent.ingest.files import File
from reticent.ingest.files.markup import number, numbers, parse_xml
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.pages.page_text import BLOCK, LINE, PageText, box_around, scaled_confidence

_GAPS = {"PAGECOLUMN": BLOCK, "REGION": BLOCK, "PARAGRAPH": BLOCK, "LINE": LINE}


def _pages(file: File) -> list[PageText]:
    pages = []
    for position, element in enumerate(parse_xml(file).iter("OBJECT"), 1):
        page = PageText(position, *numbers(element, "width", "height"))
        for part in element.iter("HIDDENTEXT", *_GAPS, "WORD"):
            page.gap(_GAPS.get(part.tag, ""))
            # The numbers are left, bottom, right and top. A fifth is the baseline.
            corners = map(number, part.get("coords", "").split(",")[:4])
            box = box_around([corners], scaled_confidence(number(part.get("x-confidence")), 100))
            has_characters = part.tag == "WORD" and len(part)
            page.add("".join(map(str.strip, part.itertext())) if has_characters else part.text, box)
        pages.append(page)
    return pages


FORMAT = FileFormat(roots=("djvuxml",), pages=_pages)
