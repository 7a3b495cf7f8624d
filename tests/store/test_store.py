import sqlite3
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.ingest.files import Sourced
from reticent.records.calibration import Calibration
from reticent.records.documents import Document, Page, WordBox
from reticent.runtime.errors import ArchiveError, InputError, UsageError
from reticent.store.export import exported
from reticent.store.folder import Store
from reticent.store.intake.batches import take_in
from reticent.store.migrations import MIGRATIONS
from reticent.store.removal.withdrawals import remove
from reticent.store.stored_form import Record, pack_boxes, unpack_boxes

thousandths = st.integers(-(10**8), 10**8).map(lambda number: number / 1000)
offsets = st.integers(0, 10**7)


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "archive", create=True)
    yield store
    store.close()


def put(store, *documents):
    report = take_in(store, [Sourced(one, "here", "here") for one in documents], lambda unchanged: None)
    assert not report.failed
    return +Counter(added=report.added, updated=report.updated, unchanged=report.unchanged)


def test_any_text_comes_back_unaltered(store):
    @given(st.text(st.characters(codec="utf-8")))
    def check(text):
        put(store, Document("d", text))
        assert store.document("d").text == text

    check()
    put(store, Document("007", "\0a\r\n\ufeff1e3"), Document("7", "12"))
    assert [store.document(id).text for id in ("007", "7")] == ["\0a\r\n\ufeff1e3", "12"]


@given(
    st.lists(
        st.builds(WordBox, offsets, offsets, *[thousandths] * 4, st.sampled_from([None, 0, 0.93])), min_size=1
    )
)
def test_word_boxes_come_back_as_they_were(boxes):
    assert unpack_boxes(pack_boxes(boxes)) == tuple(boxes)


def test_a_changed_document_gets_a_version_and_keeps_the_old_one(store):
    assert put(store, Document("d", "one")) == {"added": 1}
    assert put(store, Document("d", "one")) == {"unchanged": 1}
    assert put(store, Document("d", "two")) == {"updated": 1}
    assert put(store, Document("d", "two", date="1887")) == {"updated": 1}
    assert [store.document("d", version).text for version in (1, 2, None)] == ["one", "two", "two"]
    assert [store.document("d", 0), store.document("d", 4), store.document("\ud800")] == [None] * 3


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (Document(" ", "text"), "cannot be a document's id"),
        (Document("d", b"text"), "not a string"),
        (Document("d", "\ud800"), "surrogate"),
        (Document("d", "text", cuts=((2, 9),)), "outside its text"),
        (Document("d", "text", extra={"n": float("nan")}), "cannot be stored"),
        (Document("d", "text", publication=7), "publication"),
    ],
)
def test_a_document_that_cannot_be_kept_is_refused_with_the_cause(document, cause):
    with pytest.raises(InputError, match=cause):
        Record.of(document)


def test_the_state_depends_on_what_can_be_searched_and_not_on_history(store):
    put(store, Document("a", "tbe one"))
    first = store.state
    put(store, Document("b", "two"))
    assert store.state != first
    remove(store, "withdrawal", ["b"])
    assert store.state == first
    store.corrections.make("a", 0, 3, "the", None, "")
    assert store.state != first
    store.corrections.revert(1)
    assert store.state == first


def test_the_latest_calibration_of_each_pipeline_is_kept(store):
    made = [Calibration(0.1 * n, 0.2, 0.9, 10, 5, 0, pipeline) for n, pipeline in enumerate("aab")]
    for calibration in made:
        store.save_calibration(calibration)
    assert [store.calibration(name) for name in ("a", "b", "c", None)] == [made[1], made[2], None, made[2]]


def test_export_gives_the_sources_other_fields_back():
    document = Document("d", "text", extra={"shelf": [1], "text": "other"}, pages=(Page(3, 0, 4),))
    assert exported(document).items() >= {"text": "text", "shelf": [1], "pages": [3]}.items()


def test_an_archive_from_a_newer_release_is_refused_and_left_alone(tmp_path):
    Store(tmp_path, create=True).close()
    file = tmp_path / "archive.sqlite"
    newer = sqlite3.connect(file)
    newer.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    newer.close()
    before = file.read_bytes()
    with pytest.raises(ArchiveError, match=r"newer release.*Upgrade"):
        Store(tmp_path, create=True)
    assert file.read_bytes() == before


def test_a_later_migration_runs_on_an_older_archive(store, monkeypatch):
    put(store, Document("d", "text"))
    later = (*MIGRATIONS, ("later", "INSERT INTO facts VALUES ('migrated', 'yes')"))
    monkeypatch.setattr("reticent.store.folder.MIGRATIONS", later)
    for _ in range(2):
        opened = Store(store.folder)
        assert (opened.fact("migrated"), opened.document("d").text) == ("yes", "text")
        opened.close()


def test_what_is_no_archive_is_not_taken_for_one(tmp_path):
    (tmp_path / "page.txt").write_text("text")
    with pytest.raises(ArchiveError, match="no archive"):
        Store(tmp_path / "missing")
    for wrong in (tmp_path, tmp_path / "page.txt"):
        with pytest.raises(UsageError, match="Name the archive first"):
            Store(wrong, create=True)
    (tmp_path / "archive.sqlite").write_text("not a database" * 100)
    with pytest.raises(ArchiveError, match="backup"):
        Store(tmp_path)


def test_an_emptied_store_is_not_taken_for_a_new_archive(tmp_path):
    (tmp_path / "indexes").mkdir()
    (tmp_path / "archive.sqlite").touch()
    with pytest.raises(ArchiveError, match=r"empty.*backup"):
        Store(tmp_path, create=True)
