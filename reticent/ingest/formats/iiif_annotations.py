"""A page's text from IIIF annotations. Comments and tags are no part of it."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable

from reticent.ingest.formats.iiif_links import Resource, objects
from reticent.ingest.pages.page_text import LINE, SPACE, Box, PageText

_TRANSCRIBING = re.compile(r"supplementing|painting|transcribing")
_GRAINS = "word", "line", "paragraph", "block", "", "page", "glyph"
_REGION = re.compile(r"xywh=(?:pixel:)?" + ",".join([r"(\d{1,7}(?:\.\d+)?)"] * 4))


def annotated(pages: Iterable[Resource]) -> PageText:
    """The same text may come by the word, the line and the page. The finest that has all of it is taken."""
    grains: defaultdict[str, list[tuple[str, Box | None]]] = defaultdict(list)
    for note in (note for page in pages for note in objects(page, "items", "resources")):
        if _TRANSCRIBING.search(str(note.get("motivation", "supplementing"))) and (text := _text(note)):
            region = _REGION.search(str(note.get("target") or note.get("on")))
            x, y, width, height = map(float, region.groups()) if region else (0, 0, 0, 0)
            grain = str(note.get("textGranularity") or note.get("dcType") or "").lower()
            grains[grain if grain in _GRAINS else ""].append(
                (text, (x, y, width, height, None) if region else None)
            )
    sizes = {grain: sum(len("".join(text.split())) for text, _ in grains[grain]) for grain in _GRAINS}
    page, last = PageText(), None
    for text, box in grains[next(grain for grain in _GRAINS if sizes[grain] >= 0.95 * max(sizes.values()))]:
        page.gap(SPACE if box and last and abs(box[1] - last[1]) < max(box[3], last[3]) / 2 else LINE)
        page.write_lines(text, last := box)
    return page


def _text(note: Resource) -> str:
    """Of several bodies the first, since the others are its translations."""
    bodies = [one for body in objects(note, "body", "resource") for one in objects(body, "items") or [body]]
    for body in bodies:
        if isinstance(text := body.get("value") or body.get("chars"), str):
            if body.get("format") != "text/html":
                return text
            return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br ?/?>|</(?:p|div)>", "\n", text)))
    return str(note.get("bodyValue") or "")
