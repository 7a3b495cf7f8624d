"""Passages, grown into the articles around them, and the windows in which a model reads those."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import regex

from reticent.core.documents import Passage, Span
from reticent.text.sentences import sentences
from reticent.text.views import UNSPACED, reading_view

_ALONE = UNSPACED + "，。、；：！？—"
_WORD = regex.compile(rf"[{_ALONE}]\p{{M}}{{0,4}}|[^\s{_ALONE}]{{1,80}}")
_WINDOW, _OVERLAP = 1250, 300
"""Characters. With its lead, a window is about as long as the texts that the reader was trained on."""


def joined(passages: Sequence[Passage]) -> list[Passage]:
    """Each with its surroundings. Those that then overlap become one, in the place of the first."""
    articles: list[Passage] = []
    for passage in passages:
        start, text = passage.start - len(passage.before), passage.before + passage.text + passage.after
        new = replace(passage, start=start, end=start + len(text), text=text, before="", after="")
        for place, known in enumerate(articles):
            first, second = sorted((known, new), key=lambda one: one.start)
            rest = first.text[second.start - first.start :]
            # Passages that are made by hand may share a document's name, and not its text.
            if (
                _source(known) == _source(new)
                and rest
                and rest[: len(second.text)] == second.text[: len(rest)]
            ):
                whole = first.text + second.text[len(rest) :]
                articles[place] = replace(first, end=first.start + len(whole), text=whole)
                break
        else:
            articles.append(new)
    return articles


class Article:
    """Its words are counted from 0, and a `range` of them is how a stretch of it is named."""

    def __init__(self, place: int, passage: Passage, evidence: Sequence[Passage]) -> None:
        self.place, self.passage, view = place, passage, reading_view(passage.text)
        found = list(_WORD.finditer(view.text))
        self._read = view.text
        self.words = [word[0] for word in found]
        """As models read them."""
        self.bounds = np.array([word.span() for word in found], int).reshape(-1, 2)
        self.places = np.array([view.to_source(*word.span()) for word in found], int).reshape(-1, 2)
        """Each word's start and end in the text as printed."""
        self.sentence = np.searchsorted(
            [one.end for one in sentences(passage.text)], self.places[:, 0], "right"
        )
        self.hits = {
            rank: self.touching(Span(hit.start - passage.start, hit.end - passage.start))
            for rank, hit in enumerate(evidence)
            if _source(hit) == _source(passage)
            and passage.start <= hit.start
            and hit.start + len(hit.text) <= passage.end
        }
        """The words of each passage that search found in it, by rank."""

    def text(self, words: range) -> str:
        return self._read[self.bounds[words[0], 0] : self.bounds[words[-1], 1]] if words else ""

    def touching(self, span: Span) -> range:
        return range(
            np.searchsorted(self.places[:, 1], span.start, "right"),
            np.searchsorted(self.places[:, 0], span.end),
        )

    def tiles(self) -> Iterator[range]:
        """Overlapping, equally long, and together all of it."""
        count = max(math.ceil((len(self._read) - _OVERLAP) / (_WINDOW - _OVERLAP)), 1)
        step = (len(self._read) - _OVERLAP) / count
        for number in range(count):
            edges = [number * step, (number + 1) * step + _OVERLAP + 1]
            if words := range(*np.searchsorted(self.bounds[:, 0], edges)):
                yield words


class Window(NamedTuple):
    article: Article
    words: range
    lead: range = range(0)
    """Earlier words that say whom it is about."""

    @property
    def text(self) -> str:
        return " ".join(filter(None, map(self.article.text, (self.lead, self.words))))

    def by_word(self, tokens: Sequence[tuple[int, float, float]]) -> np.ndarray:
        """Rows of the chances that an answer starts and ends at each of `words`. The lead's are left out."""
        starts = self.article.bounds[self.words.start : self.words.stop, 0]
        ends, *chances = np.array(tokens).reshape(-1, 3).T
        shift = len(self.article.text(self.lead)) + bool(self.lead) - starts[0]
        owners = np.asarray(np.searchsorted(starts + shift, ends)) - 1
        return np.array([np.bincount(owners[owners >= 0], row[owners >= 0], len(starts)) for row in chances])


def _source(passage: Passage) -> tuple[str, int]:
    return passage.document, passage.version
