"""Decides whether two answers say the same."""

from rapidfuzz.distance import Levenshtein

from reticent.text.negations import denials
from reticent.text.numbers import NUMBER_WORDS, numbers
from reticent.text.quality import is_common
from reticent.text.skeleton import skeleton
from reticent.text.views import fold, tokens

_LANGUAGES = "en", "de", "fr"
_ALIKE = 0.8


def same_answer(one: str, other: str) -> bool:
    """Say whether all of one stands in the other, give or take OCR noise, and neither alone denies.

    "8 May" is the same as "on 8 May 1849", and not as "8 June". When in doubt, answers differ.
    """
    if bool(denials(one)) != bool(denials(other)) or numbers_differ(one, other):
        return False
    return _holds(one, other) or _holds(other, one)


def numbers_differ(one: str, other: str) -> bool:
    """Say whether both have numbers, and those of neither are the first or the last of the other's."""
    few, many = sorted((numbers(one), numbers(other)), key=len)
    # "Twenty" is not "twenty-five", although "1849" may stand for "8 May 1849".
    spelt = any(word in NUMBER_WORDS for word in fold(f"{one} {other}").split())
    return bool(few) and few != many and (spelt or few not in (many[: len(few)], many[-len(few) :]))


def _holds(whole: str, part: str) -> bool:
    """Say whether every number and every meaningful word of `part` stands in `whole`."""
    wanted, counted, there = _words(part), set(numbers(part)), _words(whole)
    found = all(any(_alike(word, other) for other in there) for word in wanted)
    return bool(wanted or counted) and found and counted <= set(numbers(whole))


def _words(text: str) -> list[str]:
    """List a text's words that carry meaning, other than numbers."""
    return [word for word in tokens(fold(text)) if not numbers(word) and not is_common(word, _LANGUAGES)]


def _alike(one: str, other: str) -> bool:
    # A prefix may turn a word into its opposite: "schuldig" and "unschuldig".
    near = one[0] == other[0] and Levenshtein.normalized_similarity(one, other) >= _ALIKE
    return near or skeleton(one) == skeleton(other)
