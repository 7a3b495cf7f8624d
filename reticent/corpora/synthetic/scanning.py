"""Makes OCR twins with real errors: each text is printed, worn, and read by Tesseract."""

import unicodedata
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PIL import ImageFont

from reticent.corpora.synthetic.printing import Font, font_file, lines_of, typeset, worn
from reticent.ingest.files import File
from reticent.ingest.formats.image import ocr
from reticent.models.tesseract import model_of
from reticent.records.documents import Document
from reticent.runtime.cores import cores
from reticent.runtime.errors import InputError, UsageError
from reticent.runtime.progress import progress
from reticent.settings.ingest import Ingest
from reticent.text.language import detect

_SIZE, _LINES_A_PAGE = 26, 60


def scanned_twins(
    clean: Mapping[str, Document], wear: float, seed: int, source: Path, settings: Ingest
) -> dict[str, Document]:
    """Print and read each document. Those that state no language are read in their commonest one."""
    if not 0 <= wear <= 2:
        raise UsageError(f"A wear of {wear:g} is not possible. Give one from 0, a fair copy, to 2.")
    unstated = Counter(detect(one.text) for one in clean.values() if not one.language)
    usual = next((language for language, _ in unstated.most_common() if language), "en")

    def scanned(document: Document) -> Document:
        languages = settings.ocr_languages or model_of(document.language or usual)
        file = File(
            source, source.parent, settings.model_copy(update={"ocr_languages": languages}), named=True
        )
        font, pages = _font(document, source), []
        lines = list(lines_of(document.text, font))
        for first in range(0, len(lines), _LINES_A_PAGE):
            page, _ = typeset(lines[first : first + _LINES_A_PAGE], font)
            page = worn(page, (), wear, zlib.crc32(f"{seed}/{document.id}/{first}".encode()))
            page.info["dpi"] = 200, 200
            pages.append(ocr(page, file, column=True).text())
        return replace(document, text="\n".join(pages), pages=(), words=())

    twins = {}
    with progress("Scanning", len(clean)) as advance:
        for twin in cores("scanning").map(scanned, clean.values()):
            twins[twin.id] = twin
            advance(1)
    return twins


def _font(document: Document, source: Path) -> Font:
    """Load a font for the document, or raise `InputError` if it cannot be typeset."""
    letters = [one for one in document.text if one.isalpha()]
    if sum(unicodedata.bidirectional(one) in ("R", "AL") for one in letters) > len(letters) / 2:
        raise InputError(
            f'{source}: "{document.id}" runs from right to left, which is not typeset. Leave out --scan.'
        )
    font = ImageFont.truetype(font_file(frozenset(letters)), _SIZE)
    blank = bytes(font.getmask("\U0010ffff"))
    lacking = {one for one in set(letters) if bytes(font.getmask(one)) == blank}
    # A stray foreign name may print as boxes, as it might in a real composing room.
    if sum(one in lacking for one in letters) > len(letters) / 5:
        raise InputError(
            f'{source}: no installed font has the letters of "{document.id}", such as "{min(lacking)}". '
            "Install one, such as fonts-noto-core or fonts-noto-cjk."
        )
    return font
