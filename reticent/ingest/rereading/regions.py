"""Divides a document into the regions that its delivery gives, and cuts each out of its page image."""

import io
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from statistics import median
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageOps

from reticent.ingest.pairing.linked_files import is_remote
from reticent.models.ocr_engines import Cutting, Reading
from reticent.models.tesseract import greyscale
from reticent.records.boxes import Box, around, words_in
from reticent.records.documents import WHOLE_IMAGE, Document, Page, Span, WordBox
from reticent.records.remote_scans import remote_image
from reticent.runtime.errors import InputError
from reticent.runtime.fetching import Fetcher
from reticent.settings.ingest import Ingest

_LONGEST_REGION = 2000
"""The characters after which a block is cut, since a vision model may skip lines of a long one."""
_LONGEST_BATCH = 5000
"""The characters in one task. With so many, starting Tesseract takes about a twentieth of its time."""
_MARGIN = 0.12
"""The share of a word's height that is added around a block, as boxes often cut off tops and tails."""
_OTHER_SHAPE = 0.03
"""The share by which an image's proportions may differ from those that its OCR states."""
_ANY_WIDTH = 1 << 30


class Region(NamedTuple):
    """A stretch of a document's text, and where it stands on its page, in the page's unit."""

    span: Span
    page: Page
    box: Box | None
    """None where the delivery has no boxes, so that the whole page must be read."""


def regions_of(document: Document) -> list[Region]:
    """Return the regions on every page that has an image, unless removals hide all of that image."""
    regions = []
    for page in document.pages:
        if not page.image or WHOLE_IMAGE in page.covered or not document.text[page.start : page.end].strip():
            continue
        words = [word for word in words_in(document, page) if word.width > 0 and word.height > 0]
        if not words or not (page.unit == "pixel" or (page.width and page.height)):
            regions.append(Region(Span(page.start, page.end), page, None))
            continue
        for block in _blocks(document.text, words):
            x, y, width, height = around(Box(*word[2:6]) for word in block)
            margin = _MARGIN * median(min(word.height, word.width) for word in block)
            box = Box(x - margin, y - margin, width + 2 * margin, height + 2 * margin)
            regions.append(Region(Span(block[0].start, block[-1].end), page, box))
    return regions


def _blocks(text: str, words: Sequence[WordBox]) -> Iterator[Sequence[WordBox]]:
    """Group words into blocks. One ends at a blank line, at a jump to another place, or when it is long."""
    first = 0
    for at in range(1, len(words)):
        last, word = words[at - 1], words[at]
        gap, height = text[last.end : word.start], max(last.height, word.height)
        jumps = not -1.5 * height <= word.y - last.y <= 3 * height
        is_long = word.start - words[first].start > _LONGEST_REGION and word.y > last.y + last.height / 2
        if "\n\n" in gap or jumps or is_long:
            yield words[first:at]
            first = at
    yield words[first:]


def batches_of(regions: Sequence[Region]) -> list[list[Region]]:
    """Group regions into an engine's tasks, which are small enough for a page to fill several cores."""
    batches: list[list[Region]] = []
    for region in regions:
        first = batches[-1][0] if batches else None
        if not (first and first.page == region.page and region.span.end - first.span.start <= _LONGEST_BATCH):
            batches.append([])
        batches[-1].append(region)
    return batches


class PageImages:
    """Opens local page images and fetches remote ones. The last few are kept, since articles share a page."""

    def __init__(self, settings: Ingest) -> None:
        self._settings = settings
        self._opened = lru_cache(maxsize=2)(self._open)

    def cut(self, region: Region, hosts: Sequence[str] = ()) -> tuple[Cutting, Box]:
        """Return a region's image without any removed words, and the part of the page that this shows.

        `hosts` may be fetched from, beside those of the settings.
        """
        page = region.page
        remote = remote_image(page)
        image = self._opened(remote.address(_ANY_WIDTH) if remote else page.image, tuple(hosts))
        width, height = (page.width, page.height) if page.width and page.height else image.size
        if region.box and abs(image.width * height / (image.height * width) - 1) > _OTHER_SHAPE:
            raise InputError(
                f"{page.image} has another shape than its page, so the words cannot be found on it. "
                "Put back the image that the OCR was made from."
            )
        x, y, across, down = region.box or Box(0, 0, width, height)
        scale_x, scale_y = image.width / width, image.height / height
        left, top = max(int(x * scale_x), 0), max(int(y * scale_y), 0)
        right, bottom = math.ceil((x + across) * scale_x), math.ceil((y + down) * scale_y)
        right, bottom = min(right, image.width), min(bottom, image.height)
        if right <= left or bottom <= top:
            raise InputError(f"{page.image} is smaller than its page's word boxes need. Check the delivery.")
        part = image.crop((left, top, right, bottom))
        for shares in page.covered:
            corners = zip(shares, image.size * 2, (left, top) * 2, strict=True)
            ImageDraw.Draw(part).rectangle(
                [share * size - origin for share, size, origin in corners], "white"
            )
        shown = Box(left / scale_x, top / scale_y, part.width / scale_x, part.height / scale_y)
        return Cutting(part, is_column=region.box is not None), shown

    def _open(self, address: str, hosts: Sequence[str]) -> Image.Image:
        source = io.BytesIO(self._fetch(address, hosts)) if is_remote(address) else address
        try:
            with Image.open(source) as image:
                return greyscale(ImageOps.exif_transpose(image))
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            raise InputError(
                f"{address} cannot be read as an image ({error}). Put it back, or ingest the delivery again "
                "from where it lies now."
            ) from error

    def _fetch(self, address: str, hosts: Sequence[str]) -> bytes:
        settings, remedy = self._settings, "If you trust it, add it to ingest.hosts in the settings."
        time.sleep(settings.fetch_pause)
        fetcher = Fetcher(
            [*settings.hosts, *hosts], remedy, pause=settings.fetch_pause, timeout=settings.fetch_timeout
        )
        with closing(fetcher):
            return fetcher.get(address, settings.max_file_megabytes << 20)


def on_page(reading: Reading, cutting: Cutting, shown: Box) -> Reading:
    """Move a reading's boxes from the pixels of a cutting to the part of the page that it shows."""
    across, down = shown.width / cutting.image.width, shown.height / cutting.image.height
    words = (
        word._replace(
            x=shown.x + word.x * across,
            y=shown.y + word.y * down,
            width=word.width * across,
            height=word.height * down,
        )
        for word in reading.words
    )
    return reading._replace(words=tuple(words))
