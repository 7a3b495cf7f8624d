"""Page images, read by Tesseract."""

from collections.abc import Iterator
from functools import partial

from lxml import etree
from PIL import Image, ImageOps, ImageSequence

from reticent.ingest.files import Claim, File, NoDocuments, ReadResult
from reticent.ingest.formats import hocr
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.pages.articles import Issue, issue_documents
from reticent.ingest.pages.orientation import read_upright
from reticent.ingest.pages.page_text import PageText
from reticent.ingest.pairing.linked_files import image_location
from reticent.ingest.pairing.page_files import copies
from reticent.models import tesseract
from reticent.runtime.errors import InputError, ModelError

_LANGUAGES_AT_ONCE = 4
_REDUCED = 254
"""The TIFF tag whose lowest bit marks a smaller copy of another frame."""
_DAMAGED = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


def _read(file: File) -> Iterator[ReadResult]:
    pages = _pages(file)
    if not any(page.words for page in pages):
        raise NoDocuments("an image in which Tesseract found no text")
    yield from map(Claim, copies(file, pages))
    yield from issue_documents(file, Issue(file.id), pages, alone=True)


def _pages(file: File) -> list[PageText]:
    pages: list[PageText] = []
    reporting = file.reporting("cannot be read as an image: {}. Save it again, or smaller.", *_DAMAGED)
    with file.open() as stream, reporting, Image.open(stream) as image:
        for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            if not (pages and getattr(frame, "tag_v2", {}).get(_REDUCED, 0) & 1):
                pages.append(ocr(ImageOps.exif_transpose(frame), file))
                pages[-1].number = len(pages)
    pages[0].image, pages[0].image_name = image_location(file, [file.path]), file.name
    return pages


def ocr(image: Image.Image, file: File, *, column: bool = False) -> PageText:
    """Read a page with OCR, whichever way up it lies. A `column` is upright, and has no layout."""
    read = partial(_recognised, file=file, column=column)
    return read(image) if column else read_upright(image, read)


def _recognised(image: Image.Image, file: File, column: bool) -> PageText:
    """Read an image with Tesseract.

    Without --ocr-languages, all installed languages are used if they are few, and else English.
    """
    try:
        installed = tesseract.installed_models()
        default = installed if 0 < len(installed) <= _LANGUAGES_AT_ONCE else ["eng"]
        languages = file.settings.ocr_languages or "+".join(default)
        found = tesseract.recognise([image], languages, *(["--psm", "6"] if column else []))
    except ModelError as error:
        raise InputError(f"{file} has a page without text, which cannot be read. {error}") from error
    page = hocr.pages_in(etree.fromstring(found, etree.HTMLParser(encoding="utf-8")))[0]
    page.image_name = None
    return page


FORMAT = FileFormat(
    signature=rb"\x89PNG|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]|GIF8[79]a|RIFF....WEBP|BM....\x00{4}"
    rb"|\x00\x00\x00\x0cjP  |\xffO\xffQ|P[456]\n(?:#[^\n]*\n)*\d+ \d+\n",
    suffixes=(".png", ".jpg", ".jpeg", ".jp2", ".tif", ".tiff"),
    suffix_match=None,
    other_suffixes=(".gif", ".bmp", ".webp", ".pbm", ".pgm", ".ppm"),
    read=_read,
    pages=_pages,
)
