from collections import Counter
from contextlib import suppress
from dataclasses import replace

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
from reticent.text.disputed_words import disputed_words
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


def test_a_word_that_the_second_engine_lacks_is_disputed_and_a_speck_is_not_added():
    first = "The bridge   opened on 8 May."
    assert outcome(reread(first, "The bridge i opened on   May.")) == (first, {"8": ""})


@pytest.mark.parametrize(
    ("first", "second", "disputed", "other"),
    [
        ("Mr. Quarren-\ndon spoke.", "Mr. Quarren-\ndou spoke.", "Quarren-\ndon", "Quarren-\ndou"),
        ("It costs 8. 50 a year.", "It costs 5. 50 a year.", "8. 50", "5. 50"),
        ("It is 3/4 of a mile.", "It is 3/8 of a mile.", "3/4", "3/8"),
        ("He saw d'Arblay there.", "He saw d'Arblny there.", "Arblay", "Arblny"),
    ],
)
def test_a_dispute_about_a_piece_of_a_name_or_number_is_shown_for_all_of_it(first, second, disputed, other):
    shown = disputed_words(reread(first, second, None))
    assert [(word.text, word.other) for word in shown] == [(disputed, other)]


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


@pytest.mark.parametrize(
    ("first", "modern"),
    [
        ("Mr. Brownlowe spoke.", "Mr. Brownlow spoke."),
        ("Mr. Harrisun spoke, and Harrisun left.", "Mr. Harrison spoke, and Harrison left."),
    ],
)
def test_a_rare_spelling_is_not_made_the_usual_one_by_an_engine_without_confidences(first, modern):
    assert outcome(reread(first, modern, None))[0] == first


@pytest.mark.parametrize("second", ["|| ~ xq", "Several horses were sold yesterday at good prices."])
def test_an_illegible_image_or_that_of_another_page_is_a_failure(second):
    with pytest.raises(InputError, match="next to nothing of this text on none"):
        reread("Mr. Quarrendon opened tbe bridqe at Saltmere.", second, opening="")


def test_without_boxes_a_name_is_not_replaced_by_a_word_from_elsewhere():
    document, text = (
        replace(page("d", OPENING + "Mr. Quarrendon spoke."), words=()),
        OPENING + "Mr. everything spoke.",
    )
    read = Region(Span(0, len(document.text)), document.pages[0], None), Reading(text, boxes(text, 0.96))
    (choice,) = choose(document, [read], lambda _: {}, Protected())
    assert choice.probability > 0.5 and not choice.takes_second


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
