"""Reads Olive XML, which has a file for each article, advertisement, picture or continuation."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reticent.ingest.files import Claim, File, NoDocuments, ReadResult
from reticent.ingest.files.markup import Element, number, parse_xml, whole_number
from reticent.ingest.formats.registry import FileFormat, id_by_path
from reticent.ingest.metadata.issue_labels import unless_placeholder
from reticent.ingest.metadata.stated_dates import date_or_none
from reticent.ingest.pages.articles import Article, Issue, issue_documents
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, Box, PageText, Word, box_around
from reticent.ingest.pairing.linked_files import first_present, resolve
from reticent.records.languages import language_code
from reticent.runtime.errors import InputError

_ID = re.compile(r"[A-Za-z]+(\d{3})\d+")
"""An entity's id holds the number of its page, which is also the name of its folder."""
_FROM, _TO = "CONTINUATION_FROM", "CONTINUATION_TO"
_POINTS_AN_INCH = 72
_SLACK = 1.02
"""An entity may reach this far beyond its page before the page's size is doubted."""
_NARROWEST_SPACE = 0.2
"""A gap of this many line heights between two words is a space."""


class _Entity(NamedTuple):
    """One of Olive's files, with its root element."""

    file: File
    root: Element

    @property
    def meta(self) -> dict[str, str]:
        return dict(next(self.root.iter("Meta"), self.root).attrib)


def _read(file: File) -> Iterator[ReadResult]:
    """Read all of an article from whichever part is met first, under the id of its first part."""
    own, seen = _Entity(file, parse_xml(file)), {file.path}
    parts = [
        *reversed(list(_linked_parts(own, _FROM, _TO, seen))),
        own,
        *_linked_parts(own, _TO, _FROM, seen),
    ]
    pages: list[PageText] = []
    for part in parts:
        page = _page(part)
        pages += [] if pages and pages[-1].number == page.number else [page]
        _write(part.root, pages[-1])
    if not any(page.words for page in pages):
        raise NoDocuments("a picture without text")
    yield from (Claim(part.file.path) for part in parts if part is not own)
    first, meta = parts[0], parts[0].meta
    kind = first.root.get("ENTITY_TYPE", "article").lower()
    written = meta.get("ISSUE_DATE")
    date = date_or_none(written, file.settings.date_order or "dmy") or written
    language = language_code(first.root.get("LANGUAGE"))
    issue = Issue(id_by_path(first.file.path, file), meta.get("PUBLICATION"), date, language)
    # Titles are escaped twice.
    name = re.sub(r"&#?\w+;", lambda match: html.unescape(match[0]), meta.get("NAME", ""))
    title = unless_placeholder(name.strip())
    extra = {"source": first.file.name, "incomplete": bool(first.root.get(_FROM) or parts[-1].root.get(_TO))}
    ranges = [span for page in pages for span in page.rest()]
    article = Article("", "advertisement" if kind == "ad" else kind, ranges, title, extra=extra)
    yield from issue_documents(file, issue, [page for page in pages if page.words], [article])


def _linked_parts(entity: _Entity, link: str, back: str, seen: set[Path]) -> Iterator[_Entity]:
    """Yield the parts that `link` leads to one after another, for as long as each links `back`."""
    while match := _ID.fullmatch(entity.root.get(link, "")):
        names = f"{match[0]}.xml", f"../{int(match[1])}/{match[0]}.xml"
        path = first_present(entity.file, names)
        if not path or path in seen:
            return
        try:
            other = _Entity(entity.file.at(path), parse_xml(entity.file.at(path)))
        except InputError:
            return  # It is reported when its own turn comes.
        same_issue = other.meta.get("ISSUE_DATE") == entity.meta.get("ISSUE_DATE")
        if not (same_issue and other.root.get(back) == entity.root.get("ID")):
            return
        seen.add(path)
        yield (entity := other)


def _page(entity: _Entity) -> PageText:
    """Return an entity's empty page.

    Its size is scaled from the preview's resolution to that of the words.
    """
    meta, page = entity.meta, PageText(whole_number(entity.root.get("PAGE_NO")) or 1)
    preview = _preview_resolution(entity.file, page.number) or _POINTS_AN_INCH
    scale = (number(meta.get("IMAGES_RESOLUTION")) or preview) / preview
    width, height = (round((number(meta.get(side)) or 0) * scale) for side in ("PAGE_WIDTH", "PAGE_HEIGHT"))
    left, top, across, down, _ = _box(entity.root) or (0, 0, 0, 0, None)
    # With a wrong size the wrong words would be marked on the scan, so a doubtful size is left out.
    if width and height and left + across <= _SLACK * width and top + down <= _SLACK * height:
        page.width, page.height = width, height
    return page


def _preview_resolution(file: File, page: int) -> float | None:
    """Return the resolution of a page's preview, which only the page's own file states."""
    with suppress(InputError):  # A broken file is reported when its own turn comes.
        if path := resolve(file, f"Pg{page:03}.xml"):
            return number(_Entity(file, parse_xml(file.at(path))).meta.get("PAGE_THUMBNAIL_RESOLUTION"))
    return None


def _box(element: Element) -> Box | None:
    return box_around([map(number, element.get("BOX", "").split())])


def _write(root: Element, page: PageText) -> None:
    """Add an entity's words to the page.

    W is a word or a mark, and its NS says that no space follows. Q is a printed piece of a split word, and q
    is its last piece. QW then repeats the whole word, and is not read.
    """
    page.gap(BLOCK)
    for part in root.iter("Primitive", "L", "W", "Q", "q"):
        if part.tag == "Primitive":
            # A word that goes on in the next column is parted only by a line break.
            page.gap(BLOCK if page.pending or not page.words[-1][1].endswith("-") else LINE)
        elif part.tag == "L":
            page.gap(LINE)
        elif text := (part.text or "").strip():
            # An underscore flags a word with doubtful letters, which M lists.
            text = text[1:] if part.tag == "W" and part.get("M") and text[0] == "_" and text[1:] else text
            box = _box(part)
            if not page.pending and part.tag == "W" and _stands_apart(page.words[-1], part, box):
                page.gap(SPACE)
            page.add(text, box)
            if part.tag == "Q" or part.get("NS") == "y":
                page.pending = ""


def _stands_apart(before: Word, word: Element, box: Box | None) -> bool:
    """Say whether a word needs a space despite NS: after a gap, or as a note mark after a number."""
    _, text, last = before
    if word.getparent().get("S_TYPE") == "SUP" and (text[-1] + word.text[0]).isdigit():
        return True
    return bool(
        last and box and word.text[0].isalnum() and box[0] - last[0] - last[2] >= _NARROWEST_SPACE * last[3]
    )


FORMAT = FileFormat(roots=("xmd-entity",), read=_read, has_articles=True)
