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
