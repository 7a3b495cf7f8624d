import sqlite3
from contextlib import closing

import pytest

from reticent import Archive, Document, Filters, Settings
from reticent.runtime.errors import UsageError

MILL = "The old mill at Saltmere burned down on Friday, and the miller lost all his flour."
FAIR = "The autumn fair was put off for a week, because the meadow stood under water."


@pytest.fixture
def delivery(tmp_path):
    (folder := tmp_path / "delivery").mkdir()
    (folder / "mill.txt").write_text(MILL)
    (folder / "fair.txt").write_text(FAIR)
    return folder


@pytest.fixture
def archive(tmp_path, delivery):
    with Archive(tmp_path / "archive", Settings().changed({"retrieval.dense": 0}), create=True) as archive:
        archive.ingest(delivery)
        yield archive


def found_in(archive, year):
    return archive.find("Saltmere", filters=Filters(year, year)).total


def test_a_date_is_searched_at_once_and_belongs_to_every_version(archive):
    archive.correct("mill", 4, 7, "new")
    assert found_in(archive, "1887") == 0
    archive.set_date("mill", "21.3.1887")
    assert found_in(archive, "1887") == 1
    assert [archive.document("mill", version).date for version in (1, 2)] == ["1887-03-21"] * 2
    assert archive.document("mill").version == 2 and archive.document("fair").date is None
    assert archive.check(repair=False).problems == ()


def test_a_date_may_be_a_range_or_a_guess(archive):
    archive.set_date("mill", "1880s")
    archive.set_date("fair", "ca. 1887")
    assert [archive.document(id).date for id in ("mill", "fair")] == ["1880/1889", "1887~"]
    assert (found_in(archive, "1884"), found_in(archive, "1890")) == (1, 0)


def test_a_date_survives_the_same_delivery_and_a_new_scan(archive, delivery):
    archive.set_date(["mill", "fair"], "1887")
    assert archive.ingest(delivery).unchanged == 2
    (delivery / "mill.txt").write_text(MILL.replace("flour", "fiour"))
    assert archive.ingest(delivery).updated == 1
    assert [document.date for document in archive.documents()] == ["1887"] * 2
    assert found_in(archive, "1887") == 1


def test_a_date_overrides_the_deliverys_until_it_is_removed(archive):
    archive.add([Document("tide", "A high tide flooded the quay at Saltmere.", date="1901")])
    before = archive.store.state
    archive.set_date("tide", "1891")
    assert (found_in(archive, "1891"), found_in(archive, "1901")) == (1, 0)
    assert archive.store.state != before
    archive.set_date("tide", None)
    assert (found_in(archive, "1891"), found_in(archive, "1901")) == (0, 1)
    assert archive.store.state == before


@pytest.mark.parametrize(
    ("documents", "date", "message"),
    [
        (["mill", "nowhere"], "1887", 'no document "nowhere"'),
        (["mill"], "03/04/1887", "3 April or 4 March"),
        (["mill"], "1887-02-30", "not a date"),
        (["mill"], "", "not a date"),
    ],
)
def test_a_wrong_call_dates_nothing(archive, documents, date, message):
    with pytest.raises(UsageError, match=message):
        archive.set_date(documents, date)
    assert archive.document("mill").date is None


def test_a_deleted_document_leaves_neither_its_date_nor_a_number_for_another_correction(archive, empty_cache):
    archive.set_date("mill", "1887-03-21")
    archive.correct("mill", 4, 7, "new")
    archive.delete("mill")
    with closing(sqlite3.connect(archive.path / "archive.sqlite")) as store:
        assert "1887-03-21" not in "".join(store.iterdump())
    archive.correct("fair", 4, 10, "spring")
    with pytest.raises(UsageError, match="no correction 1"):
        archive.revert(1)
    assert [correction.id for correction in archive.corrections()] == [2]
