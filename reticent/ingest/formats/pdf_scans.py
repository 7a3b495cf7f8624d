"""Reads PDF pages that are scans, on which the only text may be a library's stamp or download notice."""

import logging
import math
from typing import Any

from pypdfium2 import raw

from reticent.ingest.files import File
from reticent.ingest.formats.image import ocr
from reticent.ingest.pages.orientation import is_read
from reticent.ingest.pages.page_text import BLOCK, LINE, Box, PageText, Word
from reticent.ingest.pairing.renditions import NOTICE_WORDS
from reticent.runtime.errors import InputError

_log = logging.getLogger(__name__)
_SCALE = 300 / 72
_MOST_PIXELS = 80e6
_STAMP_WORDS, _NOTICE_LINES = 20, 12
_FEWEST_NEW = 3
"""OCR must add this many words to a text layer. Tesseract finds one or two in many a photograph."""


def with_scanned_text(source: Any, layer: PageText, file: File) -> PageText:
    """Return a PDF page's text `layer`, with the words that OCR finds if the layer lacks them."""
    if not _may_lack_text(source, layer):
        return layer
    scale = min(_SCALE, math.sqrt(_MOST_PIXELS / max(math.prod(source.get_size()), 1)))
    try:
        scanned = ocr(source.render(scale, grayscale=True).to_pil(), file)
    except InputError as error:
        if not layer.words:
            raise
        _log.warning("Only the few words of a scan's text layer were read. %s", error)
        return layer
    if not layer.words:
        return scanned
    # The layer's own words are exact, so they replace what Tesseract made of them.
    exact = [(gap, text, _scaled(box, scale)) for gap, text, box in layer.words if box]
    covered = [any(_holds(box, word) for _, _, box in exact) for word in scanned.words]
    new = [word for word, known in zip(scanned.words, covered, strict=True) if not known]
    if sum(map(is_read, new)) < _FEWEST_NEW and len(new) <= 2 * len(exact):
        return layer
    new[0] = BLOCK, *new[0][1:]
    scanned.words = [*exact, *new] if covered[0] else [*new, *exact]
    return scanned


def _may_lack_text(source: Any, layer: PageText) -> bool:
    """Say whether a page has no text, or only a stamp or notice on top of a large picture."""
    if not layer.words:
        return next(source.get_objects(), None) is not None
    lines = sum(word[0] in (LINE, BLOCK) for word in layer.words)
    stamp = len(layer.words) <= _STAMP_WORDS
    if not stamp and (len(layer.words) > NOTICE_WORDS or lines > _NOTICE_LINES):
        return False
    area, pictures = math.prod(source.get_size()), list(source.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    if sum(math.prod(picture.get_px_size()) for picture in pictures) <= area:
        return False
    # Invisible text is the OCR of the scan beneath it, however little the page holds.
    modes = map(raw.FPDFTextObj_GetTextRenderMode, source.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return stamp or (raw.FPDF_TEXTRENDERMODE_INVISIBLE not in modes and sum(map(_area, pictures)) > area / 3)


def _area(picture: Any) -> float:
    """Return a picture's area on the page. One within a form is measured in the form's own units."""
    left, bottom, right, top = picture.get_bounds()
    area = (right - left) * (top - bottom)
    while picture := picture.container:
        a, b, c, d, _, _ = picture.get_matrix().get()
        area *= abs(a * d - b * c)
    return float(area)


def _scaled(box: Box, scale: float) -> Box:
    left, top, width, height = (round(side * scale, 2) for side in box[:4])
    return left, top, width, height, box[4]


def _holds(box: Box, word: Word) -> bool:
    """Say whether a word's centre lies in a box, or just beside it."""
    if not (inner := word[2]):
        return False
    x, y = inner[0] + inner[2] / 2, inner[1] + inner[3] / 2
    return box[0] - box[3] / 2 <= x <= box[0] + box[2] + box[3] / 2 and box[1] <= y <= box[1] + box[3]
