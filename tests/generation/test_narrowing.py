import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.core.answers import MAX_QUOTED
from reticent.generation.kinds import kind_of
from reticent.generation.narrowing import CORE, POINTED, narrow, printed
from reticent.generation.scoring import same_answer
from reticent.text.sentences import tokens
from reticent.text.spans import enclosing


def test_a_sure_answer_is_short_and_loses_loose_punctuation():
    text = "It was built by Konrad Felsenegger, who lives in the next valley."
    places, shares = np.array(tokens(text)), np.array([0, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 0, 0, 0])
    assert text[slice(*printed(text, places, narrow(text, places, shares, CORE)))] == "Konrad Felsenegger"


@given(st.lists(st.tuples(st.text("abA1,.", min_size=1, max_size=30), st.floats(0.001, 1)), min_size=1))
def test_an_answer_lies_in_a_quote_of_400_characters_at_most(pointed):
    words, shares = zip(*pointed * 4, strict=True)
    text = " ".join(words)
    places = np.array(tokens(text))
    answer = printed(text, places, narrow(text, places, np.array(shares) / sum(shares), POINTED))
    quote = enclosing(text, answer, MAX_QUOTED)
    assert 0 <= quote.start <= answer.start < answer.end <= quote.end <= len(text)
    assert quote.end - quote.start <= 400


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Wie viele Schafe riss der Bär?", "quantity"),
        ("En quelle année le pont fut-il ouvert ?", "time"),
        ("Кто построил мост?", "name"),
        ("Où se tient le marché ?", "place"),
        ("Which ship sank when the storm came?", None),
        ("Hvem byggede broen?", None),
    ],
)
def test_the_first_interrogative_gives_the_kind(question, kind):
    assert kind_of(question) == kind


def test_answers_agree_despite_noise_but_never_despite_a_digit():
    assert same_answer("Konrad Felsenegger", "Felsenegqer")
    assert same_answer("86,000 marks", "86 000 Mark")
    assert not same_answer("86,000 marks", "36,000 marks")
