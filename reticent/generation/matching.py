"""Finds a question's words and names in a story, however OCR or a visitor spelt them."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from reticent.generation.story_text import StoryText
from reticent.query.question import ParsedQuestion
from reticent.records.dates import listed_year
from reticent.text.language import may_be_in
from reticent.text.lookalikes import misreading_cost
from reticent.text.quality import frequencies
from reticent.text.skeleton import skeleton
from reticent.text.views import WORD, fold, words

_NAME, _SURELY_MISSING = 0.5, 0.75
"""The probabilities from which a word is taken for a name, and a refusal may say that a name is missing."""
_SMOOTHING = 1.5
"""Added to the weight of a question's words, so that a very short question is never a full match."""


class QuestionTerms:
    """The words of a question, each with its rarity as a weight and the probability that it is in a name.

    Rarity is judged in the question's language and in `languages`. `tokens` has, for each token of a model,
    where it ends and the probability that it is in a name. Without them, rare capitalised words are names.
    """

    def __init__(
        self,
        question: ParsedQuestion,
        languages: set[str | None],
        tokens: Sequence[tuple[int, float]] | None = None,
    ) -> None:
        self.text, self.languages = question.text, languages | {question.language}
        found = [word for word in WORD.finditer(self.text) if fold(word[0])]
        self.typed = [word[0] for word in found]
        self.words = list(map(fold, self.typed))
        self.weights = np.array([self.rarity(word) for word in self.typed])
        if tokens is None:
            tokens = [(word.end(), float(word[0].istitle() and self.rarity(word[0]) > 1.5)) for word in found]
        by_word = [[p for end, p in tokens if word.start() < end <= word.end()] for word in found]
        self.in_name = np.array([np.mean(own or 0) for own in by_word]) * [
            len(word) > 2 and not word[0].isdigit() and (weight > 0.5 or word[0].isupper())
            for word, weight in zip(self.typed, self.weights, strict=True)
        ]

    def rarity(self, word: str) -> float:
        """Rate a word from 0 to 3 by general word lists, since reading must not depend on the archive."""
        frequency = max(frequencies(language, "small").get(word.casefold(), 0) for language in self.languages)
        return min(max(-math.log10(frequency or 1e-9) - 3, 0), 3, len(word) - 1 + word.isdigit())

    @cached_property
    def names(self) -> dict[str, np.ndarray]:
        """Each likely name as it was typed, with the positions of its words. Adjacent words make one name."""
        rows = np.flatnonzero(self.in_name >= _NAME)
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        return {" ".join(self.typed[run[0] : run[-1] + 1]): run for run in runs if len(run)}


class Matches:
    """Where one story has the terms of a question."""

    def __init__(self, terms: QuestionTerms, story: StoryText) -> None:
        self.terms, self.story, passage = terms, story, story.passage
        details = words(
            " ".join(filter(None, [passage.title, passage.publication, listed_year(passage.date)]))
        )
        similarity = _similarity(terms, [*story.words, *details])
        self.similarity = similarity[:, : len(story.words)]
        """How well each word of the story (a column) matches each term (a row), from 0 to 1."""
        self.found = similarity.max(axis=1, initial=0)
        """The best match of each term, anywhere in the story, its title, its publication or its year."""
        for row in np.flatnonzero((terms.in_name > _NAME / 2) & (self.found < 1)):
            self.found[row] = max(self.found[row], self._has_run_together(terms.words[row]))

    @property
    def share_found(self) -> float:
        """The share of the question's terms that the story has, weighted by rarity."""
        return float(self.found @ self.terms.weights / (self.terms.weights.sum() + _SMOOTHING))

    @cached_property
    def missing(self) -> np.ndarray:
        """For each term, the probability that it is in a name and that the story lacks it.

        A story in another language lacks none, since it may have Londres for London.
        """
        same_language = may_be_in(self.terms.text, self.story.passage.language or "")
        return self.terms.in_name * (1 - self.found) * same_language

    @property
    def missing_names(self) -> tuple[str, ...]:
        """The names whose last word the story surely lacks. That word is mostly the surname or the place."""
        names = self.terms.names
        return tuple(name for name, rows in names.items() if self.missing[rows[-1]] >= _SURELY_MISSING)

    @cached_property
    def mentions(self) -> np.ndarray:
        """The positions at which the story names the question's subject: the rarest name that both have."""
        terms = self.terms
        present = (
            (terms.in_name > _NAME) * (self.similarity.max(axis=1, initial=0) > 0.5) * (terms.weights + 1)
        )
        if not present.any():
            return np.zeros(0, int)
        # Among equals take the last, since a surname tells more than a first name.
        row = self.similarity[len(present) - 1 - present[::-1].argmax()]
        return np.flatnonzero(row >= max(row.max() - 0.2, 0.5))

    def nearest_mention(self, words: range) -> int | None:
        """Find the mention of the subject that those words refer to. They mostly follow the name."""
        if not len(mentions := self.mentions):
            return None
        after = 3 * np.maximum(mentions - words[-1], 0)
        return int(mentions[np.where(mentions < words.start, words.start - mentions, after).argmin()])

    def _has_run_together(self, name: str) -> bool:
        """Look for a name regardless of spaces, as OCR splits and glues words and German compounds them."""
        return len(name) >= 5 and fuzz.partial_ratio(name, self._unspaced) >= (100 if len(name) < 7 else 85)

    @cached_property
    def _unspaced(self) -> str:
        return "".join(words(" ".join(self.story.words)))


def _similarity(terms: QuestionTerms, printed: list[str]) -> np.ndarray:
    """Rate each printed word against each term. Names may be misread, and numbers must match exactly."""
    parts = [(at, part) for at, word in enumerate(printed) for part in words(word)]
    matches = np.zeros((len(printed), len(terms.words)))
    if parts and terms.words:
        owners, forms = zip(*parts, strict=True)
        skeletons = list(map(skeleton, forms)), list(map(skeleton, terms.words))
        alike = process.cdist(*skeletons, scorer=Levenshtein.normalized_similarity)
        for row, column in np.argwhere((alike >= 0.4) & (alike < 1) & (terms.in_name > _NAME / 2)):
            name, form = terms.words[column], forms[row]
            misread = max(alike[row, column], 1 - misreading_cost(name, form) / len(name))
            # "Both" is no misreading of Bath, nor "parts" of Paris.
            word = printed[owners[row]]
            ordinary = terms.rarity(form) < (2.5 if word == word.lower() else 1) and len(form) < 8
            alike[row, column] = 0 if ordinary else misread
        numbers = [word[0].isdigit() for word in terms.words]
        np.maximum.at(
            matches, list(owners), np.where(numbers, alike == 1, np.clip((alike - 0.6) / 0.2, 0, 1))
        )
    return matches.T
