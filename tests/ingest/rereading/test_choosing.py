from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.ingest.rereading.combining import Protected, choose
from reticent.ingest.rereading.regions import Region
from reticent.ingest.rereading.rewriting import rewritten
from reticent.models.ocr_engines import Reading
from reticent.records.documents import Span
from reticent.runtime.errors import InputError
from reticent.store.stored_form import Record
from reticent.text.views import WORD
from tests.ingest.rereading.pages import boxes, page

OPENING = "The council met on Monday, and the mayor took the chair.\n"


def reread(first, second, confidence=0.95, archive=(), opening=OPENING):
    """Both readings have the same first line. Without a confidence, the second has no boxes either."""
    document, text = page("d", opening + first), opening + second
    region = Region(Span(0, len(document.text)), document.pages[0], None)
    reading = Reading(text, boxes(text, confidence) if confidence else ())
    return rewritten(document, choose(document, [(region, reading)], lambda _: Counter(archive), Protected()))


def outcome(document):
    disputes = {document.text[one.start : one.end]: one.other for one in document.disputes}
    return document.text.removeprefix(OPENING), disputes


@pytest.mark.parametrize("confidence", [0.9, None])
def test_each_engine_wins_the_words_that_it_read_well(confidence):
    assert outcome(
        reread("The bridqe was opened to the public.", "The bridge was opencd to the public.", confidence)
    ) == (
        "The bridge was opened to the public.",
        {"bridge": "bridqe", "opened": "opencd"},
    )


def test_split_and_joined_words_are_mended_and_get_their_boxes():
    document = reread("The gov,ern ment agreedwith them.", "The government  agreed with them.")
    assert outcome(document)[0] == "The government agreed with them."
    places = {document.text[word.start : word.end]: (word.x, word.width) for word in document.words[-5:]}
    assert places["government"] == (50, 120)
    assert (
        places["agreed"][0] == 180 < sum(places["agreed"]) <= places["with"][0] < sum(places["with"]) == 280
    )


def test_a_word_that_is_broken_over_two_lines_is_judged_whole():
    first, second = (
        "They praised the goveru¬\nment and the parlia¬\nment.",
        "They praised the govern-\nment and the parlla-\nment.",
    )
    assert outcome(reread(first, second))[0] == "They praised the govern¬\nment and the parlia¬\nment."


def test_old_letters_and_joined_lines_are_no_dispute():
    first = "The houſe of Mu\u0364ller was in-\nspected."
    assert outcome(reread(first, "The house of Müller was inspected.", None)) == (first, {})


def test_a_word_that_one_engine_lacks_is_disputed():
    document = reread("The bridge        opened on 8 May.", "The bridge never  opened on   May.")
    assert outcome(document) == ("The bridge never        opened on 8 May.", {"never": "", "8": ""})
    assert [document.text[word.start : word.end] for word in document.words] == document.text.split()


def test_the_archives_own_words_count():
    def doubt(archive):
        document = reread("Mr. Quarrendon spoke.", "Mr. Quarrenden spoke.", 0.5, archive)
        return document.disputes[0].doubt if "Quarrendon" in document.text else 1 - document.disputes[0].doubt

    assert doubt({"quarrenden": 30}) > doubt({}) > doubt({"quarrendon": 30})


@pytest.mark.parametrize(
    "invention",
    [
        "Mr. Cranmer paid 1,800 pounds for the house, as he had shown.",
        "Mr. Smith said that the people of the town would not be able to pay for it.",
        "I am sorry, but I cannot read this image.",
        "Mr. Cranmore gladly paid 1,300 pounds for the fine horse, as he had shewn us.",
    ],
)
def test_a_fluent_invention_does_not_win_over_a_sound_first_reading(invention):
    first = "Mr. Cranmore paid 1,300 pounds for the horse, as he had shewn."
    assert outcome(reread(first, invention, None))[0] == first


def test_an_engine_that_reads_nothing_is_a_failure():
    with pytest.raises(InputError, match="next to nothing"):
        reread("The bridge was opened.", "|| ~ xq", opening="")


pieces = st.sampled_from(
    [
        "the ",
        "tbe ",
        "bridge",
        "bridqe",
        "gov",
        "ernment ",
        " ",
        " ",
        "\n",
        "-\n",
        ", ",
        "1,300",
        "8",
        "^",
        "Mr. ",
        "of ",
    ]
)
texts = st.lists(pieces, max_size=25).map("".join)


@given(texts, texts, st.sampled_from([None, 0.2, 0.97]))
def test_no_word_results_that_no_engine_read(first, second, confidence):
    with suppress(InputError):
        document = reread(first, second, confidence)
        read = Counter(WORD.findall(OPENING + first)) + Counter(WORD.findall(second))
        assert not Counter(WORD.findall(document.text)) - read
        assert document.text.count("\n") == first.count("\n") + 1
        assert document.pages[0].end == len(document.text)
        edges = [edge for word in document.words for edge in word[:2]]
        assert edges == sorted(edges)
        boxed = "".join(document.text[word.start : word.end] for word in document.words)
        assert boxed.replace(" ", "") == "".join(document.text.split())
        assert Record.of(document).document().disputes == document.disputes
