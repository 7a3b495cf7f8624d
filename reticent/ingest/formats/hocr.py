"""Reads hOCR, which Tesseract and Kraken write. It is parsed as HTML, since it is often not valid XML."""

import re
from statistics import fmean

from reticent.ingest.files import File
from reticent.ingest.files.markup import Element, cut_off, number, parse_html, whole_number
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, Box, PageText, box_around, scaled_confidence

_LINES = {"ocr_line", "ocrx_line", "ocr_caption", "ocr_header", "ocr_footer", "ocr_textfloat"}
_WORDS = {"ocrx_word", "ocr_word"}
_UNREAD = {"head", "script", "style", "del"}
"""Elements whose text is not read. `del` holds the readings that the engine rejected."""
_IMAGE = re.compile(r"""\bimage\s+(?:"([^"]*)"|'([^']*)'|([^;,]+))""")
_MARKER = re.compile(r"""class\s*=\s*["']?[\w ]*\bocrx?_(?:page|carea|par|line|word)\b""")


def _probe(head: FileHead) -> Match | None:
    return Match.CONTENT if head.root and _MARKER.search(head.text) else None


def _pages(file: File) -> list[PageText]:
    root = parse_html(file)
    text = file.content().replace(b"\0", b"").lower()
    if b"<body" in text and b"</body" not in text and b"</html" not in text:
        raise cut_off(file, text.decode("latin-1"))
    return pages_in(root)


def pages_in(root: Element) -> list[PageText]:
    """Return the pages under the root element of an hOCR document."""
    elements = [element for element in root.iter() if "ocr_page" in _classes(element)] or [root]
    pages = []
    for position, element in enumerate(elements, 1):
        page = PageText(position)
        if len(elements) == 1:
            page.number = (whole_number(next(iter(_property(element, "ppageno")), None)) or 0) + 1
        if box := _box(element):
            page.width, page.height = box[0] + box[2], box[1] + box[3]
        if image := _IMAGE.search(element.get("title", "")):
            page.image_name = (image[1] or image[2] or image[3] or "").strip()
        _read(element, page, None)
        pages.append(page)
    return pages


def _read(element: Element, page: PageText, box: Box | None) -> None:
    """Add the text within an element to the page. Text without a box of its own takes the `box` around it."""
    classes = _classes(element)
    start = len(page.words)
    if classes & _WORDS:
        page.gap(SPACE)
        page.add(_word(element), _box(element) or box)
    else:
        block = element.tag in ("p", "div") or "ocr_par" in classes
        gap = LINE if classes & _LINES or element.tag == "br" else BLOCK if block else ""
        box = box if "ocr_page" in classes else _box(element) or box
        page.gap(gap)
        page.write(element.text, box)
        for child in element:
            # A page that was left open holds the next one, which is read in its turn.
            if child.tag not in _UNREAD and "ocr_page" not in _classes(child):
                _read(child, page, box)
            page.write(child.tail, box)
        page.gap(gap)
    page.spans[element.get("id")] = start, len(page.words)


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _word(element: Element) -> str:
    """Return a word's text. Its characters may be elements of their own, followed by alternative readings."""
    inner = (
        ("" if child.tag in _UNREAD or child.get("id", "").startswith("lstm_choices") else _word(child))
        + (child.tail or "").strip()
        for child in element
    )
    return " ".join((element.text or "").split()) + "".join(inner)


def _box(element: Element) -> Box | None:
    if stated := _property(element, "x_wconf"):
        confidence = scaled_confidence(number(stated[0]), 100)
    elif each := [value for value in map(number, _property(element, "x_confs")) if value is not None]:
        confidence = scaled_confidence(fmean(each), 100 if max(each) > 1 else 1)
    else:
        confidence = None
    return box_around([map(number, _property(element, "bbox"))], confidence)


def _property(element: Element, name: str) -> list[str]:
    """Return the numbers of a property in an element's title, such as those of `bbox 10 20 90 40`."""
    found = re.search(rf"\b{name}\s([-\d.\s]+)", element.get("title", ""))
    return found[1].split() if found else []


FORMAT = FileFormat(probe=_probe, suffixes=(".hocr",), pages=_pages)
