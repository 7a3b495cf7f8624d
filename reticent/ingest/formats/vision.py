"""Reads the JSON replies of Google Cloud Vision, for images and for whole files."""

from collections.abc import Iterator
from statistics import fmean

from reticent.ingest.files import File
from reticent.ingest.formats.services import Reply, field, outline, service_format, unfinished
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, PageText

_BREAKS = "UNKNOWN", "SPACE", "SURE_SPACE", "EOL_SURE_SPACE", "HYPHEN", "LINE_BREAK"


def _pages(file: File, replies: list[Reply]) -> Iterator[PageText]:
    """Yield the pages of the service's replies. An error that the service reported is raised."""
    for position, reply in enumerate(_responses(replies), 1):
        if error := field(reply, "error", {}).get("message"):
            raise unfinished(file, error)
        whole = field(reply, "fullTextAnnotation", {})
        number = field(field(reply, "context", {}), "pageNumber")
        sources = field(whole, "pages") or [{}]
        for extra, source in enumerate(sources):
            page = PageText((number or position) + extra, source.get("width"), source.get("height"))
            for block in source.get("blocks", ()):
                for paragraph in block.get("paragraphs", ()):
                    page.gap(BLOCK)
                    for word in paragraph.get("words", ()):
                        _word(word, page)
            if not page.words and len(sources) == 1:
                _from_annotations(whole.get("text"), field(reply, "textAnnotations", []), page)
            yield page


def _responses(replies: list[Reply]) -> Iterator[Reply]:
    for reply in replies:
        yield from _responses(reply["responses"]) if "responses" in reply else [reply]


def _word(word: Reply, page: PageText) -> None:
    """Add a word to the page, followed by the gap that its last symbol reports."""
    symbols, shape = word.get("symbols", []), field(word, "boundingBox", {})
    each = [symbol["confidence"] for symbol in symbols if symbol.get("confidence")]
    confidence = word.get("confidence") or (fmean(each) if each else None)
    if shares := field(shape, "normalizedVertices"):
        page.unit, box = "point", outline(shares, confidence, page.width or 1, page.height or 1)
    else:
        box = outline(shape.get("vertices", []), confidence)
    after = field(field(symbols[-1], "property", {}), "detectedBreak", {}) if symbols else {}
    kind = after.get("type", after.get("type_"))
    kind = _BREAKS[kind] if isinstance(kind, int) else kind
    # The hyphen of a split word is a kind of break, and is not among the symbols.
    page.add("".join(symbol.get("text", "") for symbol in symbols) + "-" * (kind == "HYPHEN"), box)
    page.pending = LINE if kind in _BREAKS[3:] else SPACE if kind else ""


def _from_annotations(text: str | None, annotations: list[Reply], page: PageText) -> None:
    """Read a reply without pages. Its first annotation is the whole text, and the rest are words."""
    text, done = text or (annotations[0].get("description", "") if annotations else ""), 0
    for word in annotations[1:]:
        if (at := text.find(word["description"], done)) >= 0:
            page.write_lines(text[done:at])
            points = field(word, "boundingPoly", {}).get("vertices", [])
            page.write(word["description"], outline(points, None))
            done = at + len(word["description"])
    page.write_lines(text[done:])


FORMAT = service_format("Google Vision", "full_?text_?annotation|text_?annotations", _pages)
