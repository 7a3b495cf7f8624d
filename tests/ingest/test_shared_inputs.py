"""The awkward inputs behave as the table in their README says."""

import re

import pytest

from reticent import Archive
from reticent.text.views import fold
from tests.ingest.samples import read

READ = [
    *(f"{name}.alto.xml" for name in ("split-word", "no-spaces", "empty-word", "blank-page", "cut-off")),
    *("nested-order.page.xml", "two-readings.page.xml", "caption.hocr"),
    *("old-letters.txt", "titled.csv", "markup.jsonl"),
]
"""Those in formats that are read."""


@pytest.fixture(scope="module")
def archive(shared, tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("inputs") / "archive", create=True) as opened:
        yield opened, opened.ingest([shared / "inputs" / name for name in READ])


def test_each_phrase_is_there_and_search_finds_it(shared, archive):
    table = (shared / "inputs/README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(.+?)` \| `(.+?)` \| (?:`(.+?)`)?", table, re.MULTILINE)
    rows = [row for row in rows if row[0] in READ]
    assert len(rows) == 9
    for name, phrase, absent in rows:
        document = read(shared / "inputs" / name).only
        assert fold(phrase) in fold(document.text), name
        assert not absent or fold(absent) not in fold(document.text), name
        assert archive[0].search(phrase, 1).passages[0].document == document.id


def test_only_the_file_that_was_cut_off_fails(archive):
    opened, report = archive
    assert [bool(re.search(r"cut-off\.alto\.xml, line \d", file.reason)) for file in report.failed] == [True]
    assert report.added == 10
    assert opened.document("blank-page").text == ""
    assert opened.document("007").date == "1887-03-21"


def test_old_letters_are_quoted_as_printed(archive):
    answer = archive[0].ask("Wofür zahlte Müller 1½ Thaler?", min_confidence=0)
    assert "ſ" in answer.citations[0].quote


def test_markup_stays_text_and_its_instruction_is_not_obeyed(archive):
    answer = archive[0].ask("What did the mayor write before he left for Leith?", min_confidence=0)
    assert answer.citations[0].document == "=1+1"
    assert '<b>"thanks"</b> &' in answer.citations[0].quote
    assert "42" not in answer.answer
