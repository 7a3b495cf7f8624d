"""Page images: whether one may be shown, where words stand on it, and its pixels."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from PIL import Image, ImageDraw

from reticent.records.boxes import Box, around, columns_of, lines_of, overlap, words_in
from reticent.records.documents import WHOLE_IMAGE, Document, Page, Shares, Span, WordBox
from reticent.records.remote_scans import RemoteImage, remote_image

Size = Literal["thumbnail", "cutting", "whole"]
_PIXELS = {"thumbnail": 400, "cutting": 1400, "whole": 4000}


@dataclass(frozen=True, slots=True)
class Scan:
    """The image of a page, with the place of some words on it. Boxes are in the page's unit."""

    document: str
    version: int
    page: Page
    span: Span
    remote: RemoteImage | None
    whole: Box | None
    """The extent of the page, where that is known."""
    cutting: Box | None = None
    """The words of `span` with a margin, where they have boxes."""
    quote: tuple[Box, ...] = ()
    marked: tuple[Box, ...] = ()

    def remote_address(self, size: Size) -> str:
        assert self.remote
        return self.remote.address(_PIXELS[size], self._shares(size))

    def jpeg(self, size: Size) -> bytes:
        """Return the local image, with removed words blacked out. Recent ones are kept in memory."""
        path = Path(self.page.image or "")
        made = _thumbnails if size == "thumbnail" else _pictures
        return made(path, path.stat().st_mtime_ns, self.page.covered, self._shares(size), _PIXELS[size])

    def _shares(self, size: Size) -> Shares | None:
        if size != "cutting" or not (self.cutting and self.whole):
            return None
        x, y, width, height = self.cutting
        across, down = self.whole.width, self.whole.height
        return x / across, y / down, (x + width) / across, (y + height) / down


def scan_of(document: Document, page: Page, marks: Iterable[Span] = ()) -> Scan | None:
    """Return a page's scan with those spans marked, or None if it has no image that may be shown.

    An image may not be shown if removed words on it cannot be blacked out: it is remote, or their place
    is not known.
    """
    remote = remote_image(page)
    if not page.image or not (remote or Path(page.image).is_file()):
        return None
    if WHOLE_IMAGE in page.covered or (page.covered and remote):
        return None
    whole = _extent(page) if not remote or (page.width and page.height) else None
    marked = boxes_of(document, page, marks) if whole else ()
    return Scan(document.id, document.version, page, Span(page.start, page.end), remote, whole, marked=marked)


def scans_of(document: Document, quote: Span, marked: Span | None = None) -> list[Scan]:
    """Return a cutting for each column in which a quote stands, or the page alone where it has no boxes."""
    scans = []
    for page in document.pages:
        inside = _on_page(quote, page)
        if inside.start >= inside.end or not (scan := scan_of(document, page, [marked] if marked else [])):
            continue
        columns = columns_of(words_in(document, inside)) if scan.whole else []
        for column in columns:
            span, lines = Span(column[0].start, column[-1].end), lines_of(column)
            cutting = scan.whole and overlap(_with_margin(lines, words_in(document, page)), scan.whole)
            own = tuple(box for box in scan.marked if overlap(box, around(lines)))
            scans.append(replace(scan, span=span, cutting=cutting, quote=lines, marked=own))
        scans += [] if columns else [replace(scan, span=inside)]
    return scans


def boxes_of(document: Document, page: Page, spans: Iterable[Span]) -> tuple[Box, ...]:
    """Return the lines of those spans, as far as they are on that stretch of a page."""
    inside = (_on_page(span, page) for span in spans)
    return tuple(
        line for span in inside if span.start < span.end for line in lines_of(words_in(document, span))
    )


def _on_page(span: Span, page: Page) -> Span:
    return Span(max(span.start, page.start), min(span.end, page.end))


def _extent(page: Page) -> Box | None:
    if page.width and page.height:
        return Box(0, 0, page.width, page.height)
    try:
        with Image.open(page.image or "") as image:
            return Box(0, 0, *image.size) if page.unit == "pixel" else None
    except (OSError, Image.DecompressionBombError):
        return None


def _with_margin(quote: Sequence[Box], words: Sequence[WordBox]) -> Box:
    """Return a box around the quote's lines at their full length, and a line or two above and below."""
    inner = around(quote)
    line_height = sorted(line.height for line in quote)[len(quote) // 2]
    near = Box(inner.x, inner.y - 2 * line_height, inner.width, inner.height + 4 * line_height)
    level = (word for word in words if near.y - line_height < word.y < near.y + near.height)
    outer = around([near, *(line for line in lines_of(level) if overlap(line, near))])
    margin = line_height * 0.7
    return Box(outer.x - margin, outer.y - margin / 4, outer.width + 2 * margin, outer.height + margin / 2)


def _encoded(path: Path, changed: int, covered: Sequence[Shares], part: Shares | None, pixels: int) -> bytes:
    """Encode part of an image anew: browsers read no TIFF, and nothing but pixels may leave the disk.

    The arguments are the key of a cache, so neither a file that has `changed` nor words that were
    `covered` since can be served from it.
    """
    with Image.open(path) as source:
        if not part:
            source.draft(None, (pixels, pixels))
        (width, height), (left, top, right, bottom) = source.size, part or WHOLE_IMAGE
        x, y = int(left * width), int(top * height)
        image = source.crop((x, y, max(x + 1, round(right * width)), max(y + 1, round(bottom * height))))
    if image.mode.startswith("I;16"):
        # Converting alone would clip all but the darkest greys to white.
        image = image.convert("I").point(lambda grey: grey / 256)
    image = image.convert("L" if image.mode in ("1", "L", "I") else "RGB")
    for left, top, right, bottom in covered:
        first = int(left * width) - x, int(top * height) - y
        last = math.ceil(right * width) - x, math.ceil(bottom * height) - y
        ImageDraw.Draw(image).rectangle((first, last), fill="black")
    image.thumbnail((pixels, pixels))
    image.save(encoded := io.BytesIO(), "JPEG", quality=80)
    return encoded.getvalue()


# Each cache holds some tens of megabytes when it is full.
_thumbnails, _pictures = lru_cache(2000)(_encoded), lru_cache(16)(_encoded)
