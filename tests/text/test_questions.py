import pytest

from reticent.text.preamble import focused
from reticent.text.quality import quality
from reticent.text.relative_dates import inferred_date

STORY = "My grandmother often told us that her family had moved many times before the war, by cart. "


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
        (STORY * 2, STORY * 2),
        ("It sank. Who was saved?", "It sank. Who was saved?"),
    ],
)
def test_a_preamble_is_left_out_unless_it_says_who_is_meant(letter, asked):
    assert focused(letter) == asked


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
        ("it", "sabato", "", None),
    ],
)
def test_a_date_is_inferred_only_where_one_day_must_be_meant(language, answer, rest, date):
    assert inferred_date(answer, f"{answer} {rest}", "1887-03-21", language) == date
    assert inferred_date(answer, answer, "1887-03", language) is None


def test_quality_sees_misreadings_that_keep_the_shape_of_a_word():
    assert (
        quality("the ship was lost with all hands", "en")
        > 0.95
        > 0.6
        > quality("tbe sbip was loft witb all bands", "en")
    )
    assert quality("navis cum omnibus periit", "la") == 1
