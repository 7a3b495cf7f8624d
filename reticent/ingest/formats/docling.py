"""Reads the JSON in which Docling saves a document."""

from collections import defaultdict
from collections.abc import Iterator

from reticent.ingest.files import File
from reticent.ingest.formats.services import Reply, service_format
from reticent.ingest.pages.page_text import BLOCK, Box, PageText, box_around


def _pages(file: File, replies: list[Reply]) -> Iterator[PageText]:
    for reply in replies:
        # Docling's server wraps the document in its reply.
        yield from _document_pages(reply.get("document", {}).get("json_content") or reply)


def _document_pages(document: Reply) -> list[PageText]:
    """Write each item of a document onto the page or pages on which it stands."""
    pages = {
        int(number): PageText(int(number), page["size"]["width"], page["size"]["height"], "point")
        for number, page in (document.get("pages") or {}).items()
    }
    number = min(pages, default=1)
    for item in _items(document):
        text, places = _text(item), item.get("prov") or [{}]
        # An item that goes on in another column or on another page has a place for each stretch.
        starts = [0, *sorted(place.get("charspan", [len(text)])[0] for place in places[1:])]
        for place, start, end in zip(places, starts, [*starts[1:], len(text)], strict=True):
            number = place.get("page_no", number)
            page = pages.setdefault(number, PageText(number))
            page.gap(BLOCK)
            page.add(text[start:end], _box(place.get("bbox"), page))
    return [pages[number] for number in sorted(pages)]


def _items(document: Reply) -> Iterator[Reply]:
    """Yield a document's items in reading order, and then those outside it, such as running heads."""
    listed = [item for kind in ("texts", "tables", "pictures", "groups") for item in document.get(kind, ())]
    unread = {item["self_ref"]: item for item in listed}
    waiting = [*document["body"].get("children", ()), *({"$ref": name} for name in unread)][::-1]
    while waiting:
        reference = waiting.pop()
        if item := unread.pop(reference.get("$ref") or reference["cref"], None):
            yield item
            waiting += item.get("children", [])[::-1]


def _text(item: Reply) -> str:
    """Return an item's text as printed, which `orig` holds with any list number, or a table's text by row."""
    rows: dict[int, list[str]] = defaultdict(list)
    cells = (item.get("data") or {}).get("table_cells", ())
    for cell in sorted(cells, key=lambda cell: (cell["start_row_offset_idx"], cell["start_col_offset_idx"])):
        # A cell that refers to other items has its text in them.
        rows[cell["start_row_offset_idx"]] += [] if cell.get("ref") else cell["text"].split()
    whole = item.get("orig") if len(item.get("prov") or ()) < 2 else None
    return whole or item.get("text") or "\n".join(" ".join(row) for row in rows.values() if row)


def _box(sides: Reply | None, page: PageText) -> Box | None:
    """Return a box measured from the top of the page. Docling may measure from the bottom."""
    if not sides or not page.height:
        return None
    upwards = sides.get("coord_origin") == "BOTTOMLEFT"
    top, bottom = (page.height - sides[side] if upwards else sides[side] for side in "tb")
    return box_around([[round(side, 2) for side in (sides["l"], top, sides["r"], bottom)]])


FORMAT = service_format("Docling", r'schema_name(?="\s*:\s*"DoclingDocument")', _pages)
