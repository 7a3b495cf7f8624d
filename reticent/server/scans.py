"""Where a quote stands on its page's image."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, ImageDraw

from reticent.records.boxes import Box, around, lines_of, words_in
from reticent.records.documents import WHOLE_IMAGE, Document, Page, Shares, Span, WordBox
from reticent.server.remote_scans import RemoteImage, origin_of

_CUTTING_PIXELS = 1400
_PAGE_PIXELS = 4000


@dataclass(frozen=True, slots=True)
class Scan:
    """A page that has an image. Boxes are in the page's unit."""

    page: Page
    image: str
    whole: Box | None = None
    cutting: Box | None = None
    """The quote with a margin, where its words have boxes."""
    quote: tuple[Box, ...] = ()
    answer: tuple[Box, ...] = ()

    @property
    def origin(self) -> str | None:
        """The server that holds the image, unless it is a local file."""
        return origin_of(self.image)

    def remote_address(self, *, cut: bool) -> str:
        remote = RemoteImage(self.page)
        return remote.address(_CUTTING_PIXELS, self._shares()) if cut else remote.address(_PAGE_PIXELS)

    @property
    def shown(self) -> Box | None:
        """What the image of the cutting covers: not every remote image can be had in part."""
        return self.whole if self.origin and not RemoteImage(self.page).can_cut else self.cutting

    def jpeg(self, *, cut: bool) -> bytes:
        """The local image, encoded anew: browsers read no TIFF, and nothing but pixels leaves the disk.

        Removed words are blacked out.
        """
        with Image.open(self.image) as source:
            image: Image.Image = source
            x = y = 0
            if cut and self.cutting:
                left, top, right, bottom = self._shares()
                x, y = int(left * source.width), int(top * source.height)
                image = source.crop(
                    (x, y, max(x + 1, round(right * source.width)), max(y + 1, round(bottom * source.height)))
                )
            if image.mode.startswith("I;16"):
                # Converting alone would clip all but the darkest greys to white.
                image = image.convert("I").point(lambda grey: grey / 256)
            image = image.convert("L" if image.mode in ("1", "L", "I") else "RGB")
            for left, top, right, bottom in self.page.covered:
                first = int(left * source.width) - x, int(top * source.height) - y
                last = math.ceil(right * source.width) - x, math.ceil(bottom * source.height) - y
                ImageDraw.Draw(image).rectangle((first, last), fill="black")
            image.thumbnail((_CUTTING_PIXELS if cut else _PAGE_PIXELS,) * 2)
            encoded = io.BytesIO()
            image.save(encoded, "JPEG", quality=85)
        return encoded.getvalue()

    def _shares(self) -> Shares:
        assert self.cutting and self.whole
        x, y, width, height = self.cutting
        across, down = self.whole.width, self.whole.height
        return x / across, y / down, (x + width) / across, (y + height) / down


def pages_of(document: Document, span: Span) -> list[Page]:
    return [page for page in document.pages if _overlap(page, span)]


def scan_of(page: Page) -> Scan | None:
    """None also if removed words on the image cannot be blacked out: it is remote, or their place unknown."""
    if not page.image or not (origin_of(page.image) or Path(page.image).is_file()):
        return None
    if WHOLE_IMAGE in page.covered or (page.covered and origin_of(page.image)):
        return None
    scan = Scan(page, page.image)
    return replace(scan, whole=_extent(scan))


def scans_of(document: Document, quote: Span, answer: Span | None = None) -> list[Scan]:
    """One for each stretch of the quote that lies on a page with an image."""
    scans = []
    for scan in filter(None, map(scan_of, pages_of(document, quote))):
        if scan.whole and (lines := boxes_of(document, scan.page, [quote])):
            marked = boxes_of(document, scan.page, [answer] if answer else [])
            cutting = _cutting(lines, words_in(document, scan.page), scan.whole)
            scan = replace(scan, cutting=cutting, quote=lines, answer=marked)
        scans.append(scan)
    return scans


def boxes_of(document: Document, page: Page, spans: Iterable[Span]) -> tuple[Box, ...]:
    """The lines of those spans, as far as they are on that stretch of a page."""
    inside = (Span(max(span.start, page.start), min(span.end, page.end)) for span in spans)
    return tuple(
        line for span in inside if span.start < span.end for line in lines_of(words_in(document, span))
    )


def _overlap(stretch: Page | WordBox, span: Span) -> bool:
    return stretch.start < span.end and span.start < stretch.end


def _extent(scan: Scan) -> Box | None:
    page = scan.page
    if page.width and page.height:
        return Box(0, 0, page.width, page.height)
    if scan.origin or page.unit != "pixel":
        return None
    try:
        with Image.open(scan.image) as image:
            return Box(0, 0, *image.size)
    except (OSError, Image.DecompressionBombError):
        return None


def _cutting(quote: tuple[Box, ...], words: Sequence[WordBox], whole: Box) -> Box | None:
    """The quote's lines at their full length, with a line or two above and below."""
    inner = around(quote)
    line_height = sorted(line.height for line in quote)[len(quote) // 2]
    near = Box(inner.x, inner.y - 2 * line_height, inner.width, inner.height + 4 * line_height)
    level = (word for word in words if near.y - line_height < word.y < near.y + near.height)
    outer = around([near, *(line for line in lines_of(level) if _common(line, near))])
    margin = line_height * 0.7
    return _common(
        Box(outer.x - margin, outer.y - margin / 4, outer.width + 2 * margin, outer.height + margin / 2),
        whole,
    )


def _common(a: Box, b: Box) -> Box | None:
    left, top = max(a.x, b.x), max(a.y, b.y)
    right, bottom = min(a.x + a.width, b.x + b.width), min(a.y + a.height, b.y + b.height)
    return Box(left, top, right - left, bottom - top) if left < right and top < bottom else None
