"""What earlier releases wrote. A fixture never changes: a new format gets a new one beside it."""

import shutil
from pathlib import Path

import pytest

from reticent import Archive, Document
from reticent.calibration.labelling import Labelling
from reticent.records.documents import WHOLE_IMAGE, Page, WordBox

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture
def opened(tmp_path):
    return lambda name: Archive(shutil.copytree(FIXTURES / name, tmp_path / name))


def test_an_archive_of_the_first_format_gives_back_all_that_it_held(opened):
    with opened("archive-1") as archive:
        assert archive.document("mill") == Document(
            *("mill", "The old mill at Saltmere burned down on Friday.", "en", "1887-03-21"),
            *("Saltmere Courier", "A fire", {"shelf": ["B", 12]}),
            pages=(Page(2, 0, 47, 2400, 3600),),
            words=(WordBox(16, 24, 410.5, 220, 180, 32, 0.91),),
            version=1,
        )
        assert [(document.id, document.version) for document in archive.documents()] == [
            ("mill", 1),
            ("fair", 2),
            ("ferry", 4),
        ]
        assert archive.document("fair", 1).text == "Der Jahrmarkt wurde verſchoben."
        assert archive.document("ferry").text == "Le bac part à midi."
        assert [(c.before, c.status) for c in archive.corrections()] == [
            ("mldi", "active"),
            ("bac", "reverted"),
        ]
        assert archive.withdrawn() == ["letter"]
        (label,) = Labelling(archive).labels()
        assert (label.verdict, label.answer, label.gold.document) == ("wrong", "Friday", "mill")


def test_an_archive_of_the_first_format_is_searched_and_added_to(opened):
    with opened("archive-1") as archive:
        assert archive.search("Wann ist der Jahrmarkt?").passages[0].document == "fair"
        assert "letter" not in {passage.document for passage in archive.search("Quillfeather").passages}
        report = archive.add([archive.document("mill"), Document("new", "A zeppelin passed over.", "en")])
        assert (report.added, report.updated, report.unchanged) == (1, 0, 1)
        assert archive.search("zeppelin").passages[0].document == "new"
        assert archive.check(repair=False).problems == ()


def test_a_calibration_of_the_first_format_opens_and_sets_the_threshold(opened, monkeypatch):
    with opened("calibration-1") as archive:
        calibration = archive.store.calibration()
        assert (calibration.threshold, calibration.risk) == (0.9687156942566477, 0.4)
        assert (calibration.questions, calibration.answered, calibration.wrong) == (8, 8, 0)
        # It counts only for the models that made it, which a later release may replace.
        monkeypatch.setattr(type(archive), "pipeline_fingerprint", calibration.pipeline)
        assert archive.calibration_current
        assert archive._threshold(None) == (calibration.threshold, True)


def test_an_index_of_the_first_format_is_upgraded_and_keeps_its_vectors(opened, monkeypatch):
    monkeypatch.delattr("reticent.models.embedder.Embedder.passages")
    (first,) = FIXTURES.glob("archive-1/indexes/*/vectors.f32")
    with opened("archive-1") as archive:
        assert archive.search("Wann ist der Jahrmarkt?").passages[0].document == "fair"
        assert archive.find("Saltmere", exact=True).total == 1
        assert archive.check(repair=False).problems == ()
        assert [path.read_bytes() for path in archive.path.glob("indexes/*/vectors.f32")] == [
            first.read_bytes()
        ]


def test_check_gives_an_earlier_releases_archive_its_stories_and_keeps_its_documents(opened):
    court = "THE QUAY ROBBERY.\n\n" + "Abel Thorne was charged with stealing a watch on the quay. " * 9
    fire = (
        "FIRE AT THE MALTINGS.\n\n" + "The maltings of Mr. Pellow were burnt to the ground last night. " * 9
    )
    page = Document("page", f"{court}\n\n{fire}", "en")
    with opened("archive-1") as archive:
        archive.add([page])
        before = list(archive.documents()), archive.corrections()
        assert archive.search("Whose maltings were burnt?").passages[0].title is None
        assert archive.check().sound
        found = archive.search("Whose maltings were burnt?").passages[0]
        assert (found.title, found.story.start) == ("FIRE AT THE MALTINGS", len(court) + 2)
        assert (list(archive.documents()), archive.corrections()) == before
        assert archive.check().problems == ()


