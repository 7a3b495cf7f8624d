"""A question's words and names, and where an article has them, however OCR or a visitor spelt them."""

import math
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from reticent.core.dates import listed_year
from reticent.core.settings import Settings
from reticent.generation.articles import Article
from reticent.generation.kinds import kind_of
from reticent.models.embedder import load_embedder
from reticent.models.spans import name_chances
from reticent.text import mentions
from reticent.text.language import detect, may_be_in
from reticent.text.lookalikes import misreading_cost
from reticent.text.quality import frequencies
from reticent.text.skeleton import skeleton
from reticent.text.views import WORD, fold, words

NAME = 0.5
"""The chance from which a word is taken for a name."""
_TRANSLATED = 0.85
"""The cosine of two names from which they are one. London and Londres pass; London and Liverpool do not."""


class Asked:
    def __init__(self, question: str, languages: set[str | None], settings: Settings) -> None:
        self.question, self.settings = question, settings
        found = [word for word in WORD.finditer(question) if fold(word[0])]
        self.typed = [word[0] for word in found]
        self.words = list(map(fold, self.typed))
        self.languages = languages | {detect(question)}
        self.weights = np.array([self.rarity(word) for word in self.typed])
        tokens = name_chances(question, settings.reading.encoder, settings.models.runtime)
        chances = [[chance for end, chance in tokens if word.start() < end <= word.end()] for word in found]
        self.named = np.array([np.mean(own or 0) for own in chances]) * [
            len(word) > 2 and not word[0].isdigit() and (weight > 0.5 or word[0].isupper())
            for word, weight in zip(self.typed, self.weights, strict=True)
        ]
        """The chance that each word is part of a name."""
        self.years, self.kind = mentions.years(question), kind_of(question)

    def rarity(self, word: str) -> float:
        """From 0 to 3, by the language in general: reading does not see the index."""
        frequency = max(frequencies(language, "small").get(word.casefold(), 0) for language in self.languages)
        return min(max(-math.log10(frequency or 1e-9) - 3, 0), 3, len(word) - 1 + word.isdigit())


class Matches:
    """`where` says how well each word of the article stands for each word asked, from 0 to 1."""

    def __init__(self, asked: Asked, article: Article) -> None:
        self.asked, self.article, passage = asked, article, article.passage
        details = words(
            " ".join(filter(None, [passage.title, passage.publication, listed_year(passage.date)]))
        )
        alike = _alike(asked, [*article.words, *details])
        self.where = alike[:, : len(article.words)]
        self.held = alike.max(axis=1, initial=0)
        """For each word asked: anywhere in the article or its details."""
        for row in np.flatnonzero((asked.named > NAME / 2) & (self.held < 1)):
            self.held[row] = max(self.held[row], self._run_together(asked.words[row]))

    @cached_property
    def missing(self) -> np.ndarray:
        """For each word asked, the chance that it is a name that the article lacks, even in translation."""
        asked, article, language = self.asked, self.article, self.article.passage.language
        missing = asked.named * (1 - self.held)
        doubted = np.flatnonzero(missing > NAME / 2)
        if len(doubted) and language and not may_be_in(asked.question, language):
            own = sorted({found for word in article.words for found in WORD.findall(word) if found.istitle()})
            vectors = load_embedder(asked.settings.models).passages(
                [*(asked.typed[at] for at in doubted), *own]
            )
            cosines = vectors[: len(doubted)] @ vectors[len(doubted) :].T
            missing[doubted] *= cosines.max(axis=1, initial=0) < _TRANSLATED
        return missing

    @cached_property
    def mentions(self) -> np.ndarray:
        """The article's words that name the question's subject: of its names, the rarest that is there."""
        asked = self.asked
        present = (asked.named > NAME) * (self.where.max(axis=1, initial=0) > 0.5) * (asked.weights + 1)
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
        return "".join(words(self.article.passage.text))


def _alike(asked: Asked, printed: list[str]) -> np.ndarray:
    """Numbers match exactly."""
    parts = [(at, part) for at, word in enumerate(printed) for part in words(word)]
    matches = np.zeros((len(printed), len(asked.words)))
    if parts and asked.words:
        owners, forms = zip(*parts, strict=True)
        skeletons = list(map(skeleton, forms)), list(map(skeleton, asked.words))
        alike = process.cdist(*skeletons, scorer=Levenshtein.normalized_similarity)
        for row, column in np.argwhere((alike >= 0.4) & (alike < 1) & (asked.named > NAME / 2)):
            name, form = asked.words[column], forms[row]
            misread = max(alike[row, column], 1 - misreading_cost(name, form) / len(name))
            # "Both" is no misreading of Bath, nor "parts" of Paris.
            word = printed[owners[row]]
            ordinary = asked.rarity(form) < (2.5 if word == word.lower() else 1) and len(form) < 8
            alike[row, column] = 0 if ordinary else misread
        numbers = [word[0].isdigit() for word in asked.words]
        np.maximum.at(
            matches, list(owners), np.where(numbers, alike == 1, np.clip((alike - 0.6) / 0.2, 0, 1))
        )
    return matches.T
