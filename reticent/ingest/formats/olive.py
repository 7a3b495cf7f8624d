"""Olive XML: a file for each article, advertisement or picture, or for each part of a continued article."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reticent.ingest.files.delivered import Claim, File, NoDocuments, ReadResult
from reticent.ingest.files.markup import Element, number, parse_xml, whole_number
from reticent.ingest.formats.registry import FileFormat, id_of
from reticent.ingest.metadata.stated_dates import catalogued_date
from reticent.ingest.pages.articles import Article, Issue, issue_documents, stated
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, Box, PageText, Word, box_around
from reticent.ingest.pairing.references import resolve
from reticent.records.languages import language_code
from reticent.runtime.errors import InputError

_ID = re.compile(r"[A-Za-z]+(\d{3})\d+")
"""An entity's id holds the number of its page, which is also the name of its folder."""
_FROM, _TO = "CONTINUATION_FROM", "CONTINUATION_TO"
_POINTS_AN_INCH = 72
_SLACK = 1.02
_NARROWEST_SPACE = 0.2
"""In heights of a line."""


class _Entity(NamedTuple):
    file: File
    root: Element

    @property
    def meta(self) -> dict[str, str]:
        return dict(next(self.root.iter("Meta"), self.root).attrib)


def _read(file: File) -> Iterator[ReadResult]:
    """Whichever part of an article is met first gives all of it, under the id of its beginning."""
    own, seen = _Entity(file, parse_xml(file)), {file.path}
    parts = [*reversed(list(_followed(own, _FROM, _TO, seen))), own, *_followed(own, _TO, _FROM, seen)]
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
    date = catalogued_date(written, file.settings.date_order or "dmy") or written
    language = language_code(first.root.get("LANGUAGE"))
    issue = Issue(id_of(first.file.path, file), meta.get("PUBLICATION"), date, language)
    # Titles are escaped twice.
    title = stated(re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), meta.get("NAME", "")).strip())
    extra = {"source": first.file.name, "incomplete": bool(first.root.get(_FROM) or parts[-1].root.get(_TO))}
    ranges = [span for page in pages for span in page.rest()]
    article = Article("", "advertisement" if kind == "ad" else kind, ranges, title, extra=extra)
    yield from issue_documents(file, issue, [page for page in pages if page.words], [article])


def _followed(entity: _Entity, link: str, back: str, seen: set[Path]) -> Iterator[_Entity]:
    """The parts that one link after another leads to, for as long as each links back."""
    while found := _ID.fullmatch(entity.root.get(link, "")):
        names = f"{found[0]}.xml", f"../{int(found[1])}/{found[0]}.xml"
        path = next(filter(None, (resolve(entity.file, name) for name in names)), None)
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
    """Words are measured at the resolution of the entity's images, and the page at that of its preview."""
    meta, page = entity.meta, PageText(whole_number(entity.root.get("PAGE_NO")) or 1)
    preview = _preview_resolution(entity.file, page.number) or _POINTS_AN_INCH
    scale = (number(meta.get("IMAGES_RESOLUTION")) or preview) / preview
    width, height = (round((number(meta.get(side)) or 0) * scale) for side in ("PAGE_WIDTH", "PAGE_HEIGHT"))
    left, top, across, down, _ = _box(entity.root) or (0, 0, 0, 0, None)
    # No size is better than a wrong one, by which other words would be marked on the scan.
    if width and height and left + across <= _SLACK * width and top + down <= _SLACK * height:
        page.width, page.height = width, height
    return page


def _preview_resolution(file: File, page: int) -> float | None:
    """Only the page's own file states it."""
    with suppress(InputError):  # A broken file is reported when its own turn comes.
        if path := resolve(file, f"Pg{page:03}.xml"):
            return number(_Entity(file, parse_xml(file.at(path))).meta.get("PAGE_THUMBNAIL_RESOLUTION"))
    return None


def _box(element: Element) -> Box | None:
    return box_around([map(number, element.get("BOX", "").split())])


def _write(root: Element, page: PageText) -> None:
    """W is a word or a mark, and NS says that no space follows it.

    Q is a printed piece of a word, and q its last piece. QW, which then repeats the word, is not read.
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
    """Whether a space belongs before it in spite of NS: at a gap, or between a number and its note."""
    _, text, last = before
    if word.getparent().get("S_TYPE") == "SUP" and (text[-1] + word.text[0]).isdigit():
        return True
    return bool(
        last and box and word.text[0].isalnum() and box[0] - last[0] - last[2] >= _NARROWEST_SPACE * last[3]
    )


FORMAT = FileFormat(roots=("xmd-entity",), read=_read, covers=True)
