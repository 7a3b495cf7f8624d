"""Reads a page's text from IIIF annotations, leaving out comments and tags."""

import html
import re
from collections.abc import Iterable
from typing import cast

from reticent.ingest.formats.iiif_links import Resource, objects
from reticent.ingest.pages.page_text import LINE, SPACE, Box, PageText

_TRANSCRIBING = re.compile(r"supplementing|painting|transcribing")
_GRANULARITIES = "word", "line", "paragraph", "block", "", "page", "glyph"
_REGION = re.compile(r"xywh=(?:pixel:)?" + ",".join([r"(\d{1,7}(?:\.\d+)?)"] * 4))


def annotated_page(pages: Iterable[Resource]) -> PageText:
    """Make a page of the annotations at the finest level, such as word or line, that has all the text."""
    levels: dict[str, list[tuple[str, Box | None]]] = {level: [] for level in _GRANULARITIES}
    for annotation in (one for page in pages for one in objects(page, "items", "resources")):
        motivation = str(annotation.get("motivation", "supplementing"))
        if _TRANSCRIBING.search(motivation) and (text := _text(annotation)):
            region = _REGION.search(str(annotation.get("target") or annotation.get("on")))
            level = str(annotation.get("textGranularity") or annotation.get("dcType") or "").lower()
            box = cast(Box | None, region and (*map(float, region.groups()), None))
            levels.get(level, levels[""]).append((text, box))
    sizes = {level: sum(len("".join(text.split())) for text, _ in levels[level]) for level in levels}
    page, last = PageText(), None
    for text, box in next(levels[level] for level in levels if sizes[level] >= 0.95 * max(sizes.values())):
        page.gap(SPACE if box and last and abs(box[1] - last[1]) < max(box[3], last[3]) / 2 else LINE)
        page.write_lines(text, last := box)
    return page


def _text(annotation: Resource) -> str:
    """Return the text of an annotation's first body. Any further bodies are translations."""
    bodies = objects(annotation, "body", "resource")
    for body in (choice for one in bodies for choice in objects(one, "items") or [one]):
        if isinstance(text := body.get("value") or body.get("chars"), str):
            if body.get("format") != "text/html":
                return text
            return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br ?/?>|</(?:p|div)>", "\n", text)))
    return str(annotation.get("bodyValue") or "")
