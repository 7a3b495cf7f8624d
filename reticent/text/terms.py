"""Makes the terms that the lexical indexes hold."""

import re
from functools import lru_cache

from reticent.records.dates import listed_year
from reticent.records.documents import Passage
from reticent.text.views import words

GRAM = 4


def grams(text: str) -> list[str]:
    """List the character n-grams of every word of a text."""
    return [gram for word in words(text) for gram in word_grams(word)]


@lru_cache(maxsize=1 << 16)
def word_grams(word: str) -> tuple[str, ...]:
    """Return a folded word's 4-grams, with `_` for its edges. One misread letter spoils only some."""
    marked = f"_{word}_"
    # A Chinese or Japanese word is a character or two, with no space to show where it ends.
    size = 2 if "\u3040" <= max(word) <= "\u9fff" else GRAM
    return tuple(marked[start : start + size] for start in range(max(1, len(marked) - size + 1)))


def plain_words(text: str) -> list[str]:
    """List a text's words in lower case, with no other cleaning, as the baseline searches them."""
    return re.findall(r"\w+", text.lower())


def detail_words(passage: Passage) -> list[str]:
    """List the words of a passage's publication and year, which are indexed with its text.

    Questions often name the paper or the year, which the article itself seldom does.
    """
    return words(f"{passage.publication or ''} {listed_year(passage.date)}")
