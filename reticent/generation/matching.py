"""A question's words and names, and where a story has them, however OCR or a visitor spelt them."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from reticent.generation.stories import StoryText
from reticent.records.dates import listed_year
from reticent.text.language import detect, may_be_in
from reticent.text.lookalikes import misreading_cost
from reticent.text.quality import frequencies
from reticent.text.skeleton import skeleton
from reticent.text.views import WORD, fold, words

NAME, SURELY_A_NAME = 0.5, 0.75
"""The chances from which a word is taken for a name, and from which a refusal may say that it is missing."""
_SLACK = 1.5


class QuestionWords:
    """The words of a question, each with its rarity and the chance that it is part of a name.

    `tokens` give a model's chance for each token, after where it ends. Without them, capitals decide.
    """

    def __init__(
        self, question: str, languages: set[str | None], tokens: Sequence[tuple[int, float]] | None = None
    ) -> None:
        self.text = question
        found = [word for word in WORD.finditer(question) if fold(word[0])]
        self.typed = [word[0] for word in found]
        self.words = list(map(fold, self.typed))
        self.languages = languages | {detect(question)}
        self.weights = np.array([self.rarity(word) for word in self.typed])
        if tokens is None:
            tokens = [(word.end(), float(word[0].istitle() and self.rarity(word[0]) > 1.5)) for word in found]
        chances = [[chance for end, chance in tokens if word.start() < end <= word.end()] for word in found]
        self.named = np.array([np.mean(own or 0) for own in chances]) * [
            len(word) > 2 and not word[0].isdigit() and (weight > 0.5 or word[0].isupper())
            for word, weight in zip(self.typed, self.weights, strict=True)
        ]
        """The chance that each word is part of a name."""

    def rarity(self, word: str) -> float:
        """From 0 to 3, by the language in general: reading does not see the index."""
        frequency = max(frequencies(language, "small").get(word.casefold(), 0) for language in self.languages)
        return min(max(-math.log10(frequency or 1e-9) - 3, 0), 3, len(word) - 1 + word.isdigit())

    @cached_property
    def names(self) -> dict[str, np.ndarray]:
        """Each likely name as typed, with the places of its words. Neighbours make one name."""
        rows = np.flatnonzero(self.named >= NAME)
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        return {" ".join(self.typed[run[0] : run[-1] + 1]): run for run in runs if len(run)}


class Matches:
    """`where` says how well each word of the story stands for each word asked, from 0 to 1."""

    def __init__(self, question: QuestionWords, story: StoryText) -> None:
        self.question, self.story, passage = question, story, story.passage
        details = words(
            " ".join(filter(None, [passage.title, passage.publication, listed_year(passage.date)]))
        )
        alike = _alike(question, [*story.words, *details])
        self.where = alike[:, : len(story.words)]
        self.held = alike.max(axis=1, initial=0)
        """For each word asked: anywhere in the story or its details."""
        for row in np.flatnonzero((question.named > NAME / 2) & (self.held < 1)):
            self.held[row] = max(self.held[row], self._run_together(question.words[row]))

    @property
    def share_held(self) -> float:
        """The share of the question's words, by rarity, that the story holds. Few words cannot reach 1."""
        return float(self.held @ self.question.weights / (self.question.weights.sum() + _SLACK))

    def nearest_mention(self, words: range) -> int | None:
        """Find the mention of the subject that those words refer to. They mostly follow the name."""
        if not len(mentions := self.mentions):
            return None
        after = 3 * np.maximum(mentions - words[-1], 0)
        return int(mentions[np.where(mentions < words.start, words.start - mentions, after).argmin()])

    @cached_property
    def missing(self) -> np.ndarray:
        """For each word asked, the chance that it is a name that the story lacks.

        A story in another language lacks none, since it may have Londres for London.
        """
        return (
            self.question.named
            * (1 - self.held)
            * may_be_in(self.question.text, self.story.passage.language or "")
        )

    @cached_property
    def lacking(self) -> dict[str, float]:
        """For each name asked, the chance that the story has no word of it. A surname alone will do."""
        return {name: float(self.missing[rows].min()) for name, rows in self.question.names.items()}

    @cached_property
    def mentions(self) -> np.ndarray:
        """The story's words that name the question's subject: of its names, the rarest that is there."""
        question = self.question
        present = (question.named > NAME) * (self.where.max(axis=1, initial=0) > 0.5) * (question.weights + 1)
        if not present.any():
            return np.zeros(0, int)
        # Among equals the last, since a surname tells more than a first name.
        alike = self.where[len(present) - 1 - present[::-1].argmax()]
        return np.flatnonzero(alike >= max(alike.max() - 0.2, 0.5))

    def _run_together(self, name: str) -> float:
        """OCR splits and glues words, and German compounds them."""
        found = fuzz.partial_ratio(name, self._unspaced) if len(name) >= 5 else 0
        return float(found >= (100 if len(name) < 7 else 85))

    @cached_property
    def _unspaced(self) -> str:
        return "".join(words(" ".join(self.story.words)))


def _alike(question: QuestionWords, printed: list[str]) -> np.ndarray:
    """Numbers match exactly."""
    parts = [(at, part) for at, word in enumerate(printed) for part in words(word)]
    matches = np.zeros((len(printed), len(question.words)))
    if parts and question.words:
        owners, forms = zip(*parts, strict=True)
        skeletons = list(map(skeleton, forms)), list(map(skeleton, question.words))
        alike = process.cdist(*skeletons, scorer=Levenshtein.normalized_similarity)
        for row, column in np.argwhere((alike >= 0.4) & (alike < 1) & (question.named > NAME / 2)):
            name, form = question.words[column], forms[row]
            misread = max(alike[row, column], 1 - misreading_cost(name, form) / len(name))
            # "Both" is no misreading of Bath, nor "parts" of Paris.
            word = printed[owners[row]]
            ordinary = question.rarity(form) < (2.5 if word == word.lower() else 1) and len(form) < 8
            alike[row, column] = 0 if ordinary else misread
        numbers = [word[0].isdigit() for word in question.words]
        np.maximum.at(
            matches, list(owners), np.where(numbers, alike == 1, np.clip((alike - 0.6) / 0.2, 0, 1))
        )
    return matches.T
