"""How usual a word, or a sequence of letters, is in the languages of an archive."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import islice

import numpy as np

from reticent.text.quality import frequencies

EVERYDAY = 4.3
"""The Zipf frequency of a word that everyone uses: one word in 50,000."""
_LANGUAGES, _SMALL_WORDS, _BUCKETS = 3, 60, 1 << 20


class WordLists:
    """wordfreq's lists for the first three of some languages. It takes words in folded form."""

    def __init__(self, languages: Sequence[str]) -> None:
        self._languages = languages[:_LANGUAGES]
        self._lists = [_loaded(language) for language in self._languages]

    def zipf(self, word: str) -> float:
        """Return the base-10 logarithm of its occurrences in a billion words: 3 or more, or 0 if unlisted."""
        return math.log10(max((known.get(word, 0) for known, _ in self._lists), default=0) or 1e-9) + 9

    def is_listed(self, word: str) -> bool:
        """Say whether any list has it, even the long ones. They know many surnames but keep their accents."""
        return self.zipf(word) > 0 or any(word in frequencies(language) for language in self._languages)

    def small_words(self) -> set[str]:
        """Return each language's commonest words, which OCR often joins to their neighbours."""
        return {word for known, _ in self._lists for word in islice(known, _SMALL_WORDS)}

    def plausibility(self, word: str, beside: str) -> float:
        """Say how usual those runs of four letters are that `word` has and `beside` lacks.

        It is the mean logarithm of the number of listed words that hold each: "qnis" gives 0, "lton" about 4.
        """
        new = list(set(_gram_hashes(f" {word} ").tolist()) - set(_gram_hashes(f" {beside} ").tolist()))
        if not (new and self._lists):
            return 0.0
        return float(np.log1p(sum(grams[new] for _, grams in self._lists)).mean())


@cache
def _loaded(language: str) -> tuple[dict[str, float], np.ndarray]:
    """Return a language's frequencies by word without accents, and the counts of its runs of four letters."""
    listed = frequencies(language, "small")
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", " ".join(listed)))
    text = unicodedata.normalize("NFC", bare)
    known: dict[str, float] = {}
    for word, frequency in zip(text.split(" "), listed.values(), strict=False):
        known.setdefault(word, frequency)
    return known, np.bincount(_gram_hashes(f" {text} "), minlength=_BUCKETS).astype(np.int32)


def _gram_hashes(text: str) -> np.ndarray:
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.int64)
    return (((codes[:-3] * 131 + codes[1:-2]) * 131 + codes[2:-1]) * 131 + codes[3:]) % (_BUCKETS - 3)
