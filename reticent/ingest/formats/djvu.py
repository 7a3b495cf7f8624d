"""DjVu XML, as the Internet Archive serves it."""

from reticent.ingest.files.delivered import File
from reticent.ingest.files.markup import number, parse_xml
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.pages.page_text import BLOCK, LINE, PageText, box_around, scaled_confidence

_GAPS = {"PAGECOLUMN": BLOCK, "REGION": BLOCK, "PARAGRAPH": BLOCK, "LINE": LINE}


def _pages(file: File) -> list[PageText]:
    pages = []
    for position, element in enumerate(parse_xml(file).iter("OBJECT"), 1):
        page = PageText(position, number(element.get("width")), number(element.get("height")))
        for part in element.iter("HIDDENTEXT", *_GAPS, "WORD"):
            page.gap(_GAPS.get(part.tag, ""))
            # Left, bottom, right and top. A fifth number is the baseline.
            corners = map(number, part.get("coords", "").split(",")[:4])
            box = box_around([corners], scaled_confidence(number(part.get("x-confidence")), 100))
            page.add(
                "".join(map(str.strip, part.itertext())) if part.tag == "WORD" and len(part) else part.text,
                box,
            )
        pages.append(page)
    return pages


FORMAT = FileFormat(roots=("djvuxml",), pages=_pages)
