"""Reads a PDF's text layer in column order. `pdf_scans` reads the pages that are only scans."""

import html
import math
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from statistics import mode
from typing import Any
from unicodedata import bidirectional

import pypdfium2
from pypdfium2 import raw

from reticent.ingest.files import Claim, File, ReadResult
from reticent.ingest.formats.pdf_scans import with_scanned_text
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.metadata.issue_labels import split_label
from reticent.ingest.pages.articles import Issue, issue_documents
from reticent.ingest.pages.page_text import PageText
from reticent.ingest.pages.reading_order import TextBox, lay_out, turn_words
from reticent.ingest.pairing.linked_files import image_location, is_image, sidecar_images
from reticent.ingest.pairing.page_files import copies
from reticent.runtime.errors import InputError

_LINE_END_HYPHENS = "\x02\ufffe"
_QUARTER = math.pi / 2
_LEVEL = math.cos(0.2)
"""Text counts as level if it is tilted by less than 0.2 radians."""
_SAMPLED = 7
"""The direction of a page's text is judged from one letter in this many."""
_XMP_TITLE = re.compile(rb"<dc:title>\s*<rdf:Alt>\s*<rdf:li[^>]*>([^<]{1,500})<")
_XMP_REACH = 1 << 20


def _probe(head: FileHead) -> Match | None:
    """Recognise a PDF that has other bytes before its signature, as viewers do."""
    return Match.LATE_SIGNATURE if head.file.suffix == ".pdf" and b"%PDF-" in head.content[:1024] else None


def _read(file: File) -> Iterator[ReadResult]:
    pages, failures = _load(file)
    yield from map(file.failed, dict.fromkeys(failures))
    alone = len(pages) == 1 and not failures
    if alone and (scans := sidecar_images(file)):
        pages[0].image = image_location(file, scans)
        yield from map(Claim, scans)
    yield from (Claim(path) for path in copies(file, pages) if not failures and not is_image(path.name))
    yield from issue_documents(file, _issue(file), pages, alone=alone)


def _pages(file: File) -> list[PageText]:
    pages, failures = _load(file)
    if failures:
        raise InputError(failures[0])
    return pages


def _load(file: File) -> tuple[list[PageText], list[str]]:
    """Return the pages that can be read, and a message for each of the others."""
    pages, failures = [], []
    locked = file.reporting("cannot be opened: {} Copy it again, without a password.", pypdfium2.PdfiumError)
    with file.open() as stream, locked, closing(pypdfium2.PdfDocument(stream)) as document:
        for index in range(len(document)):
            try:
                with closing(document[index]) as source:
                    pages.append(_page(source, file))
                pages[-1].number = index + 1
            except InputError as error:
                failures.append(str(error))
            except pypdfium2.PdfiumError as error:
                failures.append(f"{file}, page {index + 1} is damaged: {error} Copy the file again.")
    return pages, failures


def _page(source: Any, file: File) -> PageText:
    width, height = source.get_size()
    page = PageText(1, round(width, 2), round(height, 2), "point")
    _read_layer(source, page)
    return with_scanned_text(source, page, file)


def _read_layer(source: Any, page: PageText) -> None:
    """Lay out the text layer as if the page were turned level, then turn the boxes as the page is shown."""
    frame = source.get_bbox()
    with closing(source.get_textpage()) as text:
        angles = (raw.FPDFText_GetCharAngle(text, index) for index in range(0, text.count_chars(), _SAMPLED))
        turns = mode([round(-angle / _QUARTER) % 4 for angle in angles] or [0])
        lay_out(list(_words(text, frame, turns)), page)
    size = (frame[2] - frame[0], frame[3] - frame[1])[:: -1 if turns % 2 else 1]
    if further := (source.get_rotation() // 90 - turns) % 4:
        turn_words(page, size, further)


def _words(text: Any, frame: tuple[float, ...], turns: int) -> Iterator[TextBox]:
    """Yield a text layer's words as they are drawn, with the page turned by `turns` quarter turns."""
    box, size = raw.FS_RECTF(), (frame[2] - frame[0], frame[3] - frame[1])
    word = None
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        letter = chr(code) if 0 < code < 0x110000 else "\ufffd"
        if not letter.isspace():
            raw.FPDFText_GetLooseCharBox(text, index, box)
            left, top = box.left - frame[0], frame[3] - box.top
            glyph = TextBox(left, top, box.right - frame[0], frame[3] - box.bottom).turned(size, turns)
            glyph.text = "-" if letter in _LINE_END_HYPHENS else letter
            # The letters of a word that stands on end are never level.
            if word and _apart(word, glyph) and _runs_level(raw.FPDFText_GetCharAngle(text, index), turns):
                yield _spelled(word)
                word = None
            if word is None:
                word = TextBox.around(glyph)
            elif glyph.height:
                word.join(glyph)
            else:
                word.parts.append(glyph)
        if word and (letter.isspace() or letter in _LINE_END_HYPHENS):
            yield _spelled(word)
            word = None
    if word:
        yield _spelled(word)


def _apart(word: TextBox, glyph: TextBox) -> bool:
    return bool(glyph.height) and not (word.is_level(glyph) and word.distance(glyph) < glyph.height)


def _runs_level(angle: float, turns: int) -> bool:
    return math.cos(angle + turns * _QUARTER) > _LEVEL


def _spelled(word: TextBox) -> TextBox:
    """Join a word's glyphs into its text, including the two halves of a letter beyond the basic plane."""
    runs = groupby(word.parts, lambda glyph: bidirectional(glyph.text) in ("R", "AL", "NSM"))
    text = "".join(
        one.text for leftwards, run in runs for one in (_from_the_right(list(run)) if leftwards else run)
    )
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return TextBox(word.left, word.top, word.right, word.bottom, text)


def _from_the_right(glyphs: list[TextBox]) -> list[TextBox]:
    """Order right-to-left glyphs by position, because PDFium gives some Arabic words backwards."""

    def middle(glyph: TextBox) -> float:
        return (glyph.left + glyph.right) / 2

    letters = [glyph for glyph in glyphs if bidirectional(glyph.text) != "NSM"]
    if not letters or middle(letters[0]) >= middle(letters[-1]):
        return glyphs

    def place(glyph: TextBox) -> tuple[float, bool]:
        is_mark = bidirectional(glyph.text) == "NSM"
        bearer = min(letters, key=lambda letter: abs(middle(letter) - middle(glyph))) if is_mark else glyph
        return -middle(bearer), is_mark

    return sorted(glyphs, key=place)


def _issue(file: File) -> Issue:
    """Take the details from the PDF's title. Its date fields are the file's, and not the newspaper's."""
    with file.open() as stream:
        ends = stream.read(_XMP_REACH)
        stream.seek(max(0, stream.seek(0, 2) - _XMP_REACH))
        in_xmp = _XMP_TITLE.search(ends + stream.read())
        with closing(pypdfium2.PdfDocument(stream)) as document:
            try:
                title = document.get_metadata_value("Title").strip()
            except UnicodeError:
                title = ""
    title = title or (html.unescape(in_xmp[1].decode(errors="replace")).strip() if in_xmp else "")
    publication, date = split_label(title)
    return Issue(file.id, publication, date) if date else Issue(file.id, title=title or None)


FORMAT = FileFormat(
    signature=rb"\s*%PDF-", probe=_probe, suffixes=(".pdf",), suffix_match=None, read=_read, pages=_pages
)
