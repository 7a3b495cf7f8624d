"""Real deliveries, and small files with traits from other tools' bug reports."""

import json
import lzma
import shutil

import pytest
from lxml import etree

from reticent.text.views import fold
from tests.ingest.samples import read

tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


@pytest.fixture
def delivered(shared):
    def delivered(name, **settings):
        if not (shared / name).exists():
            pytest.skip(f"{name} is not among the shared files")
        result = read(shared / name, **settings)
        assert result.failures == []
        return result.documents

    return delivered


def test_olive(delivered, shared):
    documents = delivered("deliveries/olive/GDL")
    assert any("colonel lecomte etait" in fold(document.text) for document in documents)
    letter = next(one for one in documents if one.title == "LETTRE DE PARIS")
    assert [page.number for page in letter.pages] == [1, 2]
    for document in documents:
        width, height = (max(getattr(page, side) for page in document.pages) for side in ("width", "height"))
        assert all(box.x < width and box.y < height for box in document.words)
    printed = (
        etree.parse(path).iter("W", "Q", "q") for path in shared.glob("deliveries/olive/GDL/**/A*.xml")
    )
    count = sum(bool((word.text or "").strip()) for words in printed for word in words)
    assert sum(len(document.words) for document in documents) == count


def test_delpher(delivered):
    documents = delivered("deliveries/delpher")
    assert {(one.publication[:15], one.date) for one in documents} == {("Advertentieblad", "1813-11-16")}
    assert [[page.number for page in one.pages] for one in documents] == [[1], [1, 2], [2], [2], [1], [2]]
    assert [len(one.words) for one in documents if one.extra["kind"] == "page"] == [29, 1]


def test_gallica(delivered):
    assert {(one.publication, one.date) for one in delivered("deliveries/gallica")} == {
        ("La Fronde", "1898-02-14")
    }


def test_textract(delivered, shared):
    (document,) = delivered("deliveries/textract")
    reply = json.loads(lzma.decompress(next(shared.glob("deliveries/textract/*.xz")).read_bytes()))
    blocks, text = {block["Id"]: block for block in reply["Blocks"]}, " ".join(document.text.split())
    for region in (block for block in blocks.values() if block["BlockType"] == "LAYOUT_TEXT"):
        assert " ".join(blocks[id]["Text"] for id in region["Relationships"][0]["Ids"]) in text
    assert len(document.words) == sum(block["BlockType"] == "WORD" for block in blocks.values())


@tesseract
@pytest.mark.parametrize("name", ["upside-down.png", "stamp-long.pdf"])
def test_a_scan_gives_its_words(delivered, name):
    (document,) = delivered(f"reported/{name}", ocr_languages="eng")
    assert "The new dredger will be named the Cormorant" in document.text


@pytest.mark.parametrize(
    ("name", "count", "details"),
    [
        ("catalogue-dates.csv", 22, {"date": "1887~"}),
        ("dspace-saf", 2, {"title": "The new quay", "date": "1887-03-21"}),
        ("deepseek", 1, {"title": "The Gazette"}),
        ("docling.json", 2, {"text": "The ferry Osprey ran aground on the bar on Monday."}),
        ("transkribus-alto-only", 2, {"title": "Ratsprotokoll Niederau"}),
    ],
)
def test_a_reported_file_gives_its_documents(delivered, name, count, details):
    documents = delivered(f"reported/{name}")
    assert (len(documents), {field: getattr(documents[0], field) for field in details}) == (count, details)
