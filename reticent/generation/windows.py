"""Chooses the stretches of a story that a model reads at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reticent.generation.matching import Matches

# All set on `train` questions.
_LENGTH, _OVERLAP = 1000, 200
"""The characters in a window. With its lead, it is as long as the model's longest training texts."""
_BEHIND = 0.35
"""The share of a window's spare room that goes before the hit: what is said of a name mostly follows it."""
_LEAD_WORDS, _LEAD_GAIN = 45, 1.5
"""The length of a lead, and the least weight of the question's terms that it must add."""


class Window(NamedTuple):
    """The words of a story that a model reads in one pass."""

    matches: Matches
    words: range
    lead: range = range(0)
    """Earlier words of the story that say whom it is about."""

    @property
    def text(self) -> str:
        return " ".join(filter(None, map(self.matches.story.text, (self.lead, self.words))))

    def by_word(self, tokens: Sequence[tuple[int, float, float]]) -> np.ndarray:
        """Sum a model's probabilities of a start and of an end over each word after the lead."""
        story = self.matches.story
        starts = story.bounds[self.words.start : self.words.stop, 0]
        ends, *rows = np.array(tokens).reshape(-1, 3).T
        shift = len(story.text(self.lead)) + bool(self.lead) - starts[0]
        owners = np.asarray(np.searchsorted(starts + shift, ends)) - 1
        return np.array([np.bincount(owners[owners >= 0], row[owners >= 0], len(starts)) for row in rows])


def windows(matches: Matches, *, whole: bool) -> Iterator[Window]:
    """Give windows over each hit in a story, best hit first, and then over the rest if it is read `whole`."""
    story = matches.story
    starts, quotable = story.bounds[:, 0], story.quotable
    unread = np.arange(len(starts)) >= quotable.start
    for wanted in [*story.hits.values(), *[quotable] * whole]:
        # A hit of which four fifths have been read needs no window of its own.
        left = wanted.start + np.flatnonzero(unread[wanted.start : wanted.stop])
        while len(left) > (0 if wanted is quotable else len(wanted) // 5):
            run = np.split(left, np.flatnonzero(np.diff(left) > 1) + 1)[0]
            spare = max(_LENGTH - (story.bounds[run[-1], 1] - starts[run[0]]), 0)
            first = starts[run[0]] - max(spare * _BEHIND, _OVERLAP / 2)
            first = max(min(first, story.bounds[-1, 1] - _LENGTH), starts[quotable.start])
            # A short rest is taken along, which spares a window of its own.
            last = first + _LENGTH + _OVERLAP * (story.bounds[-1, 1] <= first + _LENGTH + _OVERLAP)
            words = range(np.searchsorted(starts, first), np.searchsorted(starts, last))
            unread[words.start : words.stop] = False
            left = left[unread[left]]
            yield Window(matches, words, lead(matches, words))


def lead(matches: Matches, words: range) -> range:
    """Find the earlier stretch that has most of the question's words that these lack, names above all."""
    terms, similarity = matches.terms, matches.similarity
    lacking = terms.weights * (1 + 2 * terms.in_name) * (1 - similarity[:, words].max(axis=1))
    size = min(_LEAD_WORDS, words.start)
    if not size or not len(lacking):
        return range(0)
    runs = np.lib.stride_tricks.sliding_window_view(similarity[:, : words.start], size, axis=1)
    gains = lacking @ runs.max(axis=2)
    if gains.max() < _LEAD_GAIN:
        return range(0)
    # Take the last of the best, and start a little earlier so that its first match has some context.
    start = len(gains) - 1 - gains[::-1].argmax()
    return range(max(start - 8, 0), start + size)
