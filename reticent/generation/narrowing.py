"""Chooses the shortest span that is likely to hold the answer, given a model's starts and ends."""

from collections.abc import Iterator

import numpy as np
import regex

from reticent.generation.story_text import StoryText
from reticent.generation.windows import Window
from reticent.records.answers import MAX_QUOTED
from reticent.records.documents import Span

_CHARACTER_COST, _SENTENCE_COST = 0.003, 0.25
"""The probability of holding the answer that each character, and each further sentence, must add to a span.

The second keeps an answer from running from one guess to another. Both were tuned on `train` questions.
"""
_RUNNER_UP = 0.1
"""A window gives a second span if this much probability lies outside the first."""
_SHORTENED = regex.compile(r"^(\d+\p{Ll}|\p{Lu})\.$")
_LOOSE_EDGES = regex.compile(r"^[\s,;:.—–«„“\"]*(.*?)(?:[\s,;:—–»”\"，。]|(?<=\p{Ll}{4}|\d{3})\.)*$", regex.S)


def joint(window: Window, probabilities: np.ndarray) -> np.ndarray:
    """Pair a model's starts and ends into the probability of each first and last word of the answer."""
    starts, ends = probabilities + 1e-7
    lengths = _lengths(window)
    pairs = np.triu(np.outer(starts, ends) * (lengths <= MAX_QUOTED) * np.exp(-abs(lengths) / MAX_QUOTED))
    return pairs * (starts.sum() * ends.sum()) ** 0.5 / max(pairs.sum(), 1e-300)


def narrow(window: Window, pairs: np.ndarray) -> Iterator[tuple[range, range]]:
    """Give the best answer and any runner-up, each with its core: the likeliest single span within it."""
    lengths, first = _lengths(window), window.words.start
    sentence = window.matches.story.sentence[first : window.words.stop]
    cost = _CHARACTER_COST * lengths + _SENTENCE_COST * (sentence - sentence[:, None])
    cost[(lengths > MAX_QUOTED) | np.tri(len(cost), k=-1, dtype=bool)] = np.inf
    pairs = pairs.copy()
    for _ in range(2):
        # For each span, the probability that the answer lies within it.
        held = pairs[::-1].cumsum(axis=0)[::-1].cumsum(axis=1) / max(pairs.sum(), 1e-300)
        # Where the probability is spread thin, a lone letter would win by its low cost.
        a, b = np.unravel_index(
            np.where(held >= pairs.max() / max(pairs.sum(), 1e-300) / 2, held - cost, -np.inf).argmax(),
            cost.shape,
        )
        inner = pairs[a : b + 1, a : b + 1]
        c, d = np.unravel_index(inner.argmax(), inner.shape)
        yield range(first + a, first + b + 1), range(first + a + c, first + a + d + 1)
        pairs[: b + 1, a:] = 0
        if pairs.sum() < _RUNNER_UP:
            return


def completed(window: Window, words: range) -> range:
    """Extend a span over the rest of a sum or a name, and over a noun that the question has too."""
    said, end = window.matches.story.words, words.stop
    asked = window.matches.similarity.max(axis=0, initial=0)
    while end < min(len(said), words.stop + 3):
        last, following = said[end - 1], said[end]
        runs_on = last[-1].isalnum() or _SHORTENED.search(last)
        one_sum = any(map(str.isdigit, last)) and following[0].isdigit()
        one_name = last[0].isupper() and following[0].isupper()
        if not (runs_on and (one_sum or one_name or (len(following) > 3 and asked[end] > 0.5))):
            break
        end += 1
    return range(words.start, end)


def printed(story: StoryText, words: range) -> Span:
    """Give the place of those words in the story's text, without loose punctuation at either end."""
    start, end = int(story.places[words[0], 0]), int(story.places[words[-1], 1])
    end = min(end, start + MAX_QUOTED)
    inner = _LOOSE_EDGES.match(story.passage.text[start:end])
    return Span(start + inner.start(1), start + inner.end(1)) if inner and inner[1] else Span(start, end)


def _lengths(window: Window) -> np.ndarray:
    """Give the length in characters of the span from each word of the window to each other."""
    places = window.matches.story.places[window.words.start : window.words.stop]
    return places[:, 1] - places[:, :1]