def test_a_read_only_backup_of_the_first_format_is_exported_and_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("reticent.store.database.is_writable", lambda folder: False)
    backup = Path(shutil.copy(FIXTURES / "archive-1/archive.sqlite", tmp_path))
    before = backup.read_bytes()
    with Archive(tmp_path) as archive:
        assert [document.id for document in archive.documents()] == ["mill", "fair", "ferry"]
    assert list(tmp_path.iterdir()) == [backup] and backup.read_bytes() == before


def test_an_archive_of_the_second_format_gives_back_all_that_it_held(opened, monkeypatch):
    monkeypatch.delattr("reticent.models.embedder.Embedder.passages")
    with opened("archive-2") as archive:
        assert [(document.id, document.version) for document in archive.documents()] == [
            *[("mill", 1), ("ferry", 2), ("row", 2), ("0001", 3), ("0002", 2)]
        ]
        assert archive.document("mill").words == (WordBox(16, 24, 410.5, 220, 180, 32, 0.91),)
        assert archive.document("0001", 2).text.endswith("voted for the dredger.")
        assert [(c.before, c.status) for c in archive.corrections()] == [
            ("mldi", "active"),
            ("tbe", "lapsed"),
        ]
        (label,) = Labelling(archive).labels()
        assert (label.verdict, label.answer, label.gold.document) == ("wrong", "Friday", "mill")
        assert [(one.kind, one.document) for one in archive.removals()] == [
            *[("withdrawal", "letter"), ("deletion", "diary")]
        ]
        assert archive.search("Wann ist der Jahrmarkt?").passages[0].document == "row"


def test_the_removals_of_the_second_format_follow_their_words_and_cover_their_scans(opened):
    letter = "The lctter names Zebulon Quillfeather as the informer against the crew."
    diary = "Miss Ottoline Varney was seen leaving the asylum by night."
    with opened("archive-2") as archive:
        assert archive.document("mill").pages[0].covered == (WHOLE_IMAGE,)
        assert archive.add([Document("rescan", letter), Document("renamed", diary)]).added == 1
        assert archive.withdrawn() == ["letter", "rescan"]
        archive.restore("diary")
        archive.add([Document("diary", "Another text under the same id.")])
        assert archive.document("diary", 1) is None is not archive.document("diary")


def test_check_brings_back_a_file_that_the_second_format_overwrote_and_no_replaced_row(opened):
    with opened("archive-2") as archive:
        assert 'version 1 of "0001"' in archive.check(repair=False).problems[0]
        assert archive.check().sound and archive.check(repair=False).problems == ()
        (found,) = archive.find('"the dredger"').documents
        assert (found.document, archive.document("0001-2").date) == ("0001-2", "1887-03-21")
        assert len(list(archive.documents())) == 6 and archive.find("whale").total == 1


def test_an_archive_of_the_third_format_keeps_its_disputes_and_removals(opened):
    with opened("archive-3") as archive:
        assert {one.id: (one.text, one.date) for one in archive.documents()} == {
            "brig": ("The brig Alma left with 712 tons of salt.", "1887~"),
            "court": ("Jonas ████████████ was fined for leaving his cart in the road.", "1887-03-21"),
            "fair": ("Der Jahrmarkt wurde verschoben.", "1881-09"),
        }
        assert archive.document("brig").disputes == ((9, 13, "Alrna", 0.25),)
        assert "112 tons" in archive.document("brig", 1).text
        assert [one.kind for one in archive.removals()] == ["redaction", "withdrawal", "embargo"]
        assert archive.find("Alrna", exact=True).total == 1
        assert archive.check(repair=False).problems == ()
