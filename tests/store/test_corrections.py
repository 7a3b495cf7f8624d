import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.ingest.files import Sourced
from reticent.records.documents import Document, Page, WordBox
from reticent.runtime.errors import UsageError
from reticent.store.folder import Store
from reticent.store.intake.batches import take_in
from reticent.store.layout import with_text
from reticent.store.merging import merge
from reticent.store.removal.withdrawals import remove

TEXT = "The congress met at Clerrnont on the S. of May, and the delegates dined at tbe town hall."
texts = st.text("ab .\n", max_size=30)


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path, create=True)
    ingest(store, TEXT)
    yield store
    store.close()


def ingest(store, text):
    return take_in(store, [Sourced(Document("d", text), "d", "d")], lambda unchanged: None)


def correct(store, wrong, right, version=None):
    start = store.document("d", version).text.index(wrong)
    return store.corrections.make("d", start, start + len(wrong), right, version, "")


def test_a_correction_is_a_new_version_and_so_is_undoing_it(store):
    assert correct(store, "Clerrnont", "Clermont") == 2
    assert store.corrections.revert(1) == 3
    assert [store.document("d", n).text for n in (1, 2, 3)] == [TEXT, TEXT.replace("rrn", "rm"), TEXT]
    assert [correction.status for correction in store.corrections.of("d")] == ["reverted"]


def test_two_people_correct_the_same_version(store):
    correct(store, "Clerrnont", "Clermont-Ferrand", 1)
    correct(store, "tbe", "the", 1)
    assert store.document("d").text == TEXT.replace("Clerrnont", "Clermont-Ferrand").replace("tbe", "the")
    with pytest.raises(UsageError, match="changed since version 1"):
        correct(store, "Clerrnont", "Lyon", 1)
    store.corrections.revert(1)
    assert store.document("d").text == TEXT.replace("tbe", "the")


def test_a_correction_that_another_builds_on_is_not_undone(store):
    correct(store, "Clerrnont", "Clermond")
    correct(store, "Clermond", "Clermont")
    with pytest.raises(UsageError, match="builds on"):
        store.corrections.revert(1)
    assert [correction.status for correction in store.corrections.of(None)] == ["active"] * 2


@pytest.mark.parametrize(("reverted", "left"), [(1, ("tbe", "the")), (2, ("Clerrnont", "Clermont"))])
def test_a_form_that_is_sent_again_with_one_more_edit_records_only_that_edit(store, reverted, left):
    first = TEXT.replace("Clerrnont", "Clermont")
    for text in first, first.replace("tbe", "the"):
        store.corrections.make("d", 0, len(TEXT), text, 1, "")
    second = store.corrections.of("d")[1]
    assert (second.version, second.before, second.after) == (2, "tbe", "the")
    store.corrections.revert(reverted)
    assert store.document("d").text == TEXT.replace(*left)


def test_a_revert_that_a_later_correction_would_undo_is_declined(store):
    first = TEXT.replace("Clerrnont", "Clermont").replace("S.", "8.")
    store.corrections.make("d", 0, len(TEXT), first, 1, "")
    correct(store, "tbe", "the")
    # Earlier releases recorded the whole form, with the edits that were in force already.
    repeated = TEXT.replace("Clerrnont", "Clermont").replace("tbe", "the")
    sql = "UPDATE corrections SET version = 1, start = 0, before = ?, after = ? WHERE id = 2"
    store.database.run(sql, TEXT, repeated)
    with pytest.raises(UsageError, match="Correction 2 repeats correction 1"):
        store.corrections.revert(1)
    store.corrections.revert(2)
    store.corrections.revert(1)
    assert store.document("d").text == TEXT


def test_a_revert_that_would_change_nothing_is_declined(store):
    correct(store, "tbe", "teh")
    correct(store, "teh", "tbe")
    with pytest.raises(UsageError, match="would change nothing"):
        store.corrections.revert(1)
    assert [correction.status for correction in store.corrections.of(None)] == ["active"] * 2


def test_corrections_survive_a_new_ingest(store):
    correct(store, "Clerrnont", "Clermont")
    assert ingest(store, TEXT).unchanged == 1
    assert "at Clermont on" in store.document("d").text
    ingest(store, "LATEST. " + TEXT.replace("Clerrnont", "CIermont"))
    assert store.document("d").text == "LATEST. " + TEXT.replace("Clerrnont", "Clermont")


def test_a_correction_lapses_with_a_warning_when_its_words_are_gone(store, caplog):
    correct(store, "Clerrnont", "Clermont")
    ingest(store, "Wheat rose again today, and barley fell by a shilling.")
    assert store.document("d").text == "Wheat rose again today, and barley fell by a shilling."
    assert store.corrections.of("d")[0].status == "lapsed" and "lapsed" in caplog.text


@pytest.mark.parametrize(
    "call",
    [
        ("x", 0, 1, "a", None),
        ("d", 5, 2, "a", None),
        ("d", 0, 999, "a", None),
        ("d", 0, 1, "a", 2),
        ("d", 0, 1, "T", None),
        ("d", 0, 1, "\ud800", None),
    ],
)
def test_a_wrong_correction_changes_nothing(store, call):
    with pytest.raises(UsageError):
        store.corrections.make(*call, "")
    assert store.document("d").version == 1 and store.corrections.of(None) == []


def test_a_withdrawn_documents_corrections_are_hidden(store):
    correct(store, "tbe", "the")
    remove(store, "withdrawal", ["d"])
    assert store.corrections.of(None) == []
    with pytest.raises(UsageError):
        store.corrections.revert(1)


def test_pages_and_boxes_move_with_the_text():
    words = WordBox(0, 3, 1, 1, 1, 1), WordBox(4, 7, 2, 2, 2, 2), WordBox(8, 12, 3, 3, 3, 3)
    document = Document("d", "tbe old mill", pages=(Page(1, 0, 7), Page(2, 8, 12)), words=words)
    moved = with_text(document, "there old mill", 2)
    assert [moved.text[part.start : part.end] for part in moved.words] == ["there", "old", "mill"]
    assert [moved.text[part.start : part.end] for part in moved.pages] == ["there old", "mill"]


@given(texts, texts)
def test_an_edit_is_carried_past_an_unrelated_addition(before, after):
    head, tail = "one two three four ", " five six seven eight"
    merged = merge(head + before + tail, head + after + tail, "NEW " + head + before + tail)
    assert merged == "NEW " + head + after + tail
