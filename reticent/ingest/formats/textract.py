"""Amazon Textract's replies."""

from collections import defaultdict
from collections.abc import Iterator

from reticent.core.errors import InputError
from reticent.ingest.files import File
from reticent.ingest.formats.services import Reply, service_format, unfinished
from reticent.ingest.page_text import LINE, Box, PageText, scaled_confidence
from reticent.ingest.reading_order import TextBox, lay_out

_SIZE = 10_000
"""It measures in shares of the page, whose size it does not give."""


def _pages(file: File, replies: list[Reply]) -> Iterator[PageText]:
    for reply in replies:
        if reply.get("JobStatus", "SUCCEEDED") != "SUCCEEDED":
            raise unfinished(file, reply.get("StatusMessage") or reply["JobStatus"])
    if replies[-1].get("NextToken"):
        raise InputError(f"{file} is one part of a longer result. Save all its parts in one file, as a list.")
    blocks = [block for reply in replies for block in reply.get("Blocks", [reply])]
    by_id, by_page, number = {block.get("Id"): block for block in blocks}, defaultdict(list), 0
    for block in blocks:
        number += block["BlockType"] == "PAGE"
        by_page[block.get("Page") or max(number, 1)].append(block)
    for number, own in sorted(by_page.items()):
        lines = [_words(block, by_id) for block in own if block["BlockType"] == "LINE"]
        lines = lines or [[block for block in own if block["BlockType"] == "WORD"]]
        page, boxes = (
            PageText(number, _SIZE, _SIZE),
            [(word["Text"], _box(word)) for line in lines for word in line],
        )
        placed = [
            TextBox(*box[:2], box[0] + box[2], box[1] + box[3], text, confidence=box[4])
            for text, box in boxes
            if box and text
        ]
        # Its lines run across the page, through every column. That is right only for a table.
        if len(placed) == len(boxes) and not any(block["BlockType"] == "TABLE" for block in own):
            lay_out(placed, page)
        else:
            for line in lines:
                page.gap(LINE)
                for word in line:
                    page.add(word["Text"], _box(word))
        yield page


def _words(line: Reply, by_id: dict[str, Reply]) -> list[Reply]:
    ids = [id for link in line.get("Relationships") or () if link["Type"] == "CHILD" for id in link["Ids"]]
    return [by_id[id] for id in ids] if ids and all(id in by_id for id in ids) else [line]


def _box(block: Reply) -> Box | None:
    if not (box := block.get("Geometry", {}).get("BoundingBox")):
        return None
    left, top, width, height = (round(box[side] * _SIZE, 1) for side in ("Left", "Top", "Width", "Height"))
    return left, top, width, height, scaled_confidence(block.get("Confidence"), 100)


FORMAT = service_format("Textract", "BlockType|DocumentMetadata", _pages)
