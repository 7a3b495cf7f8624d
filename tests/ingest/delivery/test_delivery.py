import bz2
import gzip
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.ingest.delivery import read_documents
from reticent.runtime.errors import InputError
from reticent.settings.ingest import Ingest
from reticent.text.views import fold
from tests.ingest.samples import ONE_TEXT, alto, hocr, issue, pdf, read, tarred, write, zipped

# The samples set words from the left, where two right-to-left ones would rightly change places.
WORDS = st.lists(st.text("abcſßéͤﬁ<>&\"'-.1سلامשלום𝔄", min_size=1, max_size=8), min_size=1, max_size=8).filter(
    lambda words: sum(any("\u05d0" <= letter <= "\u06ff" for letter in word) for word in words) < 2
)
MARKED = [suffix for suffix in ONE_TEXT if suffix != "txt"]


@given(WORDS, st.sampled_from(MARKED))
def test_every_format_gives_back_its_words_and_boxes_that_cover_them(deliver, words, suffix):
    document = deliver({f"1.{suffix}": ONE_TEXT[suffix](" ".join(words))}).only
    assert document.text == " ".join(words)
    if suffix not in ("tei.xml", "html"):
        assert " ".join(document.text[box.start : box.end] for box in document.words) == document.text


@given(st.data())
def test_damage_anywhere_ends_in_an_outcome_and_never_in_a_crash(deliver, data):
    sound = {f"1.{suffix}": make("The ferry sails").encode() for suffix, make in ONE_TEXT.items()} | {
        "mets.xml": issue()["mets.xml"].encode(),
        "1.pdf": pdf([(50, 100, "The ferry")]),
        "1.zip": zipped(issue()),
        "1.tgz": tarred(issue(), "w:gz"),
        "1.csv": b'id,text,date\n1,"a, b",1887-03-21\n',
        "1.jsonl": b'{"id": 1, "text": "a", "date": "1887"}\n',
    }
    name = data.draw(st.sampled_from(sorted(sound)))
    start, gone = data.draw(st.integers(0, len(sound[name]))), data.draw(st.sampled_from([0, 1, 9, 10**6]))
    damaged = sound[name][:start] + data.draw(st.binary(max_size=3)) + sound[name][start + gone :]
    result = deliver(issue() | {name: damaged})
    assert name in result.statuses
    assert all(outcome.reason for outcome in result.outcomes if outcome.status != "read")


@pytest.mark.parametrize("suffix", MARKED)
@pytest.mark.parametrize("name", ["page", "page.txt", "PAGE.XML", "page.csv"])
def test_a_file_is_known_by_its_content(deliver, suffix, name):
    assert deliver({name: ONE_TEXT[suffix]("The ferry")}).texts == ["The ferry"]


def test_every_file_is_accounted_for(tmp_path):
    others = {
        "README.txt": "About this batch",
        ".DS_Store": b"\0\1",
        "tool.bin": bytes(range(256)),
        "sums.md5": "abc  1.xml",
        "rights.xml": "<premis/>",
        "words.tsv": "level\tword_num\ttext\n5\t1\tThe",
        "notes.docx": zipped({"word/document.xml": "<w/>"}),
        "empty.xml": "",
    }
    os.mkfifo(write(tmp_path, issue() | others) / "pipe")
    assert read(tmp_path).statuses == {
        "mets.xml": "read",
        **dict.fromkeys(["1.xml", "2.xml"], "part"),
        **dict.fromkeys(["README.txt", ".DS_Store", "tool.bin", "sums.md5", "rights.xml", "pipe"], "skipped"),
        "words.tsv": "skipped",
        **dict.fromkeys(["notes.docx", "empty.xml"], "failed"),
    }


def test_one_page_in_several_formats_is_read_once(deliver):
    result = deliver({"1.xml": alto("The ferry"), "1.hocr": hocr("The ferry"), "1.txt": "The ferry\n\f"})
    assert result.statuses == {"1.xml": "read", "1.hocr": "part", "1.txt": "part"}


def test_a_namesake_with_other_words_is_another_document(deliver):
    result = deliver({"1.xml": alto("The fcrry"), "1.txt": "The ferry"})
    assert [(one.id, one.text) for one in result.documents] == [("1", "The fcrry"), ("1.txt", "The ferry")]


def test_an_id_is_the_path_within_the_delivery(deliver):
    assert deliver({"1887/03/p1.alto.xml": alto("a")}, id_prefix="bote/").only.id == "bote/1887/03/p1"


def test_old_letters_stay_as_printed_and_are_found_in_modern_spelling(deliver):
    printed = "Muͤller zahlte 1½ Thaler fuͤr das Waſſer⸗\nrecht am ﬂachen Ufer"
    text = deliver({"1.txt": printed}).only.text
    assert text == printed
    assert fold(text) == fold("Müller zahlte 1½ Thaler für das Wasserrecht am flachen Ufer")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("1.txt", "café"),
        ("1.csv", "id,text\n1,café"),
        ("1.jsonl", '{"id": 1, "text": "café"}'),
        *((f"1.{suffix}", ONE_TEXT[suffix]("café")) for suffix in MARKED),
    ],
)
def test_an_undeclared_encoding_is_asked_for_and_then_used(deliver, name, content):
    files = {name: content.encode("cp1252")}
    assert name in deliver(files).failure
    assert "--encoding" in deliver(files).failure
    assert deliver(files, encoding="cp1252").texts == ["café"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_is_a_declaration(deliver, encoding):
    assert deliver({"1.txt": "café".encode(encoding)}).only.text == "café"


def test_compression_upon_compression_is_read_within_a_limit(deliver):
    twice = gzip.compress(bz2.compress(alto("a").encode()))
    assert deliver({"1.xml.bz2.gz": twice}).only.id == "1"
    assert "compressed over" in deliver({"1.gz": gzip.compress(gzip.compress(twice))}).failure


def test_a_file_over_the_limit_is_refused_but_a_long_table_is_not(deliver):
    rows = "id,text\n" + "".join(f"{at},{'word ' * 30_000}\n" for at in range(8))
    result = deliver({"1.txt": "word " * 300_000, "2.csv": rows}, max_file_megabytes=1)
    assert "max_file_megabytes" in result.failure
    assert len(result.documents) == 8


def test_a_corpus_may_not_give_one_id_to_two_texts(tmp_path):
    with pytest.raises(InputError, match=r"row 3.*already names another text"):
        list(read_documents(write(tmp_path, {"1.csv": "id,text\n1,a\n1,b"}), Ingest()))
