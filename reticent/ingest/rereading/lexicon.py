"""Says how likely a string is to be a word, from word lists, the archive and the rest of its document."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import islice

from reticent.text.quality import frequencies
from reticent.text.views import fold

Vocabulary = Callable[[Iterable[str]], Mapping[str, int]]
"""Gives how often the archive holds each of some folded words."""

_SPELLED_FROM, _ORDER = 40_000, 4
_NUMBER = 4.0
"""The Zipf frequency that a number is given. Word lists leave numbers out."""


class Lexicon:
    """The words of one document's language. `agreed` are those that both engines read alike in it."""

    def __init__(self, language: str | None, agreed: Iterable[str], archive: Mapping[str, int]) -> None:
        self._language, self._archive = language, archive
        self.agreed = Counter(agreed)

    def zipf(self, word: str) -> float:
        """The word's Zipf frequency: about 7 for "the", 1 for the rarest listed, and 0 if it is unlisted."""
        if is_number(word):
            return _NUMBER
        return math.log10(frequencies(self._language).get(word.casefold(), 1e-9)) + 9

    def in_archive(self, word: str) -> int:
        """How often the archive holds the word, in any case and with any accents."""
        return self._archive.get(fold(word), 0)

    def surprisal(self, word: str) -> float:
        """How unlike the language its spelling is, in nats. It tells names and compounds from debris."""
        counts, padded, total = _letter_counts(self._language), _padded(word.casefold()), 0.0
        for end in range(_ORDER, len(padded) + 1) if counts and not is_number(word) else ():
            probability = 1e-3
            for size in range(1, _ORDER + 1):
                gram = padded[end - size : end]
                probability = (counts[gram] + 4 * probability) / (counts[gram[:-1] + "\0"] + 4)
            total -= math.log(probability)
        return total


def is_number(word: str) -> bool:
    """Say whether a word is made of digits, with or without points and commas between them."""
    return word.replace(".", "").replace(",", "").isdecimal()


@cache
def _letter_counts(language: str | None) -> Counter[str]:
    """How often each run of letters occurs in the commonest words. A last `\\0` stands for any letter."""
    words = map(_padded, islice(frequencies(language), _SPELLED_FROM))
    longest = Counter(word[end - _ORDER : end] for word in words for end in range(_ORDER, len(word) + 1))
    counts: Counter[str] = Counter()
    for gram, count in longest.items():
        for start in range(_ORDER):
            counts[gram[start:]] += count
            counts[gram[start:-1] + "\0"] += count
    return counts


def _padded(word: str) -> str:
    return " " * (_ORDER - 1) + word + " "
