from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reticent.generation.matching import Matches, QuestionTerms
from reticent.generation.narrowing import joint, narrow, printed
from reticent.generation.quotes import possible, quotes
from reticent.generation.story_text import StoryText, joined
from reticent.generation.windows import Window, windows
from reticent.query.question import ParsedQuestion
from reticent.records.answers import MAX_NEAREST, MAX_QUOTED
from reticent.records.documents import Passage
from reticent.text.sentences import tokens

QUESTION = QuestionTerms(ParsedQuestion("Who was Thornleigh?"), {"en"})
NUMBERS = " ".join(map(str, range(2000)))


def window(text):
    story = StoryText(0, Passage("d", 1, 0, len(text), text))
    return Window(Matches(QUESTION, story), story.quotable)


def answers(text, starts, ends):
    read = window(text)
    spans = narrow(read, joint(read, np.array([starts, ends], float)))
    return [printed(read.matches.story, words) for words, _ in spans]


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
        shown = possible(Passage("d", 1, 7, 7 + len(text), text), answer)
        assert shown.parts()[1] == text[slice(*answer)] and len(shown.quote) <= MAX_NEAREST
        assert shown.quote == text[shown.start - 7 : shown.end - 7]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 8000), st.integers(1, 600)), min_size=1, max_size=5))
def test_stories_hold_every_passage_never_overlap_and_are_read_whole(places):
    passages = [Passage("d", 1, at, at + size, NUMBERS[at : at + size]).amid(NUMBERS) for at, size in places]
    stories = [StoryText(place, one, passages) for place, one in enumerate(joined(passages))]
    assert sorted(rank for story in stories for rank in story.hits) == list(range(len(passages)))
    assert 0 in stories[0].hits
    bounds = sorted((story.passage.start, story.passage.end) for story in stories)
    assert all(end <= start for (_, end), (start, _) in pairwise(bounds))
    for story in stories:
        assert story.passage.text == NUMBERS[story.passage.start : story.passage.end]
        read = [one.words for one in windows(Matches(QUESTION, story), whole=True)]
        assert {at for words in read for at in words} == set(story.quotable)
        assert len(read) == len(set(read))


def test_the_start_of_a_story_in_another_document_is_read_and_never_quoted():
    text, lead = "and he was sentenced to seven years.", "Jabez Thornleigh was indicted for stealing heifers,"
    passage = Passage("d", 1, 0, len(text), text, lead=lead)
    [read] = windows(Matches(QUESTION, StoryText(0, passage, [passage])), whole=False)
    assert read.text == f"{lead} {text}"
    assert text[slice(*printed(read.matches.story, read.words))] == text.rstrip(".")
