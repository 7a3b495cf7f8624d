"""Removal follows the words, takes nothing else, and leaves nothing behind."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from reticent import Archive, Document, ReticentError, Settings
from reticent.index import erasing, lexical, publishing
from reticent.models import cache
from reticent.store.export import exported
from tests.ingest.samples import write

WORDS_ONLY = Settings().changed({"retrieval.dense": False})
NAME = "Zebulon Quillfeather"
SECRET = (
    f"THE QUAY INFORMER.\n\nA letter read in court names {NAME} as the man who betrayed the crew of the "
    "Marigold to the revenue officers, and says that he was paid forty guineas for it."
)
FERRY = "The ferry to Saltmere leaves at noon on weekdays, and at two on Saturdays, if the weather permits."
FIRE = (
    "FIRE AT THE MALTINGS.\n\nThe maltings of Mr. Pellow were burnt to the ground last night, with nine "
    "hundred sacks of barley, before the engine could be brought from the town."
)
PAGE = f"{FERRY}\n\n{SECRET}\n\n{FIRE}"
RESCAN = SECRET.replace("letter", "lettcr").replace("revenue", "revenne")
either = pytest.mark.parametrize("remove", [Archive.withdraw, Archive.delete])
pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def archive(tmp_path):
    with Archive(tmp_path / "archive", WORDS_ONLY, create=True) as opened:
        opened.ingest(write(tmp_path / "in", {"p1.txt": SECRET, "p2.txt": FERRY}))
        yield opened


def shown(archive):
    """All that a reader can get: every version of every public document, and its details."""
    versions = (archive.document(one.id, n) for one in archive.documents() for n in range(1, one.version + 1))
    return json.dumps([exported(one) for one in versions if one], ensure_ascii=False)


def assert_gone(archive, *words):
    for word in words or ("Quillfeather", "guineas", "INFORMER"):
        assert word not in shown(archive) and archive.find(word).total == 0


def on_disk(folder, *words):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path.name for path in files if any(word.encode() in path.read_bytes().lower() for word in words)]


@either
@pytest.mark.parametrize(
    "files",
    [
        {"p1.txt": FERRY, "p2.txt": SECRET},
        {"p1.txt": "A cover that was found later.", "p2.txt": RESCAN, "p3.txt": FERRY},
        {"other.txt": RESCAN},
        {"p1.txt": f"A cover that was found later.\f{SECRET}"},
        {"p2.txt": f"{FERRY}\n{SECRET}"},
        {
            "rows.jsonl": "\n".join(
                json.dumps({"id": id, "text": t}) for id, t in [("p1", FERRY), ("p2", SECRET)]
            )
        },
    ],
)
def test_removed_text_stays_out_under_any_name(archive, tmp_path, remove, files):
    remove(archive, "p1")
    for _ in range(2):
        report = archive.ingest([write(tmp_path / "in", files) / name for name in files])
        assert_gone(archive)
        assert not report.failed and archive.find("Saltmere").total >= 1
    assert (report.added, report.updated) == (0, 0)


@either
def test_a_larger_page_loses_the_removed_words_and_no_others(archive, remove):
    remove(archive, "p1")
    report = archive.add([Document("page", PAGE.replace(SECRET, RESCAN), title="The Quay Informer")])
    text = archive.document("page").text
    assert text.startswith(FERRY) and text.endswith(FIRE) and len(text) == len(PAGE)
    assert "blanked" in report.notes[0][1] and archive.find("barley").total == 1
    assert_gone(archive, "Quillfeather", "guineas", "Informer")


@either
def test_a_part_of_a_removed_page_stays_out_and_a_page_with_its_masthead_comes_in(archive, remove):
    masthead = (
        "THE SALTMERE COURIER AND COUNTY ADVERTISER. Published every Saturday morning, price one penny."
    )
    archive.add([Document("page", f"{masthead}\n\n{FIRE}\n\n{SECRET}")])
    remove(archive, "page")
    archive.add([Document("article", FIRE), Document("next", f"{masthead}\n\n{FERRY * 3}")])
    assert archive.document("article") is None and "█" not in archive.document("next").text


def test_withdrawn_words_return_with_their_document_and_corrections_made_meanwhile_stay(archive):
    archive.withdraw("p1")
    archive.add([Document("page", PAGE), Document("copy", SECRET)])
    hidden = archive.document("page").text
    archive.correct("page", 0, len(hidden), hidden.replace("barley", "malt"))
    assert archive.add([replace(one, version=0) for one in archive.documents()]).updated == 0
    assert_gone(archive)
    archive.restore("p1")
    assert archive.document("page").text == PAGE.replace("barley", "malt")
    assert archive.document("page", 1).text == PAGE and archive.find("Quillfeather").total == 3
    assert archive.check(repair=False).problems == ()


def test_deleting_a_withdrawn_document_erases_the_copies_that_came_meanwhile(archive):
    archive.withdraw("p1")
    archive.add([Document("page", PAGE), Document("copy", RESCAN)])
    archive.delete("p1")
    assert on_disk(archive.path, "quillf", "guineas") == [] and archive.withdrawn() == []
    assert archive.document("page").text.endswith(FIRE) and archive.check(repair=False).problems == ()


def test_a_withdrawn_document_and_its_hidden_copy_can_be_deleted_together(archive):
    archive.withdraw("p1")
    archive.add([Document("copy", SECRET)])
    assert archive.delete(["p1", "copy"]) == [] and on_disk(archive.path, "quillf") == []


@either
def test_copies_that_are_there_already_are_named_and_go_only_when_asked(archive, remove):
    archive.add([Document("page", PAGE), Document("copy", RESCAN)])
    assert remove(archive, "p1") == ["copy", "page"]
    archive.add([Document("page", PAGE + " No lives were lost.")])
    assert archive.find("Quillfeather").total == 2
    assert remove(archive, "p1", copies=True) == ["copy", "page"]
    assert_gone(archive)
    assert archive.find("barley").total == 1 and archive.check(repair=False).problems == ()


@either
def test_swapped_rows_of_one_form_do_not_bring_a_removed_one_back(archive, remove):
    form = "Admitted to the county asylum on the order of two justices of the peace: {}, of this parish."
    forms = form.format("Ottoline Varney-Smythe"), form.format("Bertram Whitlock")
    archive.add(map(Document, "ab", forms))
    assert remove(archive, "a") == []
    archive.add(map(Document, "ba", forms))
    assert_gone(archive, "Ottoline")
    assert archive.find("Whitlock").total >= 1


@either
@pytest.mark.parametrize("page", ["{}", FERRY + "\n\n{}"])
def test_a_text_that_is_wrongly_held_back_is_reported_and_can_be_admitted(archive, tmp_path, remove, page):
    remove(archive, "p1")
    brother = page.format(SECRET.replace("Zebulon", "Zabulon"))
    folder = write(tmp_path / "later", {"brother.txt": brother})
    assert "--admit" in json.dumps(archive.ingest(folder).to_json())
    assert_gone(archive)
    report = archive.ingest([write(folder, {"copy.txt": SECRET}), tmp_path / "in"], admit=True)
    assert any("is admitted" in note for _, note in report.notes)
    archive.ingest(folder)
    assert archive.document("brother").text == brother and archive.find("Quillfeather").total == 1
    archive.ingest(write(folder, {"brother.txt": page.format(SECRET), "rescan.txt": RESCAN}))
    assert "Zebulon" not in shown(archive) and archive.check(repair=False).problems == ()


def test_another_copy_of_a_redacted_form_can_be_admitted_and_the_redacted_one_cannot(archive, tmp_path):
    archive.redact("p1", NAME)
    other = SECRET.replace(NAME, "Bertram Whitlock")
    folder = write(tmp_path / "in", {"p3.txt": other})
    assert "--admit" in archive.ingest(folder).notes[0][1]
    archive.ingest(folder, admit=True)
    archive.ingest(folder)
    assert archive.document("p3").text == other and on_disk(archive.path, "quillf") == []


def test_a_copy_that_is_taken_for_a_withdrawn_document_is_reported(archive, tmp_path):
    archive.withdraw("p1")
    report = archive.ingest(write(tmp_path / "later", {"copy.txt": SECRET}))
    assert report.unchanged == 1 and 'the withdrawn "p1"' in report.notes[0][1]


def test_no_correction_brings_hidden_words_back(archive):
    archive.add([Document("page", PAGE)])
    archive.correct("page", 0, len(PAGE), PAGE.replace("forty", "fifty").replace("noon", "one"))
    archive.correct("page", 0, 3, "A")
    archive.withdraw("p1", copies=True)
    archive.revert(2)
    assert_gone(archive, "Quillfeather", "fifty")
    assert "at one" in archive.document("page").text and NAME not in str(archive.corrections())


def test_a_name_is_redacted_in_every_version_detail_and_later_delivery(archive, tmp_path):
    misread = PAGE.replace(NAME, "Zcbnlon Qnillfcather") + " Zebulon Quill-\nfeather denies it."
    page = Document("page", misread, title=f"{NAME} accused", extra={"people": [NAME, "Pellow"]})
    archive.add([page])
    at = misread.index("Zcbnlon")
    archive.correct("page", at, at + len(NAME), NAME, note=f"It is {NAME}")
    archive.delete("p1")
    archive.restore("p1")
    (done,) = archive.redact("page", NAME.lower())
    assert done.words == (NAME, "Zebulon Quill-\nfeather") and done.copies == ()
    assert archive.document("page", 1).text.index("sacks") == misread.index("sacks")
    assert archive.document("page").extra == {"people": ["█" * len(NAME), "Pellow"]}
    assert archive.add([page]).unchanged == 1
    archive.add(
        [replace(page, text=misread.replace("court", "conrt")), Document("reprint", f"{FIRE} {SECRET}")]
    )
    assert on_disk(archive.path, "feather", "fcather", "zebul", "zcbnl") == []
    assert archive.find("guineas").total == 2 and archive.check(repair=False).problems == ()
    archive.lift(done.removal)
    assert archive.add([page]).updated == 1 and archive.find("Zebulon").total == 1


def test_one_story_is_redacted_with_its_headline_and_the_page_stays(archive, tmp_path):
    archive.ingest(write(tmp_path / "pages", {"page.txt": f"{SECRET}\n\n{FIRE}"}))
    assert archive.search("Whose maltings were burnt?").passages[0].title == "FIRE AT THE MALTINGS"
    archive.redact("page", story="Mr. Pellow")
    (tmp_path / "pages/page.txt").rename(tmp_path / "pages/renamed.txt")
    assert archive.ingest(tmp_path / "pages").unchanged == 1
    archive.add([Document("reprint", f"{FERRY} {FIRE}")])
    assert archive.document("page").text.startswith(SECRET)
    assert on_disk(archive.path, "maltings", "barley") == [] and archive.find("guineas").total == 2


def test_a_redaction_names_the_other_documents_with_those_words(archive):
    archive.add([Document("obituary", f"Died, at Saltmere, {NAME}, pilot.")])
    assert archive.redact("p1", NAME)[0].copies == ("obituary",)


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ({"words": "Harrowgate"}, "is not in"),
        ({"words": "..."}, "no words"),
        ({"story": "Harrowgate"}, "none of the stories"),
        ({"start": 5, "end": 9999}, "not within"),
        ({"words": NAME, "start": 0}, "in one way"),
    ],
)
def test_a_redaction_that_names_nothing_changes_nothing(archive, part, fault):
    with pytest.raises(ReticentError, match=fault):
        archive.redact("p1", **part)
    assert archive.removals() == []


def test_an_old_citation_never_shows_the_text_that_came_after_a_deletion(archive):
    archive.delete("p1")
    archive.restore("p1")
    archive.add([Document("p1", FIRE)])
    assert archive.document("p1", 1) is None and archive.document("p1").version == 2
    assert archive.find("barley").total == 1 and archive.check(repair=False).problems == ()


def test_an_embargo_withholds_by_publication_and_date_until_it_is_lifted(archive):
    def issue(id, date, publication="The Courier"):
        return Document(id, f"The zeppelin of {id} was seen.", date=date, publication=publication)

    archive.add([issue("old", "1925-12-31"), issue("new", "1926"), issue("undated", None)])
    archive.add([issue("rival", "1930", "The Echo")])
    done = archive.embargo("the courier", date_from="1926-06")
    assert (done.withheld, done.undecided) == (1, 3) and archive.embargo("the courier", "1926-06") == done
    archive.add([issue("later", "1931-01-05"), issue("new", None)])
    archive.set_date("undated", "1940")
    assert {one.document for one in archive.find("zeppelin").documents} == {"old", "rival"}
    with pytest.raises(ReticentError, match="embargo"):
        archive.restore("later")
    archive.withdraw("later")
    archive.lift(done.removal)
    assert archive.find("zeppelin").total == 4 and archive.withdrawn() == ["later"]


@pytest.mark.parametrize(
    ("date", "withheld"),
    [("1920/1926", True), ("1926~", True), ("1920/..", True), ("../1925", False), ("1925?", False)],
)
def test_an_embargo_takes_a_range_or_a_guess_by_overlap_whoever_gives_it(archive, date, withheld):
    archive.embargo(date_from="1926-06", date_to="1950")
    report = archive.add([Document("fire", FIRE, date=date)])
    assert any("is withheld" in note for _, note in report.notes) == withheld
    archive.set_date("p1", date)
    assert [archive.find(word).total for word in ("barley", "guineas")] == [not withheld] * 2


def test_staff_can_mend_the_date_that_brought_a_document_under_an_embargo(archive):
    archive.add([Document("fire", FIRE, date="1987")])
    archive.embargo(date_from="1926")
    archive.set_date("p1", "1940")
    archive.set_date("p1", None)
    archive.set_date("fire", "1887")
    assert [archive.find(word).total for word in ("barley", "guineas")] == [1, 1]
    archive.add([Document("fire", FIRE)])
    archive.set_date("fire", None)
    assert archive.find("barley").total == 0 and archive.check(repair=False).problems == ()


def test_deleting_many_leaves_no_detail_and_empties_the_cache(archive, tmp_path):
    archive.add([Document("diary", "Wo ist die Nachtigall geblieben?", "de", "1793-07-13", "Geheimblatt")])
    cache.put_many("replies", {"key": NAME.encode()})
    write(
        tmp_path / "cache", {"tesseract/page": NAME, "corpora/run/archive.sqlite": NAME, "notes.txt": "mine"}
    )
    with pytest.raises(ReticentError, match="no document"):
        archive.delete(["p1", "p9"])
    assert archive.document("p1")
    archive.delete(["p1", "diary"])
    assert on_disk(tmp_path / "cache", "quillf") == [] and (tmp_path / "cache/notes.txt").exists()
    assert on_disk(archive.path, "quillf", "nachtig", "geheim", "1793-07") == []
    with closing(sqlite3.connect(next(archive.path.glob("indexes/*/catalogue.sqlite")))) as catalogue:
        sql = "SELECT language, first_day, last_day FROM entries WHERE document = 'diary'"
        assert catalogue.execute(sql).fetchall() == [(None, None, None)]


def test_readers_go_on_while_the_indexes_are_rebuilt(archive, monkeypatch):
    write_index, totals = lexical.write, []

    def read():
        totals.append([archive.find(word).total for word in ("Saltmere", "Quillfeather")])

    def slowly(folder, *rest, **options):
        if folder.parent.name == "purging" and not totals:
            (reader := threading.Thread(target=read)).start()
            reader.join(60)
        write_index(folder, *rest, **options)

    monkeypatch.setattr(lexical, "write", slowly)
    archive.delete("p1")
    assert totals == [[1, 0]] and on_disk(archive.path, "quillf") == []
    assert archive.check(repair=False).problems == ()


@pytest.mark.parametrize("followed", [True, False])
def test_a_large_index_is_merged_and_not_built_anew(archive, monkeypatch, followed):
    for module in publishing, erasing:
        monkeypatch.setattr(module, "SMALL", 0)
    archive.add([Document("again", SECRET), *(Document(f"d{n}", f"{FIRE} Item {n}.") for n in range(12))])
    if followed:
        archive.withdraw(["p1", "again"])
        assert_gone(archive)
    merged, results = erasing._merged, []
    monkeypatch.setattr(erasing, "_merged", lambda *given: results.append(merged(*given)) or results[-1])
    archive.delete(["p1", "again"])
    assert results == [True] * 4 and on_disk(archive.path, "quillf") == []
    for name, term in (
        ("passages", "uill"),
        ("stories", "uill"),
        ("positions", "guineas"),
        ("vocabulary", "guineas"),
    ):
        (folder,) = archive.path.glob(f"indexes/*/{name}")
        assert lexical.Lexical(folder).frequency(term) == 0
    assert archive.find("barley").total == 12 and archive.check(repair=False).problems == ()


def test_on_a_full_disk_a_deletion_hides_fails_and_keeps_the_index(archive, monkeypatch):
    files = set(archive.path.glob("indexes/*/*"))
    with (
        monkeypatch.context() as patch,
        pytest.raises(ReticentError, match=r"not yet erased.*free some space"),
    ):
        patch.setattr(shutil, "disk_usage", lambda path: shutil._ntuple_diskusage(1, 1, 150_000))
        archive.delete("p1")
    assert files <= set(archive.path.glob("indexes/*/*")) and archive.store.removals.unfinished() == ["p1"]
    assert_gone(archive)
    archive.delete("p1")
    assert on_disk(archive.path, "quillf") == [] and archive.check(repair=False).problems == ()


def test_a_restored_backup_loses_a_name_that_was_redacted_only_from_details(archive, tmp_path):
    archive.add([Document("fire", FIRE, title=f"{NAME} accused", extra={"people": ["Pellow", NAME]})])
    (backup := tmp_path / "restored").mkdir()
    archive.store.database.run("VACUUM INTO ?", str(backup / "archive.sqlite"))
    archive.redact("fire", NAME)
    with Archive(backup, WORDS_ONLY) as restored:
        restored.take_over_removals(archive.path)
        assert restored.document("fire") == archive.document("fire")
    assert archive.document("fire").title == "█" * len(NAME) + " accused"


@pytest.mark.parametrize("in_place", [True, False])
def test_a_restored_backup_takes_over_what_was_removed_and_lifted_since(archive, tmp_path, in_place):
    old = Document("old", "A zeppelin passed over the harbour at dusk.", date="1930")
    archive.add([Document("fire", FIRE), old, Document("whale", "A whale came ashore at Gannet Point.")])
    archive.add([Document("page", f"{FERRY} {SECRET}")])
    archive.withdraw(["p2", "p1"])
    (backup := tmp_path / "restored").mkdir()
    archive.store.database.run("VACUUM INTO ?", str(backup / "archive.sqlite"))
    archive.restore("p2")
    archive.delete("p1", copies=True)
    archive.redact("fire", "Pellow")
    archive.withdraw("whale")
    archive.embargo(date_from="1926")
    if in_place:
        shutil.copy(archive.path / "removals.jsonl", backup)
    with Archive(backup, WORDS_ONLY) as restored:
        if in_place:
            assert "lacks 6 of its removals" in restored.check(repair=False).problems[0]
        else:
            assert len(restored.take_over_removals(archive.path)) == 6
        assert restored.check().sound and restored.take_over_removals(archive.path) == []
        assert shown(restored) == shown(archive) and restored.removals() == archive.removals()
        restored.add([Document("again", RESCAN)])
    assert on_disk(backup, "quillf", "pellow") == []
