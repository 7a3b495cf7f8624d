"""No text is doubled, exposed, emptied or left behind."""

import json
import sqlite3
from contextlib import closing

import pytest

from reticent import Archive, Document, Filters, Labelling, ReticentError, Settings
from reticent.index import analysis
from reticent.store.export import exported
from tests.ingest.samples import write

WORDS_ONLY = Settings().changed({"retrieval.dense": False})
LETTER = "The letter names Zebulon Quillfeather as tbe informer."
FERRY = "The ferry to Saltmere leaves at noon on weekdays."


@pytest.fixture
def archive(tmp_path, empty_cache):
    with Archive(tmp_path / "archive", WORDS_ONLY, create=True) as opened:
        opened.ingest(write(tmp_path / "in", {"sub/p1.txt": LETTER, "sub/p2.txt": FERRY}) / "sub")
        yield opened


def texts(archive):
    return sorted(document.text for document in archive.documents())


def correct(archive, id="p1"):
    start = archive.document(id).text.index("tbe")
    return archive.correct(id, start, start + 3, "the")


def test_a_rename_or_another_route_undoes_neither_a_withdrawal_nor_a_correction(archive, tmp_path):
    correct(archive)
    archive.withdraw("p2")
    (tmp_path / "in/sub/p1.txt").rename(tmp_path / "in/sub/0001.txt")
    (tmp_path / "in/sub/p2.txt").rename(tmp_path / "in/sub/0002.txt")
    for route in "in/sub", "in":
        report = archive.ingest(tmp_path / route)
        assert (report.added, report.updated, report.unchanged) == (0, 0, 2)
    assert texts(archive) == [LETTER.replace("tbe", "the")]
    (tmp_path / "in/sub/0002.txt").write_text(FERRY + " Rescanned.")
    assert archive.ingest(tmp_path / "in").updated == 1 and len(texts(archive)) == 1


def test_a_new_page_that_takes_a_withdrawn_ones_id_is_shown_and_the_old_one_is_not(archive, tmp_path):
    archive.withdraw("p1")
    write(
        tmp_path / "in/sub",
        {"p1.html": "<html><body>The chapel roof was mended in the spring.</body></html>"},
    )
    for added in 1, 0:
        report = archive.ingest(tmp_path / "in/sub")
        assert (report.added, report.updated, report.failed) == (added, 0, ())
        assert texts(archive) == ["The chapel roof was mended in the spring.", FERRY]


def test_renumbered_files_keep_their_documents(archive, tmp_path):
    archive.withdraw("p1")
    write(
        tmp_path / "in/sub",
        {"p1.txt": "A title page that was found later.", "p2.txt": LETTER, "p3.txt": FERRY},
    )
    assert archive.ingest(tmp_path / "in/sub").added == 1
    assert texts(archive) == ["A title page that was found later.", FERRY]


def test_a_reprint_is_a_document_of_its_own_unless_its_text_is_withdrawn(archive, tmp_path):
    notice = "Lost, a brown spaniel that answers to Dash."
    assert (
        archive.ingest(write(tmp_path / "ads", {"1887-03-21.txt": notice, "1887-03-28.txt": notice})).added
        == 2
    )
    archive.withdraw("p1")
    archive.add([Document("row-7", LETTER)])
    assert archive.withdrawn() == ["p1", "row-7"]


def test_nothing_of_a_deleted_document_stays_in_the_folder(archive, tmp_path):
    correct(archive)
    labelling = Labelling(archive)
    labelling.draw(["Who informed?", "Who was it?"], 2)
    placed, loose = labelling.waiting()
    labelling.mark(placed, "wrong", answer="Zebulon Quillfeather", document="p1")
    labelling.mark(loose, "wrong", answer="Quillfeather")
    with Archive(archive.path, Settings().changed({"passages.tokens": 64})) as other:
        assert other.search("informer").passages[0].document == "p1"
        archive.delete("p1")
        files = [path for path in archive.path.rglob("*") if path.is_file()]
        assert [
            path for path in files if any(w in path.read_bytes().lower() for w in (b"quil", b"zebu"))
        ] == []
        assert [hit.document for hit in other.search("informer").passages] == ["p2"]
        assert other.index.vectors([0, 1]).any(axis=1).sum() == 1 and other.check(repair=False).problems == ()
    (tmp_path / "in/sub/p1.txt").rename(tmp_path / "in/sub/other.txt")
    assert "was deleted" in archive.ingest(tmp_path / "in").with_status("skipped")[0].reason
    assert texts(archive) == [FERRY] and archive.check(repair=False).problems == ()
    archive.restore("p1")
    assert archive.ingest(tmp_path / "in").added == 1 and archive.find("Quillfeather").total == 1


def test_a_deletion_that_was_cut_short_shows_nothing_and_is_finished_by_check(archive, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            "reticent.index.erasing.purge", lambda *_, **__: (_ for _ in ()).throw(KeyboardInterrupt)
        )
        archive.delete("p1")
    assert archive.find("Quillfeather").total == 0
    assert archive.check().sound and archive.withdrawn() == []


