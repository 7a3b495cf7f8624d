import pytest

from reticent.query.intent import words_to_find

PRINTED = {'"War of the Roses"', '"What the Butler Saw"', "Bank of England directors"}


@pytest.mark.parametrize(
    "typed",
    [
        "Parkins",
        "War Office",
        "Joseph Wilfred Parkins Esq",
        "Bank of England directors",
        "War of the Roses",
        "What the Butler Saw",
        "wom?n",
        "brig OR schooner OR barque",
        '"Who goes there?"',
        'sentry "who goes there"',
    ],
)
def test_names_phrases_and_queries_are_found(typed):
    assert words_to_find(typed, PRINTED.__contains__) == typed


@pytest.mark.parametrize(
    "typed",
    [
        "Who designed the lighthouse?",
        "who designed the lighthouse",
        "Parkins?",
        "Wann wurde die Brücke eröffnet",
        "did Lilley hang",
        "Où était le phare ?",
        "灯台を設計したのは誰？",
        "name the designer of the new lighthouse",
        "estimated cost of reservoir",
        'Who wrote "Marlow Hall"?',
        "Was it a brig OR a schooner?",
    ],
)
def test_a_question_is_answered_with_or_without_its_mark(typed):
    assert words_to_find(typed, PRINTED.__contains__) is None


def test_a_request_for_a_subject_finds_the_subject():
    assert words_to_find("everything on Sheriff Parkins", PRINTED.__contains__) == "Sheriff Parkins"
