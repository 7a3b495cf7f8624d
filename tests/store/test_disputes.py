import codecs
import json
import re

import pytest

from reticent import Archive
from reticent.ingest.files import Sourced
from reticent.records.documents import Dispute, Document
from reticent.runtime.errors import UsageError
from reticent.store.export import exported
from reticent.store.folder import Store
from reticent.store.intake.batches import take_in

TEXT = "The mayor, Mr. Edmurd Hole, opened tbe new bridge at Clermont on the 8th of May before a crowd."
OTHERS = {"Edmurd": "Edmund", "Hole": "Hale", "Clermont": "Clerrnont", "8th": "3th"}


@pytest.fixture
def store(tmp_path, empty_cache):
    store = Store(tmp_path / "archive", create=True)
    disputes = (Dispute(TEXT.index(w), TEXT.index(w) + len(w), other) for w, other in OTHERS.items())
    ingest(store, Document("d", TEXT, disputes=tuple(disputes)))
    yield store
    store.close()


def ingest(store, document):
    return take_in(store, [Sourced(document, "d", "d")], lambda unchanged: None)


def redact(store, id, words):
    with Archive(store.folder) as archive:
        return archive.redact(id, words)[0]


def disputed(store, version=None, id="d"):
    document = store.document(id, version)
    return {document.text[one.start : one.end]: one.other for one in document.disputes}


def but(*words):
    return {word: other for word, other in OTHERS.items() if word not in words}


def test_disputes_move_with_a_correction_and_end_where_it_changes_their_word(store):
    store.corrections.make("d", 0, 3, "Yesterday the", None, "")
    assert disputed(store) == OTHERS
    start = store.document("d").text.index("8th")
    store.corrections.make("d", start, start + 3, "9th", None, "")
    assert disputed(store) == but("8th")
    store.corrections.revert(2)
    assert disputed(store) == disputed(store, 1) == OTHERS


def test_a_dispute_is_settled_for_either_reading_and_opened_again_by_a_revert(store):
    assert store.corrections.settle("d", TEXT.index("Edmurd"), True, None, "") == 2
    assert store.corrections.settle("d", TEXT.index("Clermont"), False, 1, "") == 3
    store.corrections.make("d", 0, 3, "Yesterday the", None, "")
    assert "Edmund Hole" in store.document("d").text
    assert disputed(store) == but("Edmurd", "Clermont")
    assert disputed(store, 2) == but("Edmurd")
    with pytest.raises(UsageError, match="no open dispute"):
        store.corrections.settle("d", TEXT.index("Clermont"), True, 1, "")
    store.corrections.revert(2)
    assert disputed(store) == but("Edmurd")
    assert not store.faults()


@pytest.mark.parametrize("words", ["Edmurd Hole", "Edmund Hale", "Edmund Hole", "Edmurd Hale"])
def test_a_redaction_by_either_reading_erases_both(store, words):
    redact(store, "d", words)
    assert disputed(store) == but("Edmurd", "Hole")
    assert store.document("d").text == TEXT.replace("Edmurd Hole", "█" * 11)
    on_disk = b"".join(path.read_bytes() for path in store.folder.iterdir() if path.is_file())
    assert not any(word in on_disk for word in (b"Edmu", b"Hale", b"Hole"))


def test_a_redaction_takes_the_other_reading_of_its_neighbour(store):
    redact(store, "d", "Hole")
    assert disputed(store) == but("Edmurd", "Hole")


def test_a_redaction_finds_a_name_whose_words_need_different_readings(store):
    text = "Then Dr. Zcbnl0u Horatio Qnil1fcatlier rose to speak."
    others = {"Zcbnl0u": "Zebulon", "Horatio": "Ilorat'o", "Qnil1fcatlier": "Quillfeather"}
    disputes = (Dispute(text.index(w), text.index(w) + len(w), other) for w, other in others.items())
    ingest(store, Document("e", text, disputes=tuple(disputes)))
    assert redact(store, "e", "Zebulon Horatio Quillfeather").words == ("Zcbnl0u Horatio Qnil1fcatlier",)
    assert disputed(store, id="e") == {}


def test_a_redaction_names_a_document_that_has_the_words_only_as_another_reading(store):
    ingest(store, Document("e", "A letter from Edmund Hale was read."))
    assert redact(store, "e", "Edmund Hale").copies == ("d",)


@pytest.mark.parametrize("already_there", [True, False])
@pytest.mark.parametrize("remove", [Archive.withdraw, Archive.delete])
def test_a_removed_text_does_not_show_through_the_other_readings_of_a_garbled_copy(
    store, remove, already_there
):
    secret = (
        "A letter read in court names Zebulon Quillfeather as the man who betrayed the crew of the Marigold"
    )
    text = f"{codecs.encode(secret, 'rot13')}\n\n{TEXT}"
    disputes = tuple(Dispute(*word.span(), word[0]) for word in re.finditer(r"\w+", secret))
    ingest(store, Document("secret", secret))
    if already_there:
        ingest(store, Document("page", text, disputes=disputes))
    with Archive(store.folder) as archive:
        assert remove(archive, "secret", copies=True) == ["page"] * already_there
    ingest(store, Document("page", text, disputes=disputes))
    assert store.document("page").text == f"{'█' * len(secret)}\n\n{TEXT}"
    assert disputed(store, id="page") == {}


def test_an_export_brings_its_disputes_into_another_archive(store):
    row = json.loads(json.dumps(exported(store.document("d"))))
    ingest(store, Document("copy", row["text"], extra={"disputes": row["disputes"]}))
    assert disputed(store, id="copy") == OTHERS
    assert not store.document("copy").extra


def test_disputes_outside_the_text_are_refused(store):
    report = ingest(store, Document("e", "Short.", disputes=(Dispute(3, 60, "x"),)))
    assert "disputes" in report.failed[0].reason
