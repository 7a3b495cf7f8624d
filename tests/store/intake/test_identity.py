"""A name alone never lets one text replace another."""

import json

import pytest

from reticent import Archive, Document, Settings
from reticent.ingest.delivery import Sourced
from reticent.store.intake.batches import take_in
from tests.ingest.samples import read, write

WORDS_ONLY = Settings().changed({"retrieval.dense": False})
ALMA = "Alma Pellow, aged nine, was admitted to the infirmary with a broken wrist."
WHALE = "A whale came ashore at Gannet Point during the gale, and drew a great crowd."
ADVERT = "Try Harrowgate's cough lozenges, sold by all chemists in the county."


@pytest.fixture
def archive(tmp_path, empty_cache):
    with Archive(tmp_path / "archive", WORDS_ONLY, create=True) as opened:
        yield opened


@pytest.fixture
def ingest(archive, tmp_path):
    def ingested(folder, files, **options):
        report = archive.ingest(write(tmp_path / folder, files), **options)
        assert not report.failed
        return report

    return ingested


def texts(archive):
    return {document.id: document.text for document in archive.documents()}


def counts(report):
    return report.added, report.updated, report.unchanged


@pytest.mark.parametrize("removal", [None, "withdraw", "delete"])
def test_two_issues_may_each_have_a_first_page(archive, ingest, tmp_path, removal):
    ingest("1887-03-21", {"0001.txt": ALMA})
    if removal:
        getattr(archive, removal)("0001")
    report = ingest("1887-03-22", {"0001.txt": WHALE})
    assert counts(report) == (1, 0, 0) and 'added as "1887-03-22/0001"' in report.notes[0][1]
    assert texts(archive) == {"1887-03-22/0001": WHALE} | ({} if removal else {"0001": ALMA})
    again = archive.ingest([tmp_path / "1887-03-22", tmp_path / "1887-03-21"])
    assert counts(again)[:2] == (0, 0) and not (again.failed or again.notes)


def test_one_command_may_bring_two_files_of_one_name(archive, tmp_path):
    boxes = [write(tmp_path / f"box{n}", {"0001.txt": text}) for n, text in enumerate([ALMA, WHALE])]
    assert counts(archive.ingest(boxes)) == (2, 0, 0)
    assert counts(archive.ingest(boxes[::-1])) == (0, 0, 2)


@pytest.mark.parametrize("noticed", [True, False])
def test_a_new_file_under_a_renamed_files_name_replaces_nothing(archive, ingest, tmp_path, noticed):
    ingest("in", {"scan.txt": ALMA})
    (tmp_path / "in/scan.txt").rename(tmp_path / "in/alma.txt")
    if noticed:
        assert counts(ingest("in", {})) == (0, 0, 1)
    assert counts(ingest("in", {"scan.txt": WHALE})) == (1, 0, 1)
    assert sorted(texts(archive).values()) == [WHALE, ALMA]
    assert counts(ingest("in", {"alma.txt": ALMA.replace("wrist", "wrlst")})) == (0, 1, 1)


@pytest.mark.parametrize(
    "pair",
    [
        ("The verdict of the jury: ☒ Guilty ☐ Not guilty", "The verdict of the jury: ☐ Guilty ☒ Not guilty"),
        ("The reward for the spaniel is $1.50 in all.", "The reward for the spaniel is £150 in all."),
        ("The thermometer stood at -12° this morning.", "The thermometer stood at +12° this morning."),
        (ALMA, ALMA.replace("Alma Pellow", "Bertram Whitlock")),
    ],
)
def test_texts_that_differ_in_a_sign_a_digit_or_a_name_are_different(archive, ingest, pair):
    ingest("one", {"a.txt": pair[0]})
    archive.withdraw("a")
    assert counts(ingest("two", {"a.txt": pair[1]})) == (1, 0, 0)
    assert list(texts(archive).values()) == [pair[1]]
    archive.restore("a")
    assert sorted(texts(archive).values()) == sorted(pair)


def test_texts_that_differ_in_vowel_signs_are_different(archive, ingest):
    pair = "राम ने कल बाज़ार में बहुत काम किया और घर गया", "राम ने कल बाज़ार में बहुत कम किया और घर गयी"
    ingest("one", {"a.txt": pair[0]})
    assert counts(ingest("two", {"a.txt": pair[1]})) == (1, 0, 0)


@pytest.mark.parametrize("together", [True, False])
def test_two_pages_may_print_the_same_words(archive, ingest, tmp_path, together):
    write(tmp_path / "in", {"p2.txt": ADVERT, "p4.txt": ADVERT})
    for path in [""] if together else ["p2.txt", "p4.txt"]:
        archive.ingest(tmp_path / "in" / path)
    assert texts(archive) == {"p2": ADVERT, "p4": ADVERT}
    ingest("in", {"p4.txt": ADVERT + " Price one shilling."})
    assert texts(archive) == {"p2": ADVERT, "p4": ADVERT + " Price one shilling."}


