import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.core.answers import MAX_QUOTED
from reticent.core.documents import Passage
from reticent.generation.articles import Article, Window, joined
from reticent.generation.kinds import kind_of
from reticent.generation.narrowing import TIGHT, joint, narrow, printed
from reticent.generation.quoting import quotes
from reticent.text.agreement import same_answer
from reticent.text.sentences import tokens


def window(text):
    article = Article(0, Passage("d", 1, 0, len(text), text), [])
    return Window(article, range(len(article.words)))


def answers(text, starts, ends):
    read = window(text)
    spans = narrow(read, joint(read, np.array([starts, ends], float)), TIGHT)
    return [printed(read.article, words) for words, _ in spans]


def test_a_sure_answer_is_short_and_loses_loose_punctuation():
    text = "It was built by Konrad Felsenegger, who lives there."
    [span] = answers(text, np.eye(9)[4], np.eye(9)[5])
    assert text[slice(*span)] == "Konrad Felsenegger"


def test_two_guesses_are_two_candidates_and_not_one_that_runs_between_them():
    text = "He died in Atlanta. Burial will be held tomorrow morning at the old church in Opelika."
    chances = 0.3 * np.eye(16)[3] + 0.7 * np.eye(16)[15]
    assert [text[slice(*span)] for span in answers(text, chances, chances)] == ["Opelika", "Atlanta"]


@given(
    st.lists(st.tuples(st.text("abA1,.", min_size=1, max_size=30), st.floats(0, 1)), min_size=1), st.data()
)
def test_an_answer_lies_in_its_first_quote_and_the_quotes_total_400_characters_at_most(pointed, data):
    words, chances = zip(*pointed * 6, strict=True)
    text, chances = " ".join(words), np.array(chances) / (sum(chances) or 1)
    name = data.draw(st.sampled_from(tokens(text)))
    for answer in answers(text, chances, chances[::-1]):
        first, *rest = quotes(text, answer, name)
        assert 0 <= first.start <= answer.start < answer.end <= first.end <= len(text)
        assert sum(quote.end - quote.start for quote in (first, *rest)) <= MAX_QUOTED
        assert all(quote.start <= name.start and name.end <= quote.end for quote in rest)


@given(st.lists(st.tuples(st.integers(0, 8000), st.integers(1, 600)), min_size=1, max_size=5))
def test_articles_are_stretches_of_their_document_that_hold_every_passage_and_are_read_whole(places):
    text = " ".join(map(str, range(2000)))
    passages = [Passage("d", 1, at, at + size, text[at : at + size]).amid(text) for at, size in places]
    articles = [Article(place, one, passages) for place, one in enumerate(joined(passages))]
    assert {rank for article in articles for rank in article.hits} == set(range(len(passages)))
    for article in articles:
        assert article.passage.text == text[article.passage.start : article.passage.end]
        assert {at for tile in article.tiles() for at in tile} == set(range(len(article.words)))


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
