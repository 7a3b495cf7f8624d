"""Records the parts of page images on which removed words stand, so that the server can black them out."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from PIL import Image

from reticent.records.boxes import lines_of, words_in
from reticent.records.documents import WHOLE_IMAGE, Document, Page, Shares, Span
from reticent.store.database import IN_LIST, Database, listed
from reticent.text.letters import count_letters

_MARGIN = 0.25
"""The share of a line's height that is covered beyond it, as OCR's boxes often cut off tops and tails."""
_OFF_PAGE = 0.02
"""The share of a page's width or height by which a box may stick out, and still be trusted."""
_OTHER_SHAPE = 0.03
"""The share by which an image's proportions may differ from those that its OCR states."""


class Cover(NamedTuple):
    """The parts of one image that show words which a removal took from a document."""

    image: str
    removal: str
    document: str
    boxes: tuple[Shares, ...]


def covers_of(document: Document, removal: str, spans: Sequence[Span] | None = None) -> Iterator[Cover]:
    """Yield the covers for those spans of a document, or for all of it.

    Where the words cannot be placed on an image, the whole image is covered.
    """
    for page in document.pages:
        own = Span(page.start, page.end)
        cut = (Span(max(own.start, start), min(own.end, end)) for start, end in spans or ())
        parts = [own] if spans is None else [part for part in cut if part.start < part.end]
        if page.image and parts:
            boxes = _boxes(document, page, parts) or (WHOLE_IMAGE,)
            yield Cover(image_key(page.image), removal, document.id, boxes)


def image_key(image: str) -> str:
    """Return the name that an image's covers are stored under.

    It is the same for each address of a IIIF service.
    """
    return image.removesuffix("/info.json").rstrip("/")


class Covers:
    """The store's table of covers. The methods that write run inside the caller's transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, covers: Iterable[Cover]) -> None:
        for image, removal, document, boxes in covers:
            self._database.run("DELETE FROM covers WHERE image = ? AND removal = ? AND moved", image, removal)
            self._insert(image, removal, document, json.dumps(boxes), moved=False)

    def follow(self, old: Sequence[Page], new: Sequence[Page]) -> None:
        """Move covers to a page's new image, where they stay until the removed words are placed on it."""
        before = {page.number: page for page in old}
        for page in new:
            if not (
                page.image and (was := before.get(page.number)) and was.image and was.image != page.image
            ):
                continue
            fits = page.width and (page.width, page.height) == (was.width, was.height)
            sql = """SELECT removal, document, boxes FROM covers WHERE image = ?
                AND removal NOT IN (SELECT removal FROM covers WHERE image = ?)"""
            image = image_key(page.image)
            for removal, document, boxes in self._database.rows(sql, image_key(was.image), image):
                self._insert(
                    image, removal, document, boxes if fits else json.dumps([WHOLE_IMAGE]), moved=True
                )

    def laid_on(self, document: Document) -> Document:
        """Return the document with each page's `covered` filled in, whichever document the words are from."""
        if not (images := {image_key(page.image) for page in document.pages if page.image}):
            return document
        found: dict[str, list[Shares]] = {}
        for image, boxes in self._database.rows(
            f"SELECT DISTINCT image, boxes FROM covers WHERE image {IN_LIST}", listed(images)
        ):
            found.setdefault(image, []).extend(map(tuple, json.loads(boxes)))
        pages = (
            replace(page, covered=tuple(found.get(image_key(page.image or ""), ())))
            for page in document.pages
        )
        return replace(document, pages=tuple(pages)) if found else document

    def _insert(self, image: str, removal: str, document: str, boxes: str, *, moved: bool) -> None:
        sql = "INSERT OR IGNORE INTO covers VALUES (?, ?, ?, ?, ?)"
        self._database.run(sql, image, removal, document, boxes, moved)


def _boxes(document: Document, page: Page, parts: Sequence[Span]) -> tuple[Shares, ...] | None:
    """Return the boxes to cover, or None if some word has no box or lies off the page.

    Words are covered by the line, since the widths of single words would help to guess them.
    """
    if not (size := _size(page)):
        return None
    boxes = []
    for part in parts:
        words = [word for word in words_in(document, part) if word.width > 0 and word.height > 0]
        edges = [part.start, *(edge for word in words for edge in word[:2]), part.end]
        between = "".join(
            document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
        )
        if count_letters(between):
            return None
        for x, y, width, height in lines_of(words):
            if min(x / size[0], y / size[1]) < -_OFF_PAGE:
                return None
            if max((x + width) / size[0], (y + height) / size[1]) > 1 + _OFF_PAGE:
                return None
            margin = _MARGIN * min(width, height)
            corners = x - margin / 2, y - margin, x + width + margin / 2, y + height + margin
            left, top, right, bottom = (round(edge / size[at % 2], 5) for at, edge in enumerate(corners))
            boxes.append((left, top, right, bottom))
    return tuple(boxes)


def _size(page: Page) -> tuple[float, float] | None:
    """Return the image's size in the page's unit.

    The result is None if it is unknown, or the image was cropped or turned.
    """
    try:
        with Image.open(page.image or "") as image:
            pixels = image.size
    except (OSError, ValueError, Image.DecompressionBombError):
        pixels = None
    if not (page.width and page.height):
        return pixels if page.unit == "pixel" else None
    if pixels and abs(pixels[0] * page.height / (pixels[1] * page.width) - 1) > _OTHER_SHAPE:
        return None
    return page.width, page.height
