"""hOCR. It is HTML by its standard, and often not well-formed XML."""

import re
from statistics import fmean

from reticent.ingest.files import File
from reticent.ingest.formats.markup import Element, cut_off, parse_html
from reticent.ingest.sheets import BLOCK, LINE, SPACE, Box, Sheet, box_around, number, share, whole_number

_LINES = {"ocr_line", "ocrx_line", "ocr_caption", "ocr_header", "ocr_footer", "ocr_textfloat"}
_WORDS = {"ocrx_word", "ocr_word"}
_UNREAD = {"head", "script", "style", "del"}
"""`del` holds the readings that the engine did not prefer."""
_IMAGE = re.compile(r"""\bimage\s+(?:"([^"]*)"|'([^']*)'|([^;,]+))""")


def read(file: File) -> list[Sheet]:
    root = parse_html(file)
    text = file.content().replace(b"\0", b"").lower()
    if b"<body" in text and b"</body" not in text and b"</html" not in text:
        raise cut_off(file, text.decode("latin-1"))
    return sheets_in(root)


def sheets_in(root: Element) -> list[Sheet]:
    pages = [page for page in root.iter() if "ocr_page" in page.get("class", "").split()] or [root]
    sheets = []
    for position, page in enumerate(pages, 1):
        sheet = Sheet(position)
        if len(pages) == 1:
            sheet.number = (whole_number(next(iter(_property(page, "ppageno")), None)) or 0) + 1
        if box := _box(page):
            sheet.width, sheet.height = box[0] + box[2], box[1] + box[3]
        if image := _IMAGE.search(page.get("title", "")):
            sheet.image_name = (image[1] or image[2] or image[3] or "").strip()
        _read(page, sheet, None)
        sheets.append(sheet)
    return sheets


def _read(element: Element, sheet: Sheet, box: Box | None) -> None:
    classes = set(element.get("class", "").split())
    start = len(sheet.words)
    if classes & _WORDS:
        sheet.gap(SPACE)
        sheet.add(_word(element), _box(element) or box)
    else:
        block = element.tag in ("p", "div") or "ocr_par" in classes
        gap = LINE if classes & _LINES or element.tag == "br" else BLOCK if block else ""
        box = box if "ocr_page" in classes else _box(element) or box
        sheet.gap(gap)
        sheet.write(element.text, box)
        for child in element:
            # A page that was left open holds the next one, which is read in its turn.
            if child.tag not in _UNREAD and "ocr_page" not in child.get("class", "").split():
                _read(child, sheet, box)
            sheet.write(child.tail, box)
        sheet.gap(gap)
    sheet.spans[element.get("id")] = start, len(sheet.words)


def _word(element: Element) -> str:
    """Characters may have elements of their own, each on a line, with their alternatives after them."""
    inner = (
        ("" if child.tag in _UNREAD or child.get("id", "").startswith("lstm_choices") else _word(child))
        + (child.tail or "").strip()
        for child in element
    )
    return " ".join((element.text or "").split()) + "".join(inner)


def _box(element: Element) -> Box | None:
    if stated := _property(element, "x_wconf"):
        confidence = share(number(stated[0]), 100)
    elif each := [value for value in map(number, _property(element, "x_confs")) if value is not None]:
        confidence = share(fmean(each), 100 if max(each) > 1 else 1)
    else:
        confidence = None
    return box_around([map(number, _property(element, "bbox"))], confidence)


def _property(element: Element, name: str) -> list[str]:
    found = re.search(rf"\b{name}\s([-\d.\s]+)", element.get("title", ""))
    return found[1].split() if found else []
