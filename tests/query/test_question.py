import pytest

from reticent.generation.relative_dates import inferred_date
from reticent.query.question import parse_question
from reticent.records.documents import Passage, Span
from reticent.text.agreement import same_answer
from reticent.text.quality import quality

STORY = "My grandmother often told us that her family had moved many times before the war, by cart. "


def inferred(answer, rest="", before="", language="en", date="1887-03-21", title=None):
    text = f"{before}{answer} {rest}"
    story = Passage("d", 1, 0, len(text), text, language, date, title=title)
    return inferred_date(story, Span(len(before), len(before + answer)))


@pytest.mark.parametrize(
    ("letter", "asked"),
    [
        (f"{STORY}{STORY}Who built the lighthouse? Thank you.", "Who built the lighthouse?"),
        (
            f"Her father was Ezra Quill. {STORY}{STORY}What did he die of?",
            "Her father was Ezra Quill. What did he die of?",
        ),
        (
            f"{STORY}{STORY}I read of the Marigold. Who was the master?",
            "I read of the Marigold. Who was the master?",
        ),
        (f"{STORY}{STORY}Who shot Capt. Quill at the hotel?", "Who shot Capt. Quill at the hotel?"),
        (
            f"Can you help me? {STORY}{STORY}I would like to know who built the lighthouse.",
            "I would like to know who built the lighthouse.",
        ),
        (f"{STORY}{STORY}Who built the lighthouse? Could you please help?", "Who built the lighthouse?"),
        (f"Can you help me? {STORY}{STORY}", f"Can you help me? {STORY}{STORY}"),
        (
            f"Können Sie mir helfen? {'Meine Großmutter hat uns oft von der alten Stadt erzählt. ' * 3}"
            "Ich möchte wissen, wer die Brücke gebaut hat.",
            "Ich möchte wissen, wer die Brücke gebaut hat.",
        ),
        (STORY * 2, STORY * 2),
        ("It sank. Who was saved?", "It sank. Who was saved?"),
    ],
)
def test_a_preamble_is_left_out_unless_it_says_who_is_meant(letter, asked):
    parsed = parse_question(letter)
    assert (parsed.text, parsed.shortened) == (asked.strip(), asked != letter)


def test_search_and_reading_get_one_record_of_a_question():
    typed = "Wer  baute im März 1874 die Brücke in Lauterach?"
    parsed = parse_question(typed)
    assert (parsed.language, parsed.years, parsed.months) == ("de", [1874], [3])
    assert "lauterach" in parsed.names and parsed.words[:2] == ("wer", "baute")
    assert parse_question(typed) is parsed


@pytest.mark.parametrize(
    ("language", "answer", "rest", "date"),
    [
        ("en", "on Saturday evening", "it was lit", "1887-03-19"),
        ("en", "Monday last", "", "1887-03-14"),
        ("en", "next Friday", "", "1887-03-25"),
        ("en", "the 28th ult.", "", "1887-02-28"),
        ("de", "vorgestern Abend", "", "1887-03-19"),
        ("fr", "hier", "", "1887-03-20"),
        ("de", "hier", "", None),
        ("en", "on Monday", "", None),
        ("en", "on Friday", "will be opened", None),
        ("en", "Saturday", "the 5th", None),
        ("en", "Saturday week", "", None),
        ("en", "the 31st ult.", "", None),
        ("en", "this day month", "", None),
        ("en", "this day", "month", None),
        ("it", "sabato", "", None),
    ],
)
def test_a_date_is_inferred_only_where_one_day_must_be_meant(language, answer, rest, date):
    assert inferred(answer, rest, language=language) == date
    assert inferred(answer, rest, language=language, date="1887-03") is None


@pytest.mark.parametrize(
    ("headline", "before"),
    [
        ("FIFTY YEARS AGO", "The mill was burnt "),
        (None, "From our issue of 1837. The mill was burnt "),
        (None, "LONDON, March 3.—The mill was burnt "),
    ],
)
def test_the_days_of_a_reprint_or_a_dated_dispatch_do_not_count_from_the_issues(headline, before):
    assert inferred("on Saturday", before=before, title=headline) is None
    assert inferred("on Saturday", before="The mill was burnt ") == "1887-03-19"


def test_quality_sees_misreadings_that_keep_the_shape_of_a_word():
    assert (
        quality("the ship was lost with all hands", "en")
        > 0.95
        > 0.6
        > quality("tbe sbip was loft witb all bands", "en")
    )
    assert quality("navis cum omnibus periit", "la") == 1


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Konrad Felsenegger", "Felsenegqer", True),
        ("86,000 marks", "86 000 Mark", True),
        ("on 8 May", "the 8th of May, 1849", True),
        ("five years", "5 years", True),
        ("86,000 marks", "36,000 marks", False),
        ("8 May 1849", "8 June 1849", False),
        ("8. Juni", "8. Juli", False),
        ("guilty", "not guilty", False),
        ("schuldig", "unschuldig", False),
        ("3 years", "3 months", False),
        ("five years", "nine years", False),
        ("twenty men", "twenty-five men", False),
        ("John Smith", "James Smith", False),
        ("the", "the mill", False),
    ],
)
def test_answers_agree_despite_noise_but_never_despite_a_word_that_matters(one, other, same):
    assert same_answer(one, other) is same_answer(other, one) is same
