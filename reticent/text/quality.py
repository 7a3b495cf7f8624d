"""Estimates how well OCR read a text, from its words' shapes and their rarity in its language."""

import math
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import regex

from reticent.text.lookalikes import lookalikes
from reticent.text.views import WORD, readable

_EDGE = r"""[\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Sc}"'.,;:!?…¿¡%°&/،؛؟。，、]"""
_PART = (
    r"(?:(?:Ma?c)?\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}[\p{Lu}\p{M}]*|[\p{Lo}\p{Lm}\p{M}]+"
    r"|\p{N}+(?:st|nd|rd|th|[sdehm]|er|re|me|te[nr]?)?)"
)
_WELL_FORMED = regex.compile(
    rf"{_EDGE}{{0,4}}(?:{_PART}(?:(?:[-–—'’./]|\.[-—]|(?<=\d)[,:](?=\d)){_PART}){{0,6}})?{_EDGE}{{0,4}}"
)
_UNPRONOUNCEABLE = regex.compile(
    r"(\p{Ll})\1\1(?<!iii|xxx)|\b[b-df-hj-np-tv-xz]{4,}\b|\p{Latin}\p{Cyrillic}|\p{Cyrillic}\p{Latin}"
)
# Both as `scripts/fit_quality.py` prints them.
_WEIGHTS = {
    "constant": 4.18,
    "garbled": -2.09,
    "number": -1.38,
    "unknown": 4.12,
    "unknown_name": -1.22,
    "unknown_long": -6.02,
    "rare": -7.26,
    "rare_name": 1.33,
    "rare_long": 3.94,
    "lookalike": -2.56,
    "lone_letter": -2.99,
    "letter": -1.87,
    "two_letters": -0.87,
    "elided": 0.38,
}
_SLOPE_AND_OFFSET = 1.331, -0.29
_COMMON = 0.002


@lru_cache(maxsize=1 << 17)
def is_garbled(word: str) -> bool:
    """Say whether a token between two spaces has a shape that print does not: `184Ü`, `DlSPArt`, `t^e`."""
    return not _WELL_FORMED.fullmatch(word) or bool(_UNPRONOUNCEABLE.search(word))


def quality(text: str, language: str | None = None) -> float:
    """Estimate a text's word accuracy: the share of its words that OCR read rightly, from 0 to 1."""
    tokens = readable(text).split()
    probabilities = [one for token in tokens for one in word_probabilities(token, language)]
    if not probabilities:
        return 0.0 if text.strip() else 1.0
    # Where more errors show, more hide behind words that look right.
    slope, offset = _SLOPE_AND_OFFSET if frequencies(language) else (1, 0)
    return round(min(max(slope * sum(probabilities) / len(probabilities) + offset, 0), 1), 3)


@lru_cache(maxsize=1 << 17)
def word_probabilities(token: str, language: str | None) -> tuple[float, ...]:
    """Return the probability that OCR read rightly each word of a token, which stands between two spaces.

    In a language without a word list, the token's shape alone decides.
    """
    if not frequencies(language):
        return (float(not is_garbled(token)),) * len(WORD.findall(token))
    logits = (
        sum(_WEIGHTS[name] * value for name, value in row.items()) for row in word_features(token, language)
    )
    return tuple(1 / (1 + math.exp(-logit)) for logit in logits)


def word_features(token: str, language: str | None) -> list[dict[str, float]]:
    """Return the features of each word of a token, which the logistic regression `_WEIGHTS` weighs."""
    known, words = frequencies(language), WORD.findall(token)

    def zipf(word: str) -> float:
        return math.log10(known.get(word, 1e-9)) + 9

    rows = []
    # A hyphen may be all that is left of a line's end.
    joined = zipf("".join(words).casefold()) if "-" in token else 0
    for word in words:
        lower, capital, number = word.casefold(), word[0].isupper(), word.isdigit()
        own = 6 if number else max(zipf(lower), joined * 1.2)
        rare, unknown = max(5.5 - own, 0) / 3, own == 0
        others = known.keys() & lookalikes(lower) if own < 4.5 and len(word) < 20 else ()
        likelier = max(map(zipf, others), default=0) - own
        rows.append(
            {
                "constant": 1,
                "garbled": is_garbled(token),
                "number": number,
                "unknown": unknown,
                "unknown_name": unknown * capital,
                "unknown_long": unknown * min(len(word), 14) / 8,
                "rare": rare,
                "rare_name": rare * capital,
                "rare_long": rare * min(len(word), 10) / 6,
                "lookalike": max(likelier, 0) / 3,
                "lone_letter": len(token) == 1 and own < 6.8 and not number,
                "letter": len(word) == 1,
                "two_letters": len(word) == 2,
                "elided": len(words) > 1 and ("'" in token or "’" in token),
            }
        )
    return rows


def is_common(word: str, languages: Iterable[str | None]) -> bool:
    """Say whether a word is one of the commonest few dozen, such as "the" or "was", in any of these."""
    return any(frequencies(language, "small").get(word.casefold(), 0) >= _COMMON for language in languages)


@cache
def frequencies(language: str | None, size: str = "best") -> Mapping[str, float]:
    """Return wordfreq's frequencies for a language, by word in lower case.

    The result is empty if there is no list, or if the language puts no spaces between words.
    """
    import wordfreq

    listed = language in wordfreq.available_languages() and language not in ("zh", "ja", "ko")
    return wordfreq.get_frequency_dict(language, size) if listed else {}
