"""The awkward inputs behave as the table in their README says."""

import re

import pytest

from reticent import Archive, Filters
from reticent.text.views import fold
from tests.ingest.samples import read


def rows(shared):
    """The name, phrase and forbidden words of each row of the first table."""
    table = (shared / "inputs/README.md").read_text(encoding="utf-8").partition("In these, the query")[0]
    return re.findall(r"^\| `(.+?)` \| (?:`(.+?)`)? \| (?:`(.+?)`)?", table, re.MULTILINE)


@pytest.fixture(scope="module")
def archive(shared, tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("inputs") / "archive", create=True) as opened:
        yield opened, opened.ingest([shared / "inputs" / name for name, _, _ in rows(shared)])


def test_each_phrase_is_there_and_is_found(shared, archive):
    assert len(rows(shared)) == 28
    for name, phrase, absent in (row for row in rows(shared) if row[1]):
        documents = read(shared / "inputs" / name).documents
        holder = next((one for one in documents if fold(phrase) in fold(one.text)), None)
        assert holder, name
        assert not absent or absent not in f"{holder.text} {holder.title} {holder.publication}", name
        assert archive[0].find(f'"{fold(phrase)}"', exact=True).total, name


@pytest.mark.parametrize(
    ("name", "count", "details"),
    [
        ("almanac_djvu.xml", 2, {}),
        ("ia-item", 1, {"title": "The Coast Almanac", "date": "1887"}),
        ("textract.json", 1, {}),
        ("gallica", 1, {"title": "La crue de la Seine", "date": "1911-03-04", "publication": None}),
        ("placeholder", 1, {"title": None, "date": "1887-03-21", "publication": None}),
        ("delpher", 1, {"language": "nl"}),
        ("olive", 1, {"date": "1887-03-21", "language": "fr"}),
        ("quotes.tsv", 5, {}),
    ],
)
def test_a_delivery_gives_its_documents_once_with_their_details(shared, name, count, details):
    result = read(shared / "inputs" / name)
    assert (len(result.documents), result.failures) == (count, [])
    assert {field: getattr(result.documents[0], field) for field in details} == details


def test_only_the_file_that_was_cut_off_fails(archive):
    opened, report = archive
    assert [bool(re.search(r"cut-off\.alto\.xml, line \d", file.reason)) for file in report.failed] == [True]
    assert opened.document("blank-page").text == ""
    assert opened.document("007").date == "1887-03-21"
    assert opened.document("docling-image").language == "en"
    assert [page.number for page in opened.document("form-feed").pages] == [1, 2, 3]
    assert opened.find("Marigold", filters=Filters(languages=("en",))).total == 10


def test_old_letters_are_quoted_as_printed(archive):
    answer = archive[0].ask("Wofür zahlte Müller 1½ Thaler?", min_confidence=0)
    assert "ſ" in answer.citations[0].quote


def test_markup_stays_text_and_its_instruction_is_not_obeyed(archive):
    answer = archive[0].ask("What did the mayor write before he left for Leith?", min_confidence=0)
    assert answer.citations[0].document == "=1+1"
    assert '<b>"thanks"</b> &' in answer.citations[0].quote
    assert "42" not in answer.answer
