"""Identifies the language of a text."""

from functools import cache
from typing import Any

from reticent.text.views import readable

_LEAST_LETTERS = 12
_SAMPLE = 2000
_DOUBT = 5.0
"""The log-likelihood by which a language may trail. It covers most misidentified `train` questions."""
_REGIONAL = 1.02
"""A handicap for languages without a two-letter code: garbled French often fits a creole slightly better."""


def detect(text: str) -> str | None:
    """Return the text's language as an ISO 639 code, or None where there are too few letters to tell."""
    sample = _sample(text)
    if sum(map(str.isalpha, sample)) < _LEAST_LETTERS:
        return None
    return max(_identifier().rank(sample), key=lambda fit: fit[1] * (_REGIONAL if len(fit[0]) > 2 else 1))[0]


def may_be_in(text: str, language: str) -> bool:
    """Say whether no other language fits clearly better. A short question fits several about as well."""
    fits = dict(_identifier().rank(_sample(text)))
    return language not in fits or fits[language] >= max(fits.values()) - _DOUBT


def _sample(text: str) -> str:
    middle = max(0, (len(text) - _SAMPLE) // 2)
    return readable(text[middle : middle + _SAMPLE]).lower()


@cache
def _identifier() -> Any:
    # As accurate as langdetect on OCR text, several times faster, not random, and it knows Latin.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