def test_a_rescan_in_another_folder_is_a_new_version_and_the_old_files_do_not_undo_it(
    archive, ingest, tmp_path
):
    ingest("all/first", {"p1.txt": ALMA.replace("with", "wlth").replace("broken", "brokcn")})
    assert counts(ingest("all/second", {"p1.txt": ALMA})) == (0, 1, 0)
    for route in "all", "all/first":
        assert counts(archive.ingest(tmp_path / route))[:2] == (0, 0)
    assert texts(archive) == {"p1": ALMA}


def test_two_misread_copies_of_one_form_are_two_documents(archive, ingest):
    form = "{}, of this parish, was admitted to the infirmary on the order of the relieving officer."
    ingest("box1", {"0001.txt": form.format("Alma Pellow").replace("the", "thc").replace("was", "wns")})
    second = form.format("Bertram Whitlock").replace("order", "ordcr").replace("parish", "parlsh")
    assert counts(ingest("box2", {"0001.txt": second})) == (1, 0, 0)
    report = ingest("box3", {"0001.txt": form.format("Bertram Whitlock")})
    assert counts(report) == (0, 1, 0) and 'new scan of "box2/0001"' in report.notes[0][1]


@pytest.mark.parametrize(
    ("delivered", "staffs", "later", "same"),
    [
        ("1887/1889", None, "1888-03-21", True),
        ("1887~", None, "1887-03", True),
        ("../1886", None, "1887?", False),
        (None, "1887~", "1890", False),
        ("1878", "1887", "1887-03-21", True),
        ("1878", "1887", "1878", True),
    ],
)
def test_a_file_is_a_stored_document_only_if_their_dates_overlap(archive, delivered, staffs, later, same):
    def ingest(name, date):
        sourced = Sourced(Document(name, ADVERT, date=date), name, f"{name}/page.txt", name)
        return take_in(archive.store, [sourced], lambda unchanged: None)

    ingest("first", delivered)
    archive.set_date("first", staffs)
    assert ingest("second", later).added == (not same)


def test_a_row_in_the_place_of_a_withdrawn_one_replaces_no_file_of_that_name(archive, ingest):
    ingest("box1", {"0001.txt": ALMA})
    ingest("box2", {"0001.txt": WHALE})
    archive.withdraw("0001")
    for _ in range(2):
        archive.add([Document("0001", ADVERT)])
        assert texts(archive) == {"box2/0001": WHALE, "0001-2": ADVERT}


def test_staff_can_say_that_an_unlike_file_is_the_new_version(archive, ingest):
    ingest("in", {"p1.txt": "Tlic qnlck hrown f0x ;,. jnmpcd"})
    assert counts(ingest("better", {"p1.txt": ALMA}, replace=True)) == (0, 1, 0)
    assert texts(archive) == {"p1": ALMA}


def test_a_prefix_keeps_equal_texts_apart_and_lets_none_replace_another(archive, tmp_path):
    archive.ingest(write(tmp_path / "one", {"p1.txt": ALMA}))
    with Archive(archive.path, WORDS_ONLY.changed({"ingest.id_prefix": "b-"})) as prefixed:
        prefixed.ingest([tmp_path / "one"])
        prefixed.ingest(write(tmp_path / "two", {"p1.txt": WHALE}))
    assert texts(archive) == {"p1": ALMA, "b-p1": ALMA, "b-two/p1": WHALE}


def test_a_tables_id_is_the_users_word_and_a_wholly_new_text_is_pointed_out(archive, ingest):
    def table(text):
        return ingest("in", {"rows.jsonl": json.dumps({"id": "r1", "text": text})})

    table(ALMA)
    assert table(ALMA + " She is recovering.").notes == ()
    report = table(WHALE)
    assert counts(report) == (0, 1, 0) and "wholly new" in report.to_json()["notes"][0]["note"]
    assert archive.document("r1") == Document("r1", WHALE, "en", version=3)


def test_hundreds_of_equal_texts_keep_their_own_documents(archive, ingest, tmp_path):
    assert counts(ingest("in", {f"p{n}.txt": ADVERT for n in range(120)})) == (120, 0, 0)
    archive.withdraw("p99")
    (tmp_path / "in").rename(tmp_path / "moved")
    assert counts(ingest("moved", {"again.txt": ADVERT}))[1] == 0
    assert len(texts(archive)) == 119 and "p99" in archive.withdrawn()


def test_two_real_issues_ingested_one_after_the_other_lose_nothing(archive, shared):
    issues = sorted({path.parent for path in (shared / "deliveries/olive").rglob("TOC.xml")})
    reports = [archive.ingest(issue) for issue in issues]
    assert len(issues) == 2 and [report.updated for report in reports] == [0, 0]
    delivered = sorted(document.text for issue in issues for document in read(issue).documents)
    assert sorted(texts(archive).values()) == delivered and archive.statistics().documents == len(delivered)
    assert [counts(archive.ingest(issue))[:2] for issue in issues] == [(0, 0)] * 2
