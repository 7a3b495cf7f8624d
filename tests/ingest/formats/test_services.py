"""Replies of OCR services, in the shapes that their Python libraries define."""

import json

import pytest


def boxes(document):
    return [
        (document.text[word.start : word.end], word.x, word.width, word.confidence) for word in document.words
    ]


def vision_word(text, x, after):
    symbols = [{"text": letter} for letter in text]
    symbols[-1]["property"] = {"detectedBreak": {"type": after}} if after else {}
    corners = [{"x": x} if x else {}, {"x": x + 50, "y": 20}]
    return {"symbols": symbols, "confidence": 0.9, "boundingBox": {"vertices": corners}}


def test_vision_gives_breaks_boxes_and_confidences(deliver):
    words = [("The", 0, "SPACE"), ("gra", 60, "HYPHEN"), ("nary", 0, None), (".", 50, 5)]
    page = {
        "width": 200,
        "height": 90,
        "blocks": [{"paragraphs": [{"words": [vision_word(*w) for w in words]}]}],
    }
    reply = {"responses": [{"full_text_annotation": {"pages": [page]}, "context": {"pageNumber": 3}}]}
    document = deliver({"v.json": json.dumps(reply)}).only
    assert (document.text, document.pages[0].number) == ("The gra-\nnary.", 3)
    assert boxes(document)[:2] == [("The", 0, 50, 0.9), ("gra-", 60, 50, 0.9)]


AZURE_WORDS = [
    {
        "content": "Rye",
        "polygon": [1, 1, 2, 1, 2, 2, 1, 2],
        "confidence": 0.8,
        "span": {"offset": 0, "length": 3},
    },
    {
        "content": "fell",
        "polygon": [3, 1, 4, 1, 4, 2, 3, 2],
        "confidence": 0.7,
        "span": {"offset": 4, "length": 4},
    },
]
READ_LINE = {
    "words": [
        {"text": w["content"], "boundingBox": w["polygon"], "confidence": w["confidence"]}
        for w in AZURE_WORDS
    ]
}


@pytest.mark.parametrize(
    ("reply", "scale"),
    [
        ({"status": "succeeded", "analyzeResult": {"pages": [{"unit": "inch", "words": AZURE_WORDS}]}}, 72),
        (
            {
                "apiVersion": "4",
                "modelId": "prebuilt-read",
                "content": "Rye fell",
                "pages": [{"words": AZURE_WORDS}],
            },
            1,
        ),
        ({"status": "succeeded", "analyzeResult": {"readResults": [{"page": 1, "lines": [READ_LINE]}]}}, 1),
        (
            {
                "modelVersion": "4",
                "metadata": {"width": 9},
                "readResult": {"blocks": [{"lines": [READ_LINE]}]},
            },
            1,
        ),
    ],
)
def test_each_of_azures_replies_gives_the_same_words(deliver, reply, scale):
    assert boxes(deliver({"a.json": json.dumps(reply)}).only) == [
        ("Rye", scale, scale, 0.8),
        ("fell", 3 * scale, scale, 0.7),
    ]


def test_textracts_lines_across_two_columns_are_read_by_column(deliver):
    blocks = [{"BlockType": "PAGE", "Id": "p"}] + [
        {"BlockType": "LINE", "Id": f"{side}{row}", "Text": f"{side}{row}", "Confidence": 90}
        | {"Geometry": {"BoundingBox": {"Left": left, "Top": row / 50, "Width": 0.4, "Height": 0.015}}}
        for row in range(4)
        for side, left in (("a", 0.05), ("b", 0.55))
    ]
    document = deliver({"t.json": json.dumps({"DocumentMetadata": {"Pages": 1}, "Blocks": blocks})}).only
    assert document.text.split() == ["a0", "a1", "a2", "a3", "b0", "b1", "b2", "b3"]
    assert boxes(document)[0] == ("a0", 500, 4000, 0.9)


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ({"status": "running", "createdDateTime": "now"}, "holds no result"),
        ({"DocumentMetadata": {}, "NextToken": "x", "Blocks": []}, "one part of a longer result"),
        ({"responses": [{"textAnnotations": []}, {"error": {"message": "Bad image"}}]}, "Bad image"),
        ({"fullTextAnnotation": {"pages": [7]}}, "is not as Google Vision writes it"),
    ],
)
def test_a_reply_that_is_not_whole_fails(deliver, reply, fault):
    assert fault in deliver({"r.json": json.dumps(reply)}).failure


