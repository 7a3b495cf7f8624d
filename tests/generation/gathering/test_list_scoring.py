"""The benchmark of `gather` gives no credit that a reader of the list would not."""

import pytest

from benchmarks.gathering import paired
from reticent.records.citations import Citation, Marked
from reticent.records.gathering import Item

TEXT = "Arrived: Albatross, Petrel and Cormorant, all of them after a long and stormy passage from the north."


def place(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


@pytest.mark.parametrize(
    ("answers", "right"),
    [
        (["Albatross", "Petrel"], 2),
        (["Albatross, Petrel and Cormorant"], 1),
        (["Petrel", "Petrel"], 1),
        (["Albatross, Petrel", "Albatross"], 2),
        ([TEXT], 0),
        ([], 0),
    ],
)
def test_a_row_counts_for_one_item_and_an_item_for_one_row(answers, right):
    quote = Citation("d", 1, 0, len(TEXT), TEXT)
    rows = [Item(answer, 0.9, (quote,), (Marked(*place(answer)),)) for answer in answers]
    items = [
        {"document": "d", "text": name, "start": place(name)[0], "end": place(name)[1]}
        for name in ("Albatross", "Petrel", "Cormorant")
    ]
    assert paired(rows, items) == right