@pytest.mark.parametrize(
    ("text", "status", "fault"), [("", "skipped", "empty"), (LETTER[:20], "failed", "breaks off")]
)
def test_a_file_that_was_cut_replaces_no_text(archive, tmp_path, text, status, fault):
    (failure,) = archive.ingest(write(tmp_path / "in/sub", {"p1.txt": text})).with_status(status)
    assert fault in failure.reason and archive.document("p1").text == LETTER


def test_an_ingest_that_reads_nothing_fails(archive, tmp_path):
    assert (
        "No document was read"
        in archive.ingest(write(tmp_path / "none", {"README": "Notes"})).failed[0].reason
    )


def test_a_dry_run_reports_what_a_real_one_does_and_stores_nothing(archive, tmp_path):
    folder, change = (
        write(tmp_path / "in/sub", {"p2.txt": FERRY + " Or later.", "p3.txt": "New."}),
        archive.store.change,
    )
    planned = archive.ingest(folder, dry_run=True)
    assert sorted(planned.planned) == [("p2", "updated"), ("p3", "added")] and archive.store.change == change
    assert planned.to_json().items() >= archive.ingest(folder).to_json().items()


def test_an_archives_own_export_changes_nothing_and_revert_still_works(archive, tmp_path):
    correct(archive)
    (tmp_path / "export.jsonl").write_text(
        "".join(json.dumps(exported(d)) + "\n" for d in archive.documents())
    )
    assert archive.ingest(tmp_path / "export.jsonl").unchanged == 2
    archive.revert(1)
    assert archive.document("p1").text == LETTER


def test_check_finds_and_repairs_a_word_that_nobody_wrote(archive):
    correct(archive)
    versions = archive.store.versions
    versions.add_corrected(versions.head("p1"), LETTER.replace("tbe informer", "the informerer"))
    assert '"informerer."' in archive.check(repair=False).problems[0]
    assert archive.check().sound and archive.document("p1").text == LETTER.replace("tbe", "the")
    assert archive.check(repair=False).problems == ()


def test_a_publication_is_one_in_any_case_and_unicode_form(archive):
    names = "Zürich Courier", "zu\u0308rich courier"
    archive.add(Document(name, f"A ferry notice of {at}.", publication=name) for at, name in enumerate(names))
    assert archive.statistics().publications == {"Zürich Courier": 2}
    assert archive.find("ferry", filters=Filters(publications=("ZÜRICH COURIER",))).total == 2


def test_a_document_that_cannot_be_indexed_fails_alone(archive, monkeypatch):
    cut = analysis.cut_stories
    monkeypatch.setattr(
        analysis, "cut_stories", lambda text, *rest: cut(text, *rest) if text != "poison" else 1 / 0
    )
    (failure,) = archive.add([Document("bad", "poison"), Document("good", "A zeppelin passed.")]).failed
    assert '"bad"' in failure.reason and archive.search("zeppelin").passages[0].document == "good"
    assert not archive.check().sound


@pytest.fixture
def book(archive):
    lines = (f"On day {n} the clerk entered {n * 7} barrels in the ledger of the port." for n in range(4000))
    archive.add([Document("book", f"Aardvark opens it. {' '.join(lines)} Then tbe Zymurgy closes it.", "en")])
    return archive


def test_a_long_document_counts_once_and_is_found_across_its_sections(book):
    assert book.statistics().documents == book.searched().documents == 3
    totals = [
        book.find(query, exact=True).total for query in ("clerk", "Aardvark Zymurgy", "clerk NOT Zymurgy")
    ]
    assert totals == [1, 1, 0]
    text, (mention,) = book.document("book").text, book.find('"port on day"', exact=True).documents
    assert len(mention.matches) == 3999 and {text[slice(*span)] for span in mention.matches} == {
        "port. On day"
    }


def test_a_correction_in_a_long_document_renews_one_section(book):
    before = book.index.mark.passages
    book.correct("book", 0, 8, "An Aardwolf")
    correct(book, "book")
    assert book.index.mark.passages - before < before / 5
    with closing(sqlite3.connect(book.path / "archive.sqlite")) as store:
        assert store.execute("SELECT MAX(LENGTH(text || patches)) FROM versions").fetchone()[0] < 200
    hit, text = (
        book.search("On day 2000 the clerk entered 14000 barrels").passages[0],
        book.document("book").text,
    )
    assert hit.version == 3 and text[hit.start : hit.end] == hit.text and "14000" in hit.text
    book.revert(1)
    assert book.find('"the Zymurgy" Aardvark').total == 1 and book.check(repair=False).problems == ()


def test_deleting_what_is_not_there_is_an_error(archive):
    with pytest.raises(ReticentError, match="no document"):
        archive.delete("p9")