def textract_line(text, left, top):
    """The line, and its one word."""
    place = {
        "Text": text,
        "Geometry": {"BoundingBox": {"Left": left, "Top": top, "Width": 0.2, "Height": 0.015}},
    }
    return [parent("LINE", f"line {text}", [text]) | place, {"BlockType": "WORD", "Id": text} | place]


def parent(kind, id, children, **more):
    return {"BlockType": kind, "Id": id, "Relationships": [{"Type": "CHILD", "Ids": children}], **more}


ACROSS = [
    block
    for row in range(6)
    for side, left in (("a", 0.05), ("b", 0.4), ("c", 0.65))
    if side != "c" or row > 3
    for block in textract_line(f"{side}{row}", left, row / 50)
]
TABLE = [
    parent("TABLE", "table", ["4b", "4c", "5b", "5c"]),
    *(
        parent("CELL", f"{row}{side}", [f"{side}{row}"], RowIndex=row, ColumnIndex="abc".index(side))
        for row in (4, 5)
        for side in "bc"
    ),
]


def test_a_textract_table_is_read_by_row_within_its_column(deliver):
    text = deliver({"t.json": json.dumps({"Blocks": ACROSS + TABLE})}).only.text
    assert text == "a0\na1\na2\na3\na4\na5\n\nb0\nb1\nb2\nb3\n\nb4 c4\nb5 c5"


def test_textracts_layout_gives_the_order_and_loses_no_line(deliver):
    layout = [
        parent("LAYOUT_LIST", "list", ["item"]),
        parent("LAYOUT_TEXT", "item", [f"line b{row}" for row in range(4)]),
        parent("LAYOUT_TABLE", "rows", ["line b4", "line c4", "line b5", "line c5"]),
    ]
    text = deliver({"t.json": json.dumps({"Blocks": ACROSS + TABLE + layout})}).only.text
    assert text == "b0\nb1\nb2\nb3\n\nb4 c4\nb5 c5\n\na0\na1\na2\na3\na4\na5"


@pytest.mark.parametrize("kind", ["ExpenseDocuments", "IdentityDocuments"])
def test_textracts_forms_are_read_from_their_blocks(deliver, kind):
    forms = [
        {"Blocks": [{"BlockType": "PAGE", "Page": 1}, *textract_line(text, 0, 0)]} for text in ("Rye", "Oats")
    ]
    assert deliver({"t.json": json.dumps({kind: forms})}).texts == ["Rye", "Oats"]
    assert "DetectDocumentText" in deliver({"t.json": json.dumps({kind: [{"SummaryFields": []}]})}).failure


def test_docling_gives_pages_in_reading_order_with_tables_and_running_heads(deliver):
    def item(name, *places, **more):
        box = {"l": 10, "t": 90, "r": 50, "b": 80, "coord_origin": "BOTTOMLEFT"}
        prov = [{"page_no": page, "charspan": [start, 99], "bbox": box} for page, start in places]
        return {"self_ref": f"#/{name}", "prov": prov, **more}

    cells = [
        {"text": text, "start_row_offset_idx": row, "start_col_offset_idx": column}
        for text, row, column in (("9s", 0, 1), ("Rye", 0, 0), ("Oats", 1, 0))
    ]
    saved = {
        "schema_name": "DoclingDocument",
        "body": {"children": [{"$ref": "#/texts/1"}, {"$ref": "#/tables/0"}]},
        "texts": [
            item("texts/0", (2, 0), text="Gazette"),
            item("texts/1", (1, 0), (2, 7), text="Prices fell."),
        ],
        "tables": [item("tables/0", (2, 0), data={"table_cells": cells})],
        "pages": {str(number): {"size": {"width": 60, "height": 100}} for number in (1, 2)},
    }
    first, second = deliver({"d.json": json.dumps(saved)}).documents
    assert (first.text, second.text) == ("Prices", "fell.\n\nRye 9s\nOats\n\nGazette")
    assert first.words[0][2:6] == (10, 10, 40, 10)


def test_a_vision_reply_without_pages_is_read_from_its_text_annotations(deliver):
    corners = [{"y": 5}, {"x": 40, "y": 5}, {"x": 40, "y": 15}, {"y": 15}]
    words = [{"description": "Ferry", "boundingPoly": {"vertices": corners}}, {"description": "lost"}]
    reply = {"textAnnotations": [{"description": "Ferry lost\nAll saved"}, *words]}
    document = deliver({"page.json": json.dumps(reply)}).only
    assert document.text == "Ferry lost\nAll saved"
    assert [word[:6] for word in document.words] == [(0, 5, 0, 5, 40, 10)]
