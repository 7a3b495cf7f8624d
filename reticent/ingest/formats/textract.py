"""Reads the JSON replies of Amazon Textract."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from reticent.ingest.files import File
from reticent.ingest.formats.services import Reply, service_format, unfinished
from reticent.ingest.pages.page_text import BLOCK, LINE, Box, PageText, scaled_confidence
from reticent.ingest.pages.reading_order import TextBox, lay_out
from reticent.runtime.errors import InputError

_SIZE = 10_000
"""Textract measures in shares of the page and gives no size, so a page is taken to be this wide and high."""
_FORMS = "ExpenseDocuments", "IdentityDocuments"


def _pages(file: File, replies: list[Reply]) -> Iterator[PageText]:
    """Group the blocks of complete, successful replies by page, and read each page."""
    for reply in replies:
        if reply.get("JobStatus", "SUCCEEDED") != "SUCCEEDED":
            raise unfinished(file, reply.get("StatusMessage") or reply["JobStatus"])
    if replies[-1].get("NextToken"):
        raise InputError(f"{file} is one part of a longer result. Save all its parts in one file, as a list.")
    by_page: dict[int, list[Reply]] = defaultdict(list)
    begun, number, shift = set[int](), 0, 0
    for block in (block for reply in replies for block in _blocks(file, reply)):
        if block["BlockType"] == "PAGE":
            # Each of several replies or forms may count its pages from 1.
            if block.get("Page") and block["Page"] + shift in begun:
                shift = max(begun) + 1 - block["Page"]
            number = block["Page"] + shift if block.get("Page") else number + 1
            begun.add(number)
        by_page[block["Page"] + shift if block.get("Page") else max(number, 1)].append(block)
    for number, blocks in sorted(by_page.items()):
        yield _Page(number, blocks).text()


def _blocks(file: File, reply: Reply) -> list[Reply]:
    """Return a reply's blocks. For an invoice or identity document, they are within each form."""
    forms = [form for name in _FORMS for form in reply.get(name, ())]
    if not forms and "BlockType" in reply:
        return [reply]
    if "Blocks" not in reply and not (forms and all("Blocks" in form for form in forms)):
        raise InputError(
            f'{file} has no "Blocks", in which Textract gives the text of a page. '
            "Save the whole reply, or run DetectDocumentText."
        )
    return reply.get("Blocks") or [block for form in forms for block in form.get("Blocks", ())]


class _Page:
    """Puts one page's blocks in reading order. Textract's own order runs across all the columns."""

    def __init__(self, number: int, blocks: list[Reply]) -> None:
        self._page, self._blocks = PageText(number, _SIZE, _SIZE), blocks
        self._by_id = {block.get("Id"): block for block in blocks}
        self._lines = [self._words(line) for line in self._of_type("LINE")] or [self._of_type("WORD")]
        self._written: set[int] = set()

    def text(self) -> PageText:
        """Write the page in the order of its LAYOUT blocks, and order what they leave out by position."""
        for region in self._of_type("LAYOUT_"):
            self._write_region(region)
        self._page.gap(BLOCK)
        rest = [word for line in self._lines for word in line if id(word) not in self._written]
        if all(map(_box, rest)):
            self._write_by_position(rest)
        else:
            for line in self._lines:
                self._page.gap(LINE)
                self._write(line)
        return self._page

    def _write_region(self, region: Reply) -> None:
        """Write a LAYOUT block. A list holds further regions, and any other region holds lines."""
        self._page.gap(BLOCK)
        last = None
        for child in self._children(region):
            for line in [child] if child["BlockType"] == "LINE" else self._children(child):
                if line["BlockType"] == "LINE":
                    place = _place(line)
                    self._page.gap("" if last and place and last.is_level(place) else LINE)
                    self._write(self._words(line))
                    last = place

    def _write_by_position(self, words: list[Reply]) -> None:
        """Write words by column. Each table is placed as one word, then replaced by its rows."""
        tables = [self._rows(table) for table in self._of_type("TABLE")]
        table_of = {id(word): at for at, rows in enumerate(tables) for row in rows for word in row}
        boxes, stand_ins = [], dict[int, TextBox]()
        placed = [(word, place) for word in words if word["Text"].strip() and (place := _place(word))]
        height = median(place.height for _, place in placed) if placed else 0
        for word, place in placed:
            if (at := table_of.get(id(word))) is None:
                boxes.append(place)
            elif box := stand_ins.get(at):
                box.left, box.right = min(box.left, place.left), max(box.right, place.right)
            else:
                stand_ins[at] = TextBox(place.left, place.top, place.right, place.top + height, f"\0{at}")
                boxes.append(stand_ins[at])
        lay_out(boxes, ordered := PageText())
        rows_of = {box.text: tables[at] for at, box in stand_ins.items()}
        for gap, text, corners in ordered.words:
            self._page.gap(BLOCK if text in rows_of else gap)
            if text not in rows_of:
                self._page.add(text, corners)
                continue
            for row in rows_of[text]:
                self._write(row)
                self._page.gap(LINE)
            self._page.gap(BLOCK)

    def _rows(self, table: Reply) -> list[list[Reply]]:
        """Return the words of each row of a table. Only words that lines hold count, so none is doubled."""
        known = {id(word) for line in self._lines for word in line}
        cells = [cell for cell in self._children(table) if cell["BlockType"] == "CELL"]
        rows: dict[int, list[Reply]] = defaultdict(list)
        for cell in sorted(cells, key=lambda cell: (cell["RowIndex"], cell["ColumnIndex"])):
            rows[cell["RowIndex"]] += [word for word in self._children(cell) if id(word) in known]
        return list(rows.values())

    def _write(self, words: list[Reply]) -> None:
        for word in words:
            if id(word) not in self._written:
                self._written.add(id(word))
                self._page.add(word["Text"], _box(word))

    def _of_type(self, kind: str) -> list[Reply]:
        """Return the blocks of a type. A `kind` that ends in an underscore is a prefix of types."""
        types = ((block, block["BlockType"]) for block in self._blocks)
        return [block for block, own in types if own == kind or (kind[-1] == "_" and own.startswith(kind))]

    def _words(self, line: Reply) -> list[Reply]:
        """Return a line's words, or the line itself if any of them is missing from the reply."""
        words = self._children(line)
        return words if words and len(words) == len(_child_ids(line)) else [line]

    def _children(self, block: Reply) -> list[Reply]:
        return [self._by_id[id] for id in _child_ids(block) if id in self._by_id]


def _child_ids(block: Reply) -> list[str]:
    return [id for link in block.get("Relationships") or () if link["Type"] == "CHILD" for id in link["Ids"]]


def _place(block: Reply) -> TextBox | None:
    return TextBox.of(box, block["Text"]) if (box := _box(block)) else None


def _box(block: Reply) -> Box | None:
    if not (box := block.get("Geometry", {}).get("BoundingBox")):
        return None
    left, top, width, height = (round(box[side] * _SIZE, 1) for side in ("Left", "Top", "Width", "Height"))
    return left, top, width, height, scaled_confidence(block.get("Confidence"), 100)


FORMAT = service_format("Textract", "|".join(["BlockType", "DocumentMetadata", *_FORMS]), _pages)
