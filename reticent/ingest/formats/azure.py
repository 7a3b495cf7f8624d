"""Reads the JSON replies of Azure's OCR services: Document Intelligence, Read and Image Analysis."""

from collections.abc import Iterator

from reticent.ingest.files import File
from reticent.ingest.formats.services import Reply, field, outline, service_format, unfinished
from reticent.ingest.pages.page_text import LINE, PageText

_POINTS_AN_INCH = 72


def _pages(file: File, replies: list[Reply]) -> Iterator[PageText]:
    for reply in replies:
        if str(reply.get("status", "succeeded")).lower() != "succeeded":
            raise unfinished(file, reply.get("error") or reply["status"])
        result = field(reply, "analyzeResult", reply)
        sources = result.get("pages") or field(result, "readResults") or []
        if image := field(result, "readResult"):
            lines = [line for block in image.get("blocks", ()) for line in block["lines"]]
            sources = image.get("pages") or [result.get("metadata", {}) | {"lines": lines}]
        for position, source in enumerate(sources, 1):
            yield _page(source, field(source, "pageNumber") or source.get("page") or position)


def _page(source: Reply, number: int) -> PageText:
    """Read a page from its list of words if it has one, and otherwise from its lines."""
    scale = _POINTS_AN_INCH if source.get("unit") == "inch" else 1
    width, height = (source.get(side) and source[side] * scale for side in ("width", "height"))
    page = PageText(number, width, height, "pixel" if scale == 1 else "point")

    def add(part: Reply) -> None:
        points = part.get("polygon") or field(part, "boundingBox") or field(part, "boundingPolygon", [])
        box = outline(points, part.get("confidence"), scale, scale)
        page.add(part.get("content") or part.get("text"), box)

    lines = source.get("lines") or []
    if words := source.get("words"):
        # Offsets count in the reply's own reading order, which takes tables by row.
        starts = {span["offset"] for line in lines for span in line.get("spans", ())[:1]}
        end = None
        for word in sorted(words, key=lambda word: word.get("span", {}).get("offset", 0)):
            span = word.get("span", {})
            page.pending = "" if span and span["offset"] == end else page.pending
            page.gap(LINE if span.get("offset") in starts else "")
            add(word)
            end = span and span["offset"] + span["length"]
        return page
    for line in lines:
        page.gap(LINE)
        for part in line.get("words") or [line]:
            add(part)
    return page


FORMAT = service_format(
    "Azure", 'analyze_?result|read_?results?|model_?id"\\s*:[^{]*"content|createdDateTime', _pages
)
