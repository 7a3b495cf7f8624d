import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.query.entities import months, names, years
from reticent.text.language import detect
from reticent.text.lookalikes import misreading_cost
from reticent.text.quality import is_garbled, quality
from reticent.text.sentences import clauses, sentences, tokens
from reticent.text.skeleton import skeleton


def test_dates_and_titles_do_not_end_a_sentence():
    text = "Am 8. Mai kam Dr. Roth an. Mr. Smith left! Was it late?"
    assert [text[start:end] for start, end in sentences(text)] == [
        "Am 8. Mai kam Dr. Roth an.",
        "Mr. Smith left!",
        "Was it late?",
    ]


@given(st.text(st.sampled_from("ab A.,!\n—8。")))
def test_splitting_loses_nothing_but_space(text):
    for split in (sentences, clauses, tokens):
        assert "".join("".join(text[start:end].split()) for start, end in split(text)) == "".join(
            text.split()
        )


@pytest.mark.parametrize("word", ["184Ü", "DlSPArt", "t^e", "Moсква"])
def test_shapes_that_print_lacks_are_garbled(word):
    assert is_garbled(word)


@pytest.mark.parametrize("word", ["McAdam,", "(1849)", "l'été", "U.S.A.", "£4,200", "21st", "Москва"])
def test_ordinary_words_are_not_garbled(word):
    assert not is_garbled(word)


def test_quality_is_the_share_of_sound_words():
    assert quality("the sh1p was lost") == 0.75


def test_language_is_left_open_where_there_are_too_few_letters():
    assert detect("Der Gemeinderat hat gestern den Bau einer Brücke beschlossen.") == "de"
    assert detect("1849 — 12") is None


def test_a_likely_misreading_costs_less_than_another_edit():
    assert misreading_cost("modern", "rnodern") < misreading_cost("modern", "xodern") == 1


def test_cognates_share_a_skeleton():
    assert skeleton("kommission") == skeleton("commission") != skeleton("permission")


def test_mentions_tell_years_from_sums():
    question = "Did Gladstone pay £1850 or 1,900 crowns in March 1862?"
    assert years(question) == [1862]
    assert months(question, "en") == [3]
    assert "gladstone" in names(question)
    assert "did" not in names(question)
